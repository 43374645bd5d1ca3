// Figures by node or thread, as a chart in which the reader can choose nodes.

import { spellRanks } from "pat/choice.js";
import { columnChart } from "pat/column_chart.js";
import { legend, note, swatch } from "pat/dom.js";
import { count } from "pat/format.js";
import { go } from "pat/state.js";

/** @typedef {{label: string, colour: string, values: ArrayLike<number>, isEstimate?: boolean}} Series */
/** @typedef {{pe: number[], thread?: number[]}} Places */

/** For series that have no colour of their own; the last is for all the rest. */
export const SERIES_COLOURS = ["user", "mpi", "omp", "io", "heap", "pthread", "sys"];
const CROWDED = 500;

/** @param {import("pat/views.js").Context} context @returns {Places} */
export const chosenPlaces = ({ run, choice }) => ({ pe: choice.nodes.map((node) => run.pe[node]) });

/** @param {ArrayLike<number>} values @param {number} first @param {number} last */
export function meanOf(values, first = 0, last = values.length - 1) {
    let sum = 0;
    for (let i = first; i <= last; i++) sum += values[i];
    return sum / (last - first + 1);
}

/** @param {Places} places @param {number} item */
export const placeName = ({ pe, thread }, item) => `node ${pe[item]}${thread ? `, thread ${thread[item]}` : ""}`;

/**
 * @param {string} id
 * @param {Places} places
 * @param {Series[]} series
 * @param {(value: number) => string} spell
 * @param {{height?: number, mean?: number, isCounted?: boolean}} options
 */
export function nodeChart(id, places, series, spell, options = {}) {
    const { pe, thread } = places;
    const isOneNode = pe[0] === pe.at(-1);
    const threadName = (/** @type {number} */ item) =>
        isOneNode ? `${thread?.[item]}` : `${pe[item]}.${thread?.[item]}`;
    const chart = columnChart({
        ...options,
        id,
        label: `${series.map(({ label }) => label).join(", ")} by ${thread ? "thread" : "node"}`,
        series,
        spell,
        axis: thread ? (isOneNode ? "Thread" : "Node.thread") : "Node",
        name: (item) => (thread ? threadName(item) : `${pe[item]}`),
        details: (first, last) => ({
            title:
                first === last
                    ? placeName(places, first)
                    : `Mean of ${count(last - first + 1)}, ${placeName(places, first)} to ${placeName(places, last)}`,
            rows: series.map(({ label, colour, values, isEstimate }) => [
                [swatch(colour), label],
                `${isEstimate ? "~" : ""}${spell(meanOf(values, first, last))}`,
            ]),
        }),
        pick: isOneNode
            ? undefined
            : (first, last) => go({ nodes: spellRanks([...new Set(pe.slice(first, last + 1))]) }),
    });
    const remarks = [
        options.mean !== undefined && "The dashed line is the mean. ",
        pe.length > CROWDED &&
            "Where several share a pixel, it shows their mean, and the highest of them in a pale shade. ",
        !isOneNode && "Click or drag to choose nodes.",
    ];
    return [
        series.length > 1 && legend(series.map(({ colour, label }) => [colour, label])),
        chart,
        remarks.some(Boolean) && note(remarks),
    ];
}
