// What got slower and faster since an earlier run.

import { loadSection } from "pat/data.js";
import { card, el, note, switcher } from "pat/dom.js";
import { count, counted, duration, marked } from "pat/format.js";
import { setting, tiles, titleBar } from "pat/parts.js";
import { routineState } from "pat/profile.js";
import { greatest } from "pat/slices.js";
import { get, go } from "pat/state.js";
import { dataTable, isSought, numbers, searchBox } from "pat/table.js";
import { registerView } from "pat/views.js";

/** @typedef {{name: string | null, time: number, calls?: number, isEstimate: boolean}} Appearance no name: it did not run */
/** @typedef {[Appearance, Appearance]} Region */
/** @typedef {{path: string, elapsed: number, time: number, nodes: number, threads: number, isComplete: boolean}} Compared */

const DATA = { time: "Own time", inclTime: "Inclusive" };

/** @param {number} seconds */
const signed = (seconds) => `${seconds > 0 ? "+" : ""}${duration(seconds)}`;
/** @param {number} before @param {number} after */
const growth = (before, after) =>
    before > 0 ? `${after < before ? "−" : "+"}${Math.abs((100 * (after - before)) / before).toFixed(1)}%` : "–";
/** @param {Region} region */
const isEstimated = ([before, after]) => before.isEstimate || after.isEstimate;
/** @param {Region} region */
const changeOf = ([before, after]) => after.time - before.time;
/** @param {Region} region */
const nameOf = ([before, after]) =>
    before.name && after.name && before.name !== after.name
        ? `${after.name} (was ${before.name})`
        : (after.name ?? before.name ?? "");

/** From the middle: to the right for slower. @param {number} share from -1 to 1 */
function changeBar(share) {
    const style = `width: ${50 * Math.abs(share)}%; margin-left: ${50 + 50 * Math.min(share, 0)}%; background: var(--${share > 0 ? "worse" : "better"})`;
    return el("span", { class: "bar centred" }, share !== 0 && el("span", { style }));
}

/** @param {Region[]} regions */
function changeTable(regions) {
    const most = greatest(regions, (region) => Math.abs(changeOf(region))) || 1;
    /** @param {0 | 1} run @param {string} age @returns {import("pat/table.js").Column<Region>[]} */
    const columnsOf = (run, age) => [
        numbers(
            `time${run}`,
            `${age} time`,
            (region) => region[run].time,
            (time, region) => (region[run].name === null ? "–" : marked(duration(time), region[run].isEstimate)),
        ),
        numbers(
            `calls${run}`,
            `${age} calls`,
            (region) => region[run].calls ?? 0,
            (calls, region) => (region[run].calls === undefined ? "–" : count(calls)),
        ),
    ];
    const [[oldTime, oldCalls], [newTime, newCalls]] = [columnsOf(0, "Old"), columnsOf(1, "New")];
    return dataTable({
        id: "changes",
        columns: [
            {
                key: "name",
                title: "Routine",
                kind: "name",
                value: nameOf,
                cell: (region) => el("span", { class: "label", title: nameOf(region) }, nameOf(region)),
            },
            {
                key: "signed",
                title: "Faster | slower",
                kind: "bar",
                value: changeOf,
                cell: (region) => changeBar(changeOf(region) / most),
            },
            numbers(
                "change",
                "Change",
                (region) => Math.abs(changeOf(region)),
                (_, region) => marked(signed(changeOf(region)), isEstimated(region)),
            ),
            numbers(
                "growth",
                "Percent",
                ([before, after]) => Math.min(after.time / before.time || 0, 1e30),
                (_, [before, after]) =>
                    before.name === null ? "new" : after.name === null ? "gone" : growth(before.time, after.time),
            ),
            oldTime,
            newTime,
            oldCalls,
            newCalls,
        ],
        sort: "change",
        rows: (compare) => regions.filter((region) => isSought(nameOf(region))).sort(compare),
        open: ([, { name }]) => name !== null && go({ view: "across", ...routineState(name) }),
        isChosen: ([, { name }]) => name === get("routine"),
    });
}

/** @param {import("pat/views.js").Context} context */
async function draw({ choice }) {
    const datum = setting("compared", DATA);
    /** @type {Record<string, {runs: Compared[], regions: Region[]}>} */
    const comparisons = await loadSection("comparison");
    const { runs, regions } = comparisons[datum];
    const [before, after] = runs;
    const about = (/** @type {Compared} */ run) =>
        `${run.path} · ${counted(run.nodes, "node")}, ${counted(run.threads, "thread")}${run.isComplete ? "" : " · incomplete"}`;
    const table = changeTable(regions);
    const title = titleBar(
        "Changes by routine",
        switcher("compared", DATA, datum, (compared) => go({ compared })),
        searchBox("Search routines", table.refresh),
    );
    const remarks = note(
        runs.some((run) => run.threads > 1) && "Times are summed over threads; they are not wall time. ",
        regions.some(isEstimated) && "~ marks an estimate. ",
        "The other views show the new run.",
    );
    return [
        !choice.isAll &&
            el(
                "p",
                { class: "warning" },
                "The comparison is of all nodes, whatever you choose. For some of them, add -s pe=LIST to pat_report.",
            ),
        tiles([
            ["Old wall time", duration(before.elapsed), about(before)],
            ["New wall time", duration(after.elapsed), about(after)],
            ["Change", growth(before.elapsed, after.elapsed), `${signed(after.elapsed - before.elapsed)} of wall time`],
        ]),
        card("", title, remarks, table.element),
    ];
}

registerView({ id: "comparison", title: "Comparison", group: "", order: 1, draw, isOffered: (run) => run.isCompared });
