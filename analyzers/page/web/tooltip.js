// The details of what is under the pointer, or under a chart's cursor.

import { el, fill } from "pat/dom.js";

const GAP = 14;
const box = el("div", { id: "tooltip", role: "status", hidden: true });

/** @typedef {{title: string, rows: [import("pat/dom.js").Child | import("pat/dom.js").Child[], string][]}} Details */

/** Show DETAILS beside a point of ELEMENT. @param {Element} element @param {number} x @param {number} y @param {Details} details */
export function showTooltip(element, x, y, { title, rows }) {
    const cells = rows.flatMap(([label, value]) => [el("dt", {}, label), el("dd", {}, value)]);
    document.body.append(fill(box, el("strong", {}, title), el("dl", {}, cells)));
    box.hidden = false;
    const { left, top } = element.getBoundingClientRect();
    const place = (/** @type {number} */ at, /** @type {number} */ size, /** @type {number} */ room) =>
        `${Math.max(at + GAP + size < room ? at + GAP : at - GAP - size, 0)}px`;
    box.style.left = place(left + x, box.offsetWidth, innerWidth);
    box.style.top = place(top + y, box.offsetHeight, innerHeight);
}

export function hideTooltip() {
    box.hidden = true;
}
