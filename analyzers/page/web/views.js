// The registry of views. Each file view_NAME.js is loaded, and registers its own.

import { explanation } from "pat/dom.js";

/**
 * @typedef {object} Context
 * @property {import("pat/data.js").Run} run
 * @property {import("pat/choice.js").Choice} choice the nodes to show
 */

/**
 * @typedef {object} View
 * @property {string} id as in the URL
 * @property {string} title
 * @property {string} group its heading in the list of views
 * @property {number} order in that list
 * @property {(run: Context["run"]) => boolean} [isOffered] always, by default
 * @property {(context: Context) => Promise<import("pat/dom.js").Child[]>} draw Called anew after every change of
 *     state, theme or size. The element with the focus gets it back if it has an id.
 */

/** A view throws this to be replaced by a plain explanation. */
export class Unavailable extends Error {
    /** @param {Parameters<typeof explanation>} parts */
    constructor(...parts) {
        super(parts[0]);
        this.explanation = explanation(...parts);
    }
}

/** @type {View[]} */
export const views = [];

/** @param {View} view */
export function registerView(view) {
    views.push(view);
    views.sort((one, other) => one.order - other.order);
}
