// What the reader took off the timeline. In the URL, "hide" has a label on each line, and "only" is "user" or "waiting".

import { get, go } from "pat/state.js";
import { Name } from "pat/timeline_data.js";

/** @typedef {import("pat/timeline_data.js").Timeline["names"][0]} Named */

/** @param {Named} name */
export const labelOf = ({ text, kind }) => (kind === Name.TOGGLE ? `Toggle ${text}` : text).replaceAll("\n", " ");

export const hiddenLabels = () => get("hide").split("\n").filter(Boolean);

/** 1 for each of NAMES that is not drawn. @param {Named[]} names */
export function hiddenNames(names) {
    const labels = new Set(hiddenLabels());
    const only = get("only");
    const isLeftOut = (/** @type {number} */ kind) =>
        only === "user" ? kind < Name.TOGGLE : only === "waiting" && kind !== Name.WAITING;
    return Uint8Array.from(names, (name) => Number(isLeftOut(name.kind) || labels.has(labelOf(name))));
}

/** @param {Named} name */
export function hide(name) {
    const picker = name.kind < Name.TOGGLE ? "routine" : "pick";
    const labels = new Set([...hiddenLabels(), labelOf(name)]);
    go({ hide: [...labels].join("\n"), ...(get(picker) === name.text && { [picker]: null }) });
}

/** @param {string} label */
export function unhide(label) {
    const rest = hiddenLabels().filter((other) => other !== label);
    go({ hide: rest.join("\n") });
}
