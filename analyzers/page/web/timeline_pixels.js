// The spans of a timeline as pixels. Each has the colour that takes the most of its time.

import { Flag, Lane, seek } from "pat/timeline_data.js";

/** @typedef {import("pat/timeline_scene.js").Scene} Scene */

const SLOTS = 13;
const [PAUSE_SLOT, CHOSEN_SLOT, BLANK_SLOT] = [10, 11, 12];
const EVENT_WIDTH = 3;
const FULL_WEIGHT = 200;
const PART_BITS = 12;
const PARTS = 1 << PART_BITS;
const [FAINT, HATCH_PITCH] = [70, 6];

/** @param {number} colour as 0xRRGGBB */
const pixelOf = (colour, alpha = 255) =>
    ((alpha << 24) | ((colour & 255) << 16) | (colour & 0xff00) | (colour >> 16)) >>> 0;

/**
 * One line of pixels. A span costs the same however wide it is: for each slot of the palette, STEPS holds by how much
 * the cover of a pixel differs from that of the one before. It counts in whole PARTS of a pixel, so that steps cancel.
 */
class Tally {
    /** @param {Scene} scene @param {number} chosen a name that shows wherever it is, or -1 */
    constructor(scene, chosen) {
        const { timeline, width } = scene;
        this.scene = scene;
        this.steps = new Int32Array((width + 2) * SLOTS);
        this.usedSlots = 0;
        this.most = new Int32Array(width);
        this.winner = new Uint8Array(width);
        this.hasEvents = false;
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
        const { steps, slotOf } = this;
        const kind = timeline.lanes.kind[lane];
        const isPauses = kind === Lane.PAUSES;
        const [limit, endSpan, fold] = [width * PARTS, timeline.lanes.endSpan[lane], Flag.FOLD];
        const scale = limit / (to - from);
        const first = seek(timeline, lane, from);
        // Of toggles that share a line, the one with the least time shows.
        const lead =
            kind === Lane.TOGGLE && first < endSpan ? 63 - Math.log2(timeline.names[name[first]].total + 1) : 0;
        const fullWeight = (FULL_WEIGHT + lead) | 0;
        let usedSlots = this.usedSlots;
        for (let span = first; span < endSpan && start[span] <= to; span++) {
            if (!isPauses && isHidden[name[span]]) continue;
            const left = start[span] > from ? ((start[span] - from) * scale) | 0 : 0;
            let right = end[span] < to ? ((end[span] - from) * scale) | 0 : limit;
            if (right <= left) right = left + 1;
            const slot = isPauses ? PAUSE_SLOT : slotOf[name[span]];
            const weight = flags[span] & fold ? 2 * filled[span] + 1 : fullWeight;
            const rise = slot * (width + 2) + (left >> PART_BITS);
            const fall = slot * (width + 2) + (right >> PART_BITS);
            const before = (left & (PARTS - 1)) * weight;
            const within = (right & (PARTS - 1)) * weight;
            steps[rise] += PARTS * weight - before;
            steps[rise + 1] += before;
            steps[fall] -= PARTS * weight - within;
            steps[fall + 1] -= within;
            usedSlots |= 1 << slot;
        }
        this.usedSlots = usedSlots;
    }

    /** Where events crowd, the rarest type shows. @param {number} lane */
    addEvents(lane) {
        const { timeline, from, to, width, isHidden } = this.scene;
        const { start, end, name } = timeline.spans;
        const { rarity, eventSlot, slotOf } = this;
        this.hasEvents = true;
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
        const { steps, most, winner } = this;
        const { width } = this.scene;
        const base = slot * (width + 2);
        if (slot === CHOSEN_SLOT) most.fill(0);
        for (let x = 0, cover = 0; x < width; x++) {
            cover = (cover + steps[base + x]) | 0;
            if (cover <= most[x]) continue;
            most[x] = cover;
            winner[x] = slot;
        }
        steps.fill(0, base, base + width + 2);
    }

    /** Write the line into PIXELS, and empty it. @param {Uint32Array} pixels @param {number} top @param {number} bottom */
    take(pixels, top, bottom) {
        const { most, winner, rarity, eventSlot, colours } = this;
        const { width } = this.scene;
        const start = top * width;
        winner.fill(BLANK_SLOT);
        for (let slot = 0; slot < SLOTS; slot++) if (this.usedSlots & (1 << slot)) this.weigh(slot);
        for (let x = 0; this.usedSlots & (1 << PAUSE_SLOT) && x < width; x++) {
            if (winner[x] === PAUSE_SLOT && x % HATCH_PITCH > 0) winner[x] = BLANK_SLOT;
        }
        for (let x = 0; this.hasEvents && x < width; x++) {
            if (rarity[x] > 0 && winner[x] !== CHOSEN_SLOT) winner[x] = eventSlot[x];
            rarity[x] = 0;
        }
        for (let x = 0; x < width; x++) pixels[start + x] = colours[winner[x]];
        for (let y = top + 1; y < bottom; y++) pixels.copyWithin(y * width, start, start + width);
        this.usedSlots = 0;
        this.hasEvents = false;
        most.fill(0);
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
