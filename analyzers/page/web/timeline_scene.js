// Which part of a timeline is on the canvas, and where.

import { firstAtLeast } from "pat/choice.js";
import { flatLanes, Lane, lanesOf, lanesOnLine, seek } from "pat/timeline_data.js";

export const GUTTER = 64;
export const RULER = 26;
export const RIGHT_EDGE = 10;
const [LEAST_PITCH, MOST_PITCH, MOST_FLAT_PITCH, ROW_GAP] = [14, 19, 26, 0.45];
const SHORTEST_WINDOW = 20;
const MOST_ROWS_NESTED_UNASKED = 8;

/** A stripe across the canvas: one line of a row, or the rows that share a line of pixels.
 * @typedef {{top: number, height: number, rows: number[], lanes: number[]}} Band */

export class Scene {
    /**
     * @param {import("pat/timeline_data.js").Timeline} timeline
     * @param {number[]} rows the chosen ones
     * @param {number} room the most height for them
     * @param {string} style "nested", "deep", "flat", or "" for what suits them
     */
    constructor(timeline, rows, room, style) {
        this.timeline = timeline;
        this.rows = rows;
        const lines = rows.reduce((sum, row) => sum + timeline.rows.lines[row] + ROW_GAP, 0);
        const suitsNesting = rows.length <= MOST_ROWS_NESTED_UNASKED || lines * LEAST_PITCH <= room;
        this.isNested = style === "nested" || style === "deep" || (style !== "flat" && suitsNesting);
        this.pitch = this.isNested
            ? Math.min(Math.max(Math.floor(room / lines), LEAST_PITCH), MOST_PITCH)
            : Math.min(room / rows.length, MOST_FLAT_PITCH);
        this.tops = new Float64Array(rows.length + 1);
        this.placeOf = new Int32Array(timeline.rows.pe.length).fill(-1);
        this.arrange(rows);
        this.fullHeight = Math.round(this.tops[rows.length]);
        this.height = Math.min(this.fullHeight, room);
        this.width = 1;
        this.scrolled = 0;
        this.isHidden = new Uint8Array(timeline.names.length);
        this.showsCalls = true;
        this.from = timeline.from;
        this.to = timeline.to;
        /** @type {number[]} up to two times, between which the reader measures */
        this.marks = [];
        /** @type {{top: number, bands: Band[]} | null} */
        this.visible = null;
    }

    /** @param {number[]} rows the chosen ones, from the top */
    arrange(rows) {
        const { lines } = this.timeline.rows;
        this.rows = rows;
        this.visible = null;
        rows.forEach((row, place) => {
            const height = this.isNested ? Math.round(this.pitch * (lines[row] + ROW_GAP)) : this.pitch;
            this.tops[place + 1] = this.tops[place] + height;
            this.placeOf[row] = place;
        });
    }

    /** The place of the row at Y, or of the nearest. @param {number} y */
    placeAt(y) {
        return Math.min(Math.max(firstAtLeast(this.tops, y + this.scrolled) - 1, 0), this.rows.length - 1);
    }

    /** X counts from the gutter, and Y from the ruler. @param {number} time */
    xOf(time) {
        return ((time - this.from) / (this.to - this.from)) * this.width;
    }

    /** @param {number} x */
    timeAt(x) {
        return this.from + (x / this.width) * (this.to - this.from);
    }

    /** Show as much of this window as the timeline has. @param {number} from @param {number} to */
    show(from, to) {
        const { timeline } = this;
        const length = Math.min(Math.max(to - from, SHORTEST_WINDOW), timeline.to - timeline.from);
        this.from = Math.max(Math.min(from, timeline.to - length), timeline.from);
        this.to = this.from + length;
    }

    /** @param {number} factor of the window's length @param {number} x that stays in place */
    zoom(factor, x = this.width / 2) {
        const time = this.timeAt(x);
        const limited = Math.max(factor, SHORTEST_WINDOW / (this.to - this.from));
        this.show(time - (time - this.from) * limited, time + (this.to - time) * limited);
    }

    /** By pixels. @param {number} across @param {number} down */
    pan(across, down = 0) {
        this.show(this.timeAt(across), this.timeAt(this.width + across));
        this.scrolled = Math.round(Math.max(Math.min(this.scrolled + down, this.fullHeight - this.height), 0));
    }

    bands() {
        if (this.visible?.top !== this.scrolled)
            this.visible = { top: this.scrolled, bands: this.isNested ? this.nestedBands() : this.flatBands() };
        return this.visible.bands;
    }

    nestedBands() {
        /** @type {Band[]} */
        const bands = [];
        const first = Math.max(firstAtLeast(this.tops, this.scrolled) - 1, 0);
        for (let place = first; place < this.rows.length && this.tops[place] < this.scrolled + this.height; place++) {
            const row = this.rows[place];
            for (let line = 0; line < this.timeline.rows.lines[row]; line++) {
                const top = this.tops[place] + line * this.pitch - this.scrolled;
                if (top + this.pitch > 0 && top < this.height)
                    bands.push({
                        top,
                        height: this.pitch - 1,
                        rows: [row],
                        lanes: lanesOnLine(this.timeline, row, line),
                    });
            }
        }
        return bands;
    }

    flatBands() {
        const count = Math.min(this.rows.length, this.height);
        return Array.from({ length: count }, (_, index) => {
            const share = (/** @type {number} */ whole, next = 0) => Math.floor(((index + next) * whole) / count);
            const rows = this.rows.slice(share(this.rows.length), share(this.rows.length, 1));
            const height = share(this.height, 1) - share(this.height) - Number(this.pitch >= 5);
            return {
                top: share(this.height),
                height,
                rows,
                lanes: rows.flatMap((row) => flatLanes(this.timeline, row, this.showsCalls)),
            };
        });
    }

    /** Where a message leaves or meets ROW: at the innermost call that is open then. @param {number} row @param {number} time */
    yOfEnd(row, time) {
        const { lanes, spans } = this.timeline;
        let line = 0;
        for (const lane of this.isNested ? lanesOf(this.timeline, row) : []) {
            const span =
                lanes.kind[lane] === Lane.CALLS && lanes.line[lane] < this.timeline.rows.lines[row]
                    ? seek(this.timeline, lane, time)
                    : Infinity;
            if (span < lanes.endSpan[lane] && spans.start[span] <= time) line = lanes.line[lane];
        }
        return this.tops[this.placeOf[row]] + (line + 0.5) * this.pitch - this.scrolled;
    }
}
