// The spans of a timeline as pixels. Each has the colour that takes the most of its time.

import { Flag, Lane, seek } from "pat/timeline_data.js";

/** @typedef {import("pat/timeline_scene.js").Scene} Scene */

const SLOTS = 12;
const [PAUSE_SLOT, CHOSEN_SLOT] = [10, 11];
const EVENT_WIDTH = 3;
const FULL_WEIGHT = 200;
const [FAINT, HATCH_PITCH] = [70, 6];

/** @param {number} colour as 0xRRGGBB */
const pixelOf = (colour, alpha = 255) =>
    ((alpha << 24) | ((colour & 255) << 16) | (colour & 0xff00) | (colour >> 16)) >>> 0;

/**
 * One line of pixels. A span costs the same however wide it is: for each slot of the palette, ENDS has what spans put
 * into the pixels at their ends, and STEPS how the cover of whole pixels changes. That is in integers, which cancel.
 */
class Tally {
    /** @param {Scene} scene @param {number} chosen a name that shows wherever it is, or -1 */
    constructor(scene, chosen) {
        const { timeline, width } = scene;
        this.scene = scene;
        this.ends = new Float32Array((width + 1) * SLOTS);
        this.steps = new Int32Array((width + 1) * SLOTS);
        this.usedSlots = 0;
        this.most = new Float32Array(width);
        this.winner = new Uint8Array(width);
        this.rarity = new Float32Array(width);
        this.eventSlot = new Uint8Array(width);
        this.slotOf = Uint8Array.from(timeline.names, (name, index) => (index === chosen ? CHOSEN_SLOT : name.colour));
        this.colours = new Uint32Array(SLOTS);
        this.colours.set(timeline.palette.map((colour) => pixelOf(colour, chosen < 0 ? 255 : FAINT)));
        this.colours[PAUSE_SLOT] = pixelOf(0x8791a1, 150);
        this.colours[CHOSEN_SLOT] = pixelOf(0xdc267f);
    }

    /** @param {number} lane */
    addSpans(lane) {
        const { timeline, from, to, width, isHidden } = this.scene;
        const { start, end, name, flags, filled } = timeline.spans;
        const { ends, steps, slotOf } = this;
        const isPauses = timeline.lanes.kind[lane] === Lane.PAUSES;
        const [scale, endSpan, fold] = [width / (to - from), timeline.lanes.endSpan[lane], Flag.FOLD];
        let usedSlots = this.usedSlots;
        for (let span = seek(timeline, lane, from); span < endSpan && start[span] <= to; span++) {
            if (!isPauses && isHidden[name[span]]) continue;
            const left = Math.max((start[span] - from) * scale, 0);
            const right = Math.min((end[span] - from) * scale + 1e-6, width);
            const slot = isPauses ? PAUSE_SLOT : slotOf[name[span]];
            const weight = flags[span] & fold ? 2 * filled[span] + 1 : FULL_WEIGHT;
            const first = left | 0;
            const last = right | 0;
            const base = slot * (width + 1);
            usedSlots |= 1 << slot;
            if (first >= last) {
                ends[base + first] += (right - left) * weight;
            } else {
                ends[base + first] += (first + 1 - left) * weight;
                ends[base + last] += (right - last) * weight;
                steps[base + first + 1] += weight;
                steps[base + last] -= weight;
            }
        }
        this.usedSlots = usedSlots;
    }

    /** Where events crowd, the rarest type shows. @param {number} lane */
    addEvents(lane) {
        const { timeline, from, to, width, isHidden } = this.scene;
        const { start, end, name } = timeline.spans;
        const { rarity, eventSlot, slotOf } = this;
        const [scale, endSpan] = [width / (to - from), timeline.lanes.endSpan[lane]];
        for (let span = seek(timeline, lane, from); span < endSpan && start[span] <= to; span++) {
            if (isHidden[name[span]]) continue;
            const slot = slotOf[name[span]];
            const rank = slot === CHOSEN_SLOT ? Infinity : 1 / (timeline.names[name[span]].total + 1);
            const right = Math.min((end[span] - from) * scale + EVENT_WIDTH / 2, width);
            for (let x = Math.max((start[span] - from) * scale - EVENT_WIDTH / 2, 0) | 0; x < right; x++) {
                if (rank < rarity[x]) continue;
                rarity[x] = rank;
                eventSlot[x] = slot;
            }
        }
    }

    /** Let SLOT win the pixels of which it has the most so far, and empty it. @param {number} slot */
    weigh(slot) {
        const { ends, steps, most, winner } = this;
        const { width } = this.scene;
        const base = slot * (width + 1);
        for (let x = 0, whole = 0; x < width; x++) {
            whole += steps[base + x];
            const cover = whole + ends[base + x];
            if (cover <= (slot === CHOSEN_SLOT ? 0 : most[x])) continue;
            most[x] = cover;
            winner[x] = slot;
        }
        ends.fill(0, base, base + width + 1);
        steps.fill(0, base, base + width + 1);
    }

    /** Write the line into PIXELS, and empty it. @param {Uint32Array} pixels @param {number} top @param {number} bottom */
    take(pixels, top, bottom) {
        const { most, winner, rarity, eventSlot, colours } = this;
        const { width } = this.scene;
        const start = top * width;
        for (let slot = 0; slot < SLOTS; slot++) if (this.usedSlots & (1 << slot)) this.weigh(slot);
        for (let x = 0; x < width; x++) {
            const slot = most[x] > 0 ? winner[x] : -1;
            if (rarity[x] > 0 && slot !== CHOSEN_SLOT) pixels[start + x] = colours[eventSlot[x]];
            else if (slot >= 0 && (slot !== PAUSE_SLOT || x % HATCH_PITCH === 0)) pixels[start + x] = colours[slot];
        }
        for (let y = top + 1; y < bottom; y++) pixels.copyWithin(y * width, start, start + width);
        this.usedSlots = 0;
        most.fill(0);
        rarity.fill(0);
    }
}

/** @param {Scene} scene @param {number} chosen */
export function rasterise(scene, chosen) {
    const image = new ImageData(scene.width, scene.height);
    const pixels = new Uint32Array(image.data.buffer);
    const tally = new Tally(scene, chosen);
    for (const { top, height, lanes } of scene.bands()) {
        for (const lane of lanes) {
            if (scene.timeline.lanes.kind[lane] === Lane.EVENTS) tally.addEvents(lane);
            else tally.addSpans(lane);
        }
        tally.take(pixels, Math.max(top, 0), Math.min(top + height, scene.height));
    }
    const canvas = new OffscreenCanvas(scene.width, scene.height);
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    return canvas;
}
