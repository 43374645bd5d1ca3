// What lies at a point of the timeline, in words.

import { firstAtLeast } from "pat/choice.js";
import { count, counted, duration } from "pat/format.js";
import { Flag, Lane, seek } from "pat/timeline_data.js";

/** @typedef {import("pat/timeline_scene.js").Scene} Scene */
/** @typedef {import("pat/timeline_data.js").Timeline} Timeline */
/** @typedef {import("pat/tooltip.js").Details} Details */
/** @typedef {{lane: number, span: number}} Hit */

const REACH = 3;

/** Seconds, with every digit that is not a trailing zero. @param {number} time */
export const seconds = (time) => (time / 1e9).toFixed(9).replace(/\.?0+$/, "");
/** @param {number} time */
const moment = (time) => `${seconds(time)} s`;

/** @param {Timeline} timeline @param {number} row */
const placeOf = ({ rows }, row) => `node ${rows.pe[row]}, thread ${rows.thread[row]}`;

/** @param {Scene} scene @param {number} y */
export const bandAt = (scene, y) => scene.bands().find(({ top, height }) => y >= top && y < top + Math.max(height, 1));

/** The span with the most time in the pixel at X, or else the nearest. @param {Scene} scene @param {number} x @param {number} y */
export function spanAt(scene, x, y) {
    const { timeline } = scene;
    const { start, end, name } = timeline.spans;
    const [left, right, last] = [scene.timeAt(x - 0.5), scene.timeAt(x + 0.5), scene.timeAt(x + REACH)];
    /** @type {Hit | undefined} */
    let hit;
    let most = -Infinity;
    for (const lane of bandAt(scene, y)?.lanes ?? []) {
        const kind = timeline.lanes.kind[lane];
        const first = seek(timeline, lane, scene.timeAt(x - REACH));
        for (let span = first; span < timeline.lanes.endSpan[lane] && start[span] <= last; span++) {
            if (kind !== Lane.PAUSES && scene.isHidden[name[span]]) continue;
            // An event is drawn over a toggle on its line.
            const lead = kind === Lane.EVENTS ? 2 * (last - left) : 0;
            const overlap = Math.min(end[span], right) - Math.max(start[span], left) + lead;
            if (overlap > most) [most, hit] = [overlap, { lane, span }];
        }
    }
    return hit;
}

/** @param {Timeline} timeline @param {Hit} hit @returns {Details["rows"]} */
function foldRows({ lanes, spans }, { lane, span }) {
    const kind = lanes.kind[lane];
    /** @type {Details["rows"]} */
    const rows = [["Summarised", `${moment(spans.start[span])} to ${moment(spans.end[span])}`]];
    if (kind !== Lane.INNERMOST)
        rows.push(["Holds", counted(spans.value[span], kind === Lane.EVENTS ? "event" : "call")]);
    if (kind === Lane.EVENTS) return rows;
    return [...rows, ["Its share of this time", `${Math.round((spans.filled[span] * spans.share[span]) / 100)}%`]];
}

/** @param {Timeline} timeline @param {Hit} hit @returns {Details["rows"]} */
function exactRows({ lanes, spans, texts, spanOfText }, { lane, span }) {
    const [start, end] = [spans.start[span], spans.end[span]];
    if (lanes.kind[lane] === Lane.EVENTS) {
        const text = firstAtLeast(spanOfText, span);
        return [
            ["Time", moment(start)],
            ["Value", spanOfText[text] === span ? texts[text] : String(spans.value[span])],
        ];
    }
    const length = `${spans.flags[span] & Flag.CUT ? "at least " : ""}${duration((end - start) / 1e9)}`;
    return [
        [lanes.kind[lane] === Lane.INNERMOST ? "In its own code" : "Duration", length],
        ["From", moment(start)],
        ["To", moment(end)],
    ];
}

/** @param {Timeline} timeline @param {Hit} hit @returns {Details} */
export function spanDetails(timeline, hit) {
    const { lanes, spans, names, rows } = timeline;
    const kind = lanes.kind[hit.lane];
    const isFold = spans.flags[hit.span] & Flag.FOLD;
    const name = kind === Lane.PAUSES ? "The log was paused" : names[spans.name[hit.span]].text;
    const prefix = isFold && spans.share[hit.span] < 100 ? "Mostly " : kind === Lane.TOGGLE ? "Toggle " : "";
    const place = placeOf(timeline, firstAtLeast(rows.endLane, hit.lane + 1));
    return { title: prefix + name, rows: [...(isFold ? foldRows : exactRows)(timeline, hit), ["On", place]] };
}

/** @param {import("pat/timeline_paint.js").Arrow[]} arrows @param {number} atX @param {number} atY */
export function arrowAt(arrows, atX, atY) {
    return arrows.find(({ x, y, toX, toY }) => {
        const [across, down] = [toX - x, toY - y];
        const along = Math.min(Math.max(((atX - x) * across + (atY - y) * down) / (across ** 2 + down ** 2), 0), 1);
        return Math.hypot(x + along * across - atX, y + along * down - atY) <= 2;
    });
}

/** @param {Timeline} timeline @param {number} message @returns {Details} */
export function messageDetails(timeline, message) {
    const { sender, receiver, sent, flight, bytes, tag } = timeline.messages;
    return {
        title: `Message of ${count(bytes[message])} bytes, tag ${tag[message]}`,
        rows: [
            ["From", placeOf(timeline, sender[message])],
            ["To", placeOf(timeline, receiver[message])],
            ["Sent", moment(sent[message])],
            ["Received after", duration(flight[message] / 1e9)],
        ],
    };
}
