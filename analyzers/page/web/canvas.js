// Drawing surfaces that are sharp on any screen, and the colours of the palette for them.

import { el } from "pat/dom.js";

/** @type {WeakMap<Element, () => void>} */
const painters = new WeakMap();

/** A colour of base.css in the current theme, such as "mpi" or "text". Look it up once a drawing. @param {string} name */
export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/**
 * A canvas as wide as its parent. PAINT, which works in CSS pixels, is called once it is in the page, and by repaint().
 * @param {Parameters<typeof el>[1]} attributes with an id and an aria-label
 * @param {number | ((width: number) => number)} height
 * @param {(pen: CanvasRenderingContext2D, width: number, height: number) => void} paint
 */
export function surface(attributes, height, paint) {
    const canvas = el("canvas", { tabindex: 0, role: "img", ...attributes });
    const repaint = () => {
        const width = canvas.clientWidth;
        const tall = typeof height === "number" ? height : height(width);
        canvas.style.height = `${tall}px`;
        canvas.width = Math.round(width * devicePixelRatio);
        canvas.height = Math.round(tall * devicePixelRatio);
        const pen = canvas.getContext("2d");
        if (!pen || width === 0) return;
        pen.scale(devicePixelRatio, devicePixelRatio);
        pen.font = `12px ${getComputedStyle(canvas).fontFamily}`;
        pen.textBaseline = "middle";
        paint(pen, width, tall);
    };
    painters.set(canvas, repaint);
    return { canvas, repaint };
}

/** @param {Element} root */
export function paintSurfaces(root) {
    for (const canvas of root.querySelectorAll("canvas")) painters.get(canvas)?.();
}

/** Round values from LOW to HIGH, about COUNT of them. @param {number} low @param {number} high @param {number} count */
export function ticks(low, high, count, leastStep = 0) {
    const rough = Math.max((high - low) / count, leastStep);
    if (!(rough > 0)) return [low];
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
    const values = [];
    for (let i = Math.ceil(low / step); i * step <= high; i++) values.push(i * step);
    return values;
}
