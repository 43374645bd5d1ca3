// The call tree of the chosen nodes.

import { loadSection } from "pat/data.js";
import { requireFigures } from "pat/profile.js";
import { sumEntries } from "pat/slices.js";

/** @typedef {import("pat/profile.js").Routine & {above: Call | null, below: Call[], depth: number}} Call */

/** @param {import("pat/views.js").Context} context @returns {Promise<{tops: Call[], all: Call[]}>} callers come first */
export async function callTreeOf(context) {
    requireFigures(context);
    /** @type {import("pat/profile.js").Pivot & {parent: Uint32Array}} */
    const { entries, table, slicing, parent } = await loadSection("tree");
    /** @type {Map<number, Call>} */
    const calls = new Map();
    for (const sum of sumEntries(entries, table, slicing, context)) {
        const call = /** @type {Call} */ (sum);
        call.below = [];
        calls.set(sum.entry, call);
    }
    /** @type {Call[]} */
    const tops = [];
    for (const call of calls.values()) {
        call.above = calls.get(parent[call.entry]) ?? null;
        (call.above?.below ?? tops).push(call);
    }
    const all = [...tops];
    for (const call of all) {
        call.depth = call.above ? call.above.depth + 1 : 0;
        for (const callee of call.below) all.push(callee);
    }
    return { tops, all };
}

/** From the top down to CALL. @param {Call | null | undefined} call */
export function lineage(call) {
    const calls = [];
    for (; call; call = call.above) calls.push(call);
    return calls.reverse();
}

/** As MAIN/SOLVE. @param {Call | null | undefined} call */
export const pathOf = (call) =>
    lineage(call)
        .map(({ name }) => name)
        .join("/");

/** A name may itself hold a slash. @param {Call[]} tops @param {string} path */
export function findPath(tops, path) {
    const open = tops.map((call) => ({ call, at: 0 }));
    for (const { call, at } of open) {
        const end = at + call.name.length;
        if (!path.startsWith(call.name, at)) continue;
        if (end === path.length) return call;
        if (path[end] === "/") for (const callee of call.below) open.push({ call: callee, at: end + 1 });
    }
    return undefined;
}
