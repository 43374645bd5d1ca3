// What stands around every view: the title, the choice of nodes, the list of views and the keys.

import { el, fill } from "pat/dom.js";
import { count, counted } from "pat/format.js";
import { get, go, linkTo } from "pat/state.js";

/** @typedef {import("pat/views.js").View} View */

const KEYS = [
    ["[  ]", "the view before, the next view"],
    ["n", "choose nodes"],
    ["/", "search in this view"],
    ["t", "light or dark"],
    ["Tab", "move to a table, chart or link"],
    ["← → ↑ ↓", "move within it; with Shift, mark a range in a chart"],
    ["Enter", "open, choose or zoom to what is under the cursor"],
    ["+  −  0", "zoom in, out, and to the whole"],
    ["h  m", "on the timeline: hide what is under the cursor; set a mark"],
    ["Shift ↑ ↓", "on the timeline: move the row"],
    ["Alt ←", "undo the last step"],
];

export const isDark = () => (get("theme") || (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
const switchTheme = () => go({ theme: isDark() ? "light" : "dark" });

const nodeInput = el("input", {
    id: "nodes",
    placeholder: "all",
    spellcheck: "false",
    autocomplete: "off",
    title: "0-3,7   16-   0-63:8   odd   even   partners:5   all,!0",
    change: () => go({ nodes: nodeInput.value.trim() }),
});
const nodeCount = el("span", { id: "node-count" });
const nav = el("nav", { "aria-label": "Views" });
const help = el(
    "dialog",
    { id: "help", click: () => help.close() },
    el("h2", {}, "Keys"),
    el(
        "dl",
        {},
        KEYS.flatMap(([key, action]) => [el("dt", {}, el("kbd", {}, key)), el("dd", {}, action)]),
    ),
);
export const main = el("main", { tabindex: -1 });

function nodeChooser() {
    const preset = (/** @type {string} */ list) =>
        el("button", { id: `nodes-${list}`, click: () => go({ nodes: list === "all" ? null : list }) }, list);
    return el(
        "div",
        { class: "chooser" },
        el("label", { for: "nodes" }, "Nodes"),
        nodeInput,
        el("div", { class: "switcher" }, ["all", "even", "odd"].map(preset)),
        nodeCount,
    );
}

/** @param {KeyboardEvent} event @param {(step: number) => void} stepView */
function onKey(event, stepView) {
    if (event.ctrlKey && !event.altKey) return;
    if (event.metaKey || event.defaultPrevented) return;
    if (event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement) {
        if (event.key === "Escape") main.focus();
        return;
    }
    /** @type {Record<string, () => void>} */
    const actions = {
        "[": () => stepView(-1),
        "]": () => stepView(1),
        n: () => nodeInput.select(),
        "/": () => document.getElementById("search")?.focus(),
        t: switchTheme,
        "?": () => help.showModal(),
    };
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    if (event.key === "n") nodeInput.focus();
    actions[event.key]();
}

/** @param {import("pat/data.js").Run} run @param {(step: number) => void} stepView */
export function buildFrame(run, stepView) {
    const header = el(
        "header",
        {},
        el("span", { class: "brand" }, "PAT"),
        el("h1", { title: run.path }, run.program),
        !run.isComplete && el("a", { class: "badge", ...linkTo({ view: "overview" }) }, "incomplete run"),
        run.isWindow && el("a", { class: "badge", ...linkTo({ view: "overview" }) }, "part of the time"),
        el("span", { class: "spacer" }),
        run.pe.length > 1 && nodeChooser(),
        el("button", { id: "theme", click: switchTheme, "aria-label": "Light or dark", title: "Light or dark" }, "◐"),
        el("button", { id: "keys", click: () => help.showModal(), "aria-label": "Keys", title: "Keys" }, "?"),
    );
    document.getElementById("loading")?.remove();
    document.body.prepend(header, nav, main, help);
    addEventListener("keydown", (event) => onKey(event, stepView));
}

/** @param {View[]} offered */
const menuOf = (offered) =>
    offered.flatMap((view, index) => [
        view.group !== offered[index - 1]?.group && view.group && el("h2", {}, view.group),
        el("a", { id: `to-${view.id}`, ...linkTo({ view: view.id }) }, view.title),
    ]);

// The menu is built once, so that a redraw need not lay it out again.
/** @param {View[]} offered @param {View} current */
export function showViews(offered, current) {
    if (!nav.hasChildNodes()) fill(nav, menuOf(offered));
    nav.querySelectorAll("a").forEach((link, index) => {
        link.setAttribute("href", linkTo({ view: offered[index].id }).href);
        if (offered[index] === current) link.setAttribute("aria-current", "page");
        else link.removeAttribute("aria-current");
    });
}

/** @param {number} chosen @param {number} all */
export function showChoice(chosen, all) {
    nodeInput.value = get("nodes");
    nodeInput.setAttribute("aria-invalid", String(chosen === 0));
    nodeCount.textContent = chosen === all ? counted(all, "node") : `${count(chosen)} of ${count(all)}`;
    nodeCount.className = chosen === all ? "" : "badge";
}
