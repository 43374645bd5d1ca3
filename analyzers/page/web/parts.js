// Small parts that several views share.

import { el } from "pat/dom.js";
import { duration, marked } from "pat/format.js";
import { TIME_ESTIMATED } from "pat/slices.js";
import { get } from "pat/state.js";
import { numbers } from "pat/table.js";

/** A row of large figures. @param {([label: string, value: string, remark?: string] | false)[]} figures */
export function tiles(figures) {
    const parts = figures.filter((figure) => figure !== false);
    const tile = (/** @type {(typeof parts)[number]} */ [label, value, remark]) =>
        el("div", { class: "card" }, el("span", {}, label), el("strong", {}, value), el("span", {}, remark));
    return el("div", { class: "tiles" }, parts.map(tile));
}

/** A view's title, and the controls at its side. @param {string} title @param {import("pat/dom.js").Child[]} controls */
export const titleBar = (title, ...controls) => el("div", { class: "toolbar" }, el("h2", {}, title), controls);

/**
 * @param {string} id
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {string} current
 * @param {(value: string) => void} choose
 */
export function menu(id, label, options, current, choose) {
    const items = options.map(([value, text]) => el("option", { value, selected: value === current }, text));
    const select = el("select", { id, "aria-label": label, change: () => choose(select.value) }, items);
    return select;
}

/** The state's value of KEY if that is one of OPTIONS; else the first. @template {string} Option
 * @param {string} key @param {Partial<Record<Option, unknown>>} options */
export const setting = (key, options) =>
    /** @type {Option} */ (Object.hasOwn(options, get(key)) ? get(key) : Object.keys(options)[0]);

/** The columns on how a routine's time is spread over NODES. @param {number} nodes */
export function spreadColumns(nodes) {
    /** @typedef {import("pat/slices.js").Sum} Sum */
    const spell = (/** @type {number} */ time, /** @type {Sum} */ sum) =>
        marked(duration(time), sum.flags & TIME_ESTIMATED);
    return [
        numbers("least", "Min", (sum) => sum.least, spell, "on the node with the least"),
        numbers("mean", "Mean", (sum) => sum.time / nodes, spell, "over the nodes"),
        numbers("most", "Max", (sum) => sum.most, spell, "on the node with the most"),
        numbers(
            "at",
            "on node",
            (/** @type {Sum} */ sum) => sum.mostPe,
            (pe, sum) => (sum.most > 0 ? `${pe}` : "–"),
        ),
        numbers("imbalance", "Imbalance", (sum) => Math.max(sum.most - sum.time / nodes, 0), spell, "max less mean"),
    ];
}
