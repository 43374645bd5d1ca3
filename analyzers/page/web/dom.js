// Building elements. Text only ever enters the page as text nodes, never as markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * An element. A function among the ATTRIBUTES listens to the event of its name; false and null are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} attributes
 * @param {(Child | Child[])[]} children
 */
export function el(tag, attributes = {}, ...children) {
    const element = document.createElement(tag);
    for (const name in attributes) {
        const value = attributes[name];
        if (typeof value === "function") element.addEventListener(name, value);
        else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, String(value));
    }
    append(element, children);
    return element;
}

/** @param {Element} element @param {(Child | Child[])[]} children */
function append(element, children) {
    for (const child of children) {
        if (Array.isArray(child)) append(element, child);
        else if (child) element.append(child);
    }
}

/**
 * Replace the children of ELEMENT.
 * @template {Element} Parent
 * @param {Parent} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
    element.replaceChildren();
    append(element, children);
    return element;
}

/**
 * A titled box.
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export const card = (title, ...children) => el("section", { class: "card" }, title && el("h2", {}, title), ...children);

/** A remark beside a figure. @param {(Child | Child[])[]} children */
export const note = (...children) => el("p", { class: "note" }, ...children);

/**
 * What stands in place of a view that cannot be drawn: why, and what to do. Text between backquotes is a command.
 * @param {string} title
 * @param {string} text
 * @param {Child[]} more
 */
export function explanation(title, text, ...more) {
    const parts = text.split("`").map((part, index) => (index % 2 ? el("code", {}, part) : part));
    return el("section", { class: "card explanation" }, el("h2", {}, title), el("p", {}, parts), more);
}

/** A square of a colour of the palette. @param {string} colour such as "mpi" */
export const swatch = (colour) => el("span", { class: "swatch", style: `background: var(--${colour})` });

/** @param {[colour: string, label: string][]} entries */
export function legend(entries) {
    const items = entries.map(([colour, label]) => el("span", {}, swatch(colour), label));
    return el("div", { class: "legend" }, items);
}

/**
 * Buttons of which one is pressed.
 * @param {string} name unique in the page
 * @param {Record<string, string>} labels by value
 * @param {string} current
 * @param {(value: string) => void} choose
 */
export function switcher(name, labels, current, choose) {
    const buttons = Object.entries(labels).map(([value, label]) =>
        el(
            "button",
            { id: `${name}-${value}`, "aria-pressed": `${value === current}`, click: () => choose(value) },
            label,
        ),
    );
    return el("div", { class: "switcher", role: "group", "aria-label": name }, buttons);
}
