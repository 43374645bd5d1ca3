// The timeline as timeline.c writes it; analyzers/model/timeline.h explains the parts. Times are nanoseconds.

import { loadSection } from "pat/data.js";

export const Lane = { INNERMOST: 0, CALLS: 1, TOGGLE: 2, EVENTS: 3, PAUSES: 4 };
export const Name = { WORK: 0, WAITING: 1, TOGGLE: 2, EVENT: 3 };
export const Flag = { FOLD: 1, CUT: 2 };

/**
 * @typedef {object} Timeline
 * @property {number} from
 * @property {number} to
 * @property {number} grain
 * @property {number} events
 * @property {number} dropped
 * @property {string} shellPath
 * @property {boolean} isSum of several runs
 * @property {boolean} hasLog
 * @property {boolean} hasRegions
 * @property {boolean} hasAllNodes
 * @property {boolean} hasRareLevels
 * @property {boolean} lacksNesting
 * @property {boolean} lacksDepth
 * @property {boolean} lacksToggles
 * @property {{text: string, kind: number, colour: number, total: number}[]} names
 * @property {Uint32Array} legend
 * @property {number[]} palette
 * @property {Record<"pe" | "thread" | "endLane", Uint32Array> & Record<"lines" | "briefLines" | "isNested", Uint8Array>} rows
 * @property {{kind: Uint8Array, line: Uint8Array, briefLine: Uint8Array, endSpan: Uint32Array}} lanes
 * @property {Record<"start" | "end" | "value", Float64Array> & Record<"flags" | "filled" | "share", Uint8Array> &
 *     {name: Uint32Array}} spans
 * @property {Record<"sent" | "flight" | "bytes" | "tag", Float64Array> & Record<"sender" | "receiver", Uint32Array> &
 *     {sentInAll: number, step: number}} messages
 * @property {string[]} texts of events
 * @property {Uint32Array} spanOfText
 */

/** The page holds each time as a step from the one before. @param {Timeline} timeline */
function sumSteps(timeline) {
    const { start, end } = timeline.spans;
    let span = 0;
    for (const endSpan of timeline.lanes.endSpan) {
        for (let time = timeline.from; span < endSpan; span++) {
            start[span] += time;
            time = end[span] += start[span];
        }
    }
    return timeline;
}

/** @type {Promise<Timeline> | undefined} */
let loaded;
export const loadTimeline = () => (loaded ??= loadSection("timeline").then(sumSteps));

/** Without the deep levels of calls that have hardly any time. @param {Timeline} timeline @returns {Timeline} */
export function briefly(timeline) {
    const { rows, lanes } = timeline;
    return { ...timeline, rows: { ...rows, lines: rows.briefLines }, lanes: { ...lanes, line: lanes.briefLine } };
}

/** @param {Timeline} timeline @param {number} row */
export function lanesOf({ rows }, row) {
    const lanes = [];
    for (let lane = row > 0 ? rows.endLane[row - 1] : 0; lane < rows.endLane[row]; lane++) lanes.push(lane);
    return lanes;
}

/** The first span of LANE that ends at TIME or later. @param {Timeline} timeline @param {number} lane @param {number} time */
export function seek({ lanes, spans }, lane, time) {
    let low = lane > 0 ? lanes.endSpan[lane - 1] : 0;
    for (let high = lanes.endSpan[lane]; low < high;) {
        const middle = (low + high) >>> 1;
        if (spans.end[middle] < time) low = middle + 1;
        else high = middle;
    }
    return low;
}

/**
 * The lanes of a row that is drawn as one line. Without regions, it shows its toggles and events.
 * @param {Timeline} timeline @param {number} row @param {boolean} showsCalls
 */
export function flatLanes(timeline, row, showsCalls) {
    const { kind } = timeline.lanes;
    const lanes = lanesOf(timeline, row);
    if (!showsCalls || kind[lanes[0]] !== Lane.INNERMOST) return lanes;
    return lanes.filter((lane) => kind[lane] === Lane.INNERMOST || kind[lane] === Lane.PAUSES);
}

/** The lanes on one LINE of a nested row. @param {Timeline} timeline @param {number} row @param {number} line */
export function lanesOnLine(timeline, row, line) {
    const { lanes, rows } = timeline;
    return lanesOf(timeline, row).filter((lane) => {
        if (lanes.kind[lane] === Lane.PAUSES) return true;
        return lanes.line[lane] === line && !(lanes.kind[lane] === Lane.INNERMOST && rows.isNested[row]);
    });
}
