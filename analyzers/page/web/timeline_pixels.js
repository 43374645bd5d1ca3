// The spans of a timeline as pixels. Each has the colour that takes the most of its time.

import { Flag, Lane, seek } from "pat/timeline_data.js";

/** @typedef {import("pat/timeline_scene.js").Scene} Scene */

const SLOTS = 12;
const [PAUSE_SLOT, CHOSEN_SLOT] = [10, 11];
const CHOSEN_WEIGHT = 1e9;
const EVENT_WIDTH = 3;
const MOST_ROWS_BY_PIXEL = 1000;
const WIDEST_CELL = 6;
const LANES_WHILE_MOVING = 4;
const [FAINT, HATCH_PITCH] = [70, 6];

/** @param {number} colour as 0xRRGGBB */
const pixelOf = (colour, alpha = 255) =>
    ((alpha << 24) | ((colour & 255) << 16) | (colour & 0xff00) | (colour >> 16)) >>> 0;

/** One line, in cells of a pixel or a few. */
class Tally {
    /** @param {Scene} scene @param {number} chosen a name that shows wherever it is, or -1 */
    constructor(scene, chosen) {
        const { timeline, width, rows } = scene;
        const grain = (timeline.grain * width) / (scene.to - scene.from);
        const isCrowded = !scene.isNested && rows.length > MOST_ROWS_BY_PIXEL;
        this.scene = scene;
        this.cell = isCrowded
            ? Math.min(Math.max(Math.floor(grain / 2), Math.ceil(rows.length / 2500)), WIDEST_CELL)
            : 1;
        this.cells = Math.ceil(width / this.cell);
        this.cover = new Float32Array(this.cells * SLOTS);
        this.most = new Float32Array(this.cells);
        this.winner = new Uint8Array(this.cells);
        this.slotOf = Uint8Array.from(timeline.names, (name, index) => (index === chosen ? CHOSEN_SLOT : name.colour));
        this.colours = new Uint32Array(SLOTS);
        this.colours.set(timeline.palette.map((colour) => pixelOf(colour, chosen < 0 ? 255 : FAINT)));
        this.colours[PAUSE_SLOT] = pixelOf(0x8791a1, 150);
        this.colours[CHOSEN_SLOT] = pixelOf(0xdc267f);
    }

    /** @param {number} lane */
    add(lane) {
        const { timeline, from, to, width } = this.scene;
        const { start, end, name, flags, filled, value } = timeline.spans;
        const { cells, cover, most, winner, slotOf } = this;
        const kind = timeline.lanes.kind[lane];
        const scale = width / this.cell / (to - from);
        const reach = kind === Lane.EVENTS ? EVENT_WIDTH / 2 / this.cell : 0;
        const [first, endSpan] = [seek(timeline, lane, from), timeline.lanes.endSpan[lane]];
        for (let span = first; span < endSpan && start[span] <= to; span++) {
            const left = Math.max((start[span] - from) * scale - reach, 0);
            const right = Math.min(Math.max((end[span] - from) * scale + reach, left + 1e-6), cells);
            const slot = kind === Lane.PAUSES ? PAUSE_SLOT : slotOf[name[span]];
            const isFold = flags[span] & Flag.FOLD;
            let weight = isFold ? (filled[span] + 0.5) / 100 : 1;
            // Where events crowd, the rarest type shows.
            if (reach > 0) weight = (isFold ? value[span] : 1) / timeline.names[name[span]].total ** 2;
            if (slot === CHOSEN_SLOT) weight *= CHOSEN_WEIGHT;
            for (let x = left | 0; x < right; x++) {
                const part = (right < x + 1 ? right : x + 1) - (left > x ? left : x);
                const sum = (cover[x * SLOTS + slot] += part * weight);
                if (sum > most[x]) {
                    most[x] = sum;
                    winner[x] = slot;
                }
            }
        }
    }

    /** Write the line into PIXELS, and empty it. @param {Uint32Array} pixels @param {number} top @param {number} bottom */
    take(pixels, top, bottom) {
        const { cell, cells, most, winner, colours } = this;
        const { width } = this.scene;
        const start = top * width;
        for (let index = 0, x = 0; index < cells; index++) {
            const slot = winner[index];
            const pixel = most[index] > 0 ? colours[slot] : 0;
            for (const end = Math.min(x + cell, width); x < end; x++)
                pixels[start + x] = slot === PAUSE_SLOT && x % HATCH_PITCH > 0 ? 0 : pixel;
        }
        for (let y = top + 1; y < bottom; y++) pixels.copyWithin(y * width, start, start + width);
        this.cover.fill(0);
        most.fill(0);
    }
}

/** @param {Scene} scene @param {number} chosen */
export function rasterise(scene, chosen) {
    const image = new ImageData(scene.width, scene.height);
    const pixels = new Uint32Array(image.data.buffer);
    const tally = new Tally(scene, chosen);
    for (const { top, height, lanes } of scene.bands()) {
        // While a crowd of rows is zoomed or dragged, a few stand in for each line.
        const step = scene.isMoving && !scene.isNested ? Math.ceil(lanes.length / LANES_WHILE_MOVING) : 1;
        for (let i = 0; i < lanes.length; i += step) tally.add(lanes[i]);
        tally.take(pixels, Math.max(top, 0), Math.min(top + height, scene.height));
    }
    const canvas = new OffscreenCanvas(scene.width, scene.height);
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    return canvas;
}
