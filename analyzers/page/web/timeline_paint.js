// One drawing of the timeline: its pixels, then names, arrows, rulers and marks.

import { colour, ticks } from "pat/canvas.js";
import { duration } from "pat/format.js";
import { isDark } from "pat/frame.js";
import { Flag, Lane, seek } from "pat/timeline_data.js";
import { rasterise } from "pat/timeline_pixels.js";
import { GUTTER, RULER } from "pat/timeline_scene.js";

/** @typedef {import("pat/timeline_scene.js").Scene} Scene */
/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{message: number, x: number, y: number, toX: number, toY: number}} Arrow */

export const MOST_ARROWS = 600;
const [LEAST_NAMED_WIDTH, LEAST_NAMED_HEIGHT, LEAST_PARTED_WIDTH, LETTER_WIDTH] = [28, 12, 4, 7];

/** @param {number} value as 0xRRGGBB */
const isDarkColour = (value) => 0.3 * (value >> 16) + 0.59 * ((value >> 8) & 255) + 0.11 * (value & 255) < 125;

/** @param {Pen} pen @param {string} text @param {number} room */
function fitted(pen, text, room) {
    if (pen.measureText(text).width <= room) return text;
    const half = Math.floor((room / LETTER_WIDTH - 1) / 2);
    return half > 2 ? `${text.slice(0, half)}…${text.slice(-half)}` : `${text.slice(0, 2 * half)}…`;
}

/** @param {Pen} pen @param {Scene} scene @param {import("pat/timeline_scene.js").Band} band @param {number} lane @param {boolean} isFaint */
function nameSpans(pen, scene, band, lane, isFaint) {
    const { timeline } = scene;
    const { start, end, flags, name } = timeline.spans;
    const shortest = (LEAST_PARTED_WIDTH * (scene.to - scene.from)) / scene.width;
    const faintInk = isFaint && colour("text");
    for (let span = seek(timeline, lane, scene.from); span < timeline.lanes.endSpan[lane]; span++) {
        if (start[span] > scene.to) break;
        if (end[span] - start[span] < shortest || flags[span] & Flag.FOLD || scene.isHidden[name[span]]) continue;
        const left = Math.max(scene.xOf(start[span]), 0);
        const room = Math.min(scene.xOf(end[span]), scene.width) - left;
        if (left > 0) pen.clearRect(Math.round(left) - 0.5, band.top, 1, band.height);
        if (room < LEAST_NAMED_WIDTH) continue;
        const { text, colour: slot } = timeline.names[name[span]];
        pen.fillStyle = faintInk || (isDarkColour(timeline.palette[slot]) ? "#fff" : "#10141a");
        pen.fillText(fitted(pen, text, room - 7), left + 4, band.top + band.height / 2 + 0.5, room - 5);
    }
}

/** The messages in the window between chosen rows. @param {Scene} scene */
export function visibleMessages({ timeline, placeOf, from, to }) {
    const { sender, receiver, sent, flight } = timeline.messages;
    const found = [];
    for (let i = 0; i < sent.length && sent[i] <= to; i++) {
        if (sent[i] + flight[i] >= from && placeOf[sender[i]] >= 0 && placeOf[receiver[i]] >= 0) found.push(i);
    }
    return found;
}

/** @param {Pen} pen @param {Scene} scene @param {number[]} messages @returns {Arrow[]} */
function paintArrows(pen, scene, messages) {
    const { sender, receiver, sent, flight } = scene.timeline.messages;
    // Light ink alone would vanish on the pale regions.
    pen.fillStyle = pen.strokeStyle = isDark() ? "#ff5fa8" : colour("text");
    pen.globalAlpha = messages.length > 100 ? 0.55 : 0.9;
    const arrows = messages.map((message) => {
        const [start, end] = [sent[message], sent[message] + flight[message]];
        const [x, y] = [scene.xOf(start), scene.yOfEnd(sender[message], start)];
        const [toX, toY] = [scene.xOf(end), scene.yOfEnd(receiver[message], end)];
        const angle = Math.atan2(toY - y, toX - x);
        pen.beginPath();
        pen.moveTo(x, y);
        pen.lineTo(toX, toY);
        pen.stroke();
        pen.beginPath();
        pen.moveTo(toX, toY);
        for (const turn of [-0.4, 0.4]) pen.lineTo(toX - 7 * Math.cos(angle + turn), toY - 7 * Math.sin(angle + turn));
        pen.fill();
        return { message, x, y, toX, toY };
    });
    pen.globalAlpha = 1;
    return arrows;
}

/** @param {Pen} pen @param {Scene} scene */
function paintRuler(pen, scene) {
    const digits = Math.log10(scene.to / (scene.to - scene.from));
    const values = ticks(scene.from, scene.to, scene.width / (80 + 8 * digits), 1);
    const power = Math.min(Math.floor(Math.log10(scene.to) / 3), 3);
    const step = values.length > 1 ? values[1] - values[0] : scene.to - scene.from;
    const decimals = Math.max(Math.ceil(3 * power - Math.log10(step) - 1e-6), 0);
    const [ink, line] = [colour("muted"), colour("line")];
    pen.textAlign = "center";
    for (const time of values) {
        const x = Math.round(scene.xOf(time));
        const label = `${(time / 1000 ** power).toFixed(decimals)} ${["ns", "µs", "ms", "s"][power]}`;
        const half = pen.measureText(label).width / 2;
        pen.fillStyle = line;
        pen.fillRect(x, -6, 1, scene.height + 6);
        pen.fillStyle = ink;
        pen.fillText(label, Math.max(Math.min(x, scene.width + 8 - half), half - 4), -RULER / 2 - 2);
    }
}

/** @param {Pen} pen @param {Scene} scene */
function paintGutter(pen, scene) {
    const { pe, thread } = scene.timeline.rows;
    const hasThreads = scene.rows.some((row) => thread[row] > 0);
    pen.textAlign = "right";
    pen.fillStyle = colour("muted");
    pen.fillText(hasThreads ? "Thread" : "Node", -12, -RULER / 2 - 2);
    pen.fillStyle = colour("text");
    const step = scene.pitch >= 13 ? 1 : (ticks(0, scene.rows.length, scene.height / 20, 1)[1] ?? scene.rows.length);
    for (let place = 0, last = -Infinity; place < scene.rows.length; place += step) {
        const row = scene.rows[place];
        const y = Math.max(scene.tops[place] - scene.scrolled + scene.pitch / 2, 6);
        if (y > scene.height - 4) break;
        if (scene.tops[place + 1] - scene.scrolled < Math.min(scene.pitch, 12) || y < last + 11) continue;
        pen.fillText(hasThreads ? `${pe[row]}.${thread[row]}` : `${pe[row]}`, -8, (last = y));
    }
    if (scene.fullHeight === scene.height) return;
    const share = scene.height / scene.fullHeight;
    pen.fillStyle = colour("muted");
    pen.fillRect(scene.width + 4, scene.scrolled * share, 4, Math.max(scene.height * share, 8));
}

/** @param {Pen} pen @param {Scene} scene */
function paintMarks(pen, scene) {
    const places = scene.marks.map((time) => Math.min(Math.max(scene.xOf(time), -2), scene.width + 2));
    pen.fillStyle = colour("text");
    for (const x of places) pen.fillRect(x - 0.75, 0, 1.5, scene.height);
    if (places.length < 2) return;
    pen.globalAlpha = 0.16;
    pen.fillRect(places[0], 0, places[1] - places[0], scene.height);
    pen.globalAlpha = 1;
    const label = duration(Math.abs(scene.marks[1] - scene.marks[0]) / 1e9);
    const [middle, half] = [(places[0] + places[1]) / 2, pen.measureText(label).width / 2 + 6];
    pen.fillRect(middle - half, 0, 2 * half, 18);
    pen.fillStyle = colour("card");
    pen.textAlign = "center";
    pen.fillText(label, middle, 9);
}

/** @param {Pen} pen @param {Scene} scene @param {number} chosen a name to pick out, or -1 @param {number[]} messages */
export function paintTimeline(pen, scene, chosen, messages) {
    pen.translate(GUTTER, RULER);
    paintRuler(pen, scene);
    paintGutter(pen, scene);
    pen.save();
    pen.beginPath();
    pen.rect(0, 0, scene.width, scene.height);
    pen.clip();
    pen.imageSmoothingEnabled = false;
    pen.drawImage(rasterise(scene, chosen), 0, 0);
    pen.textAlign = "left";
    for (const band of scene.bands()) {
        if (band.height < LEAST_NAMED_HEIGHT) continue;
        // The names of several toggles on one line would overprint.
        const lanes = band.lanes.filter((lane) => scene.timeline.lanes.kind[lane] < Lane.EVENTS);
        if (lanes.length === 1) nameSpans(pen, scene, band, lanes[0], chosen >= 0);
    }
    const arrows = paintArrows(pen, scene, messages);
    paintMarks(pen, scene);
    pen.restore();
    return arrows;
}
