// The wheel, the pointer and the keys on a timeline.

import { moveRow } from "pat/timeline_order.js";
import { GUTTER, RULER } from "pat/timeline_scene.js";
import { hideTooltip } from "pat/tooltip.js";

/** @typedef {import("pat/timeline_scene.js").Scene} Scene */
/**
 * @typedef {object} Actions
 * @property {() => void} redraw after a change of the scene
 * @property {(x: number, y: number) => void} explain
 * @property {(x: number, y: number) => void} open
 * @property {() => void} hide what was last explained
 */

const WHEEL_A_DOUBLING = 240;
const LEAST_DRAG = 3;

/** @param {MouseEvent} event */
const pointOf = (event) => ({ x: event.offsetX - GUTTER, y: event.offsetY - RULER });

/** @param {HTMLCanvasElement} canvas @param {Scene} scene @param {Actions} actions */
function heedWheel(canvas, scene, { redraw }) {
    const turn = (/** @type {WheelEvent} */ event) => {
        const { x } = pointOf(event);
        const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
        const [across, down] = [event.deltaX * unit, event.deltaY * unit];
        if (event.shiftKey || x < 0) scene.pan(0, down || across);
        else if (Math.abs(across) > Math.abs(down)) scene.pan(across);
        else scene.zoom(2 ** (down / WHEEL_A_DOUBLING), x);
        event.preventDefault();
        hideTooltip();
        redraw();
    };
    canvas.addEventListener("wheel", turn, { passive: false });
}

/** A row moves only once it would lie under the pointer, lest rows of unlike height swap to and fro.
 * @param {Scene} scene @param {number} row @param {number} y */
function dragRow(scene, row, y) {
    const { tops } = scene;
    const [from, to, depth] = [scene.placeOf[row], scene.placeAt(y), y + scene.scrolled];
    const height = tops[from + 1] - tops[from];
    if (to > from) moveRow(scene, row, depth >= tops[to + 1] - height ? to : to - 1);
    if (to < from) moveRow(scene, row, depth <= tops[to] + height ? to : to + 1);
}

/** @param {HTMLCanvasElement} canvas @param {Scene} scene @param {Actions} actions */
function heedPointer(canvas, scene, { redraw, explain, open }) {
    /** @type {{x: number, y: number, measures: boolean, row: number, hasMoved: boolean} | null} */
    let drag = null;
    canvas.addEventListener("pointerdown", (event) => {
        if (event.button !== 0) return;
        const { x, y } = pointOf(event);
        const row = x < 0 ? scene.rows[scene.placeAt(y)] : -1;
        drag = { x, y, measures: event.shiftKey || y < 0, row, hasMoved: false };
        canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
        const { x, y } = pointOf(event);
        canvas.classList.toggle("on-label", drag ? drag.row >= 0 : x < 0 && y >= 0);
        if (!drag) return explain(x, y);
        drag.hasMoved ||= Math.hypot(x - drag.x, y - drag.y) >= LEAST_DRAG;
        if (!drag.hasMoved) return;
        if (drag.measures) {
            scene.marks = [drag.x, x].map((at) => Math.round(scene.timeAt(Math.min(Math.max(at, 0), scene.width))));
        } else if (drag.row >= 0) {
            dragRow(scene, drag.row, y);
        } else {
            scene.pan(drag.x - x, drag.y - y);
            Object.assign(drag, { x, y });
        }
        hideTooltip();
        redraw();
    });
    canvas.addEventListener("lostpointercapture", () => (drag = null));
    canvas.addEventListener("pointerleave", hideTooltip);
    canvas.addEventListener("dblclick", (event) => open(pointOf(event).x, pointOf(event).y));
}

/** The keys' cursor is in the middle of the window, on one band. @param {HTMLCanvasElement} canvas @param {Scene} scene @param {Actions} actions */
function heedKeys(canvas, scene, { redraw, explain, open, hide }) {
    let cursor = -1;
    const cursorY = () => {
        const band = scene.bands()[cursor];
        return band ? band.top + band.height / 2 : -1;
    };
    const moveCursor = (/** @type {number} */ step) => {
        if (!scene.bands()[cursor + step]) scene.pan(0, step * scene.pitch);
        cursor = Math.min(Math.max(cursor + step, 0), scene.bands().length - 1);
    };
    const carryRow = (/** @type {number} */ step) => {
        const row = scene.bands()[Math.max(cursor, 0)].rows[0];
        moveRow(scene, row, scene.placeOf[row] + step);
        const top = scene.tops[scene.placeOf[row]] - scene.scrolled;
        if (top < 0 || top + scene.pitch > scene.height) scene.pan(0, top);
        cursor = scene.bands().findIndex((band) => band.rows.includes(row));
    };
    /** @type {Record<string, (isShifted?: boolean) => void>} */
    const keys = {
        ArrowLeft: () => scene.pan(-scene.width / 10),
        ArrowRight: () => scene.pan(scene.width / 10),
        ArrowUp: (isShifted) => (isShifted ? carryRow : moveCursor)(-1),
        ArrowDown: (isShifted) => (isShifted ? carryRow : moveCursor)(1),
        PageUp: () => scene.pan(0, -0.9 * scene.height),
        PageDown: () => scene.pan(0, 0.9 * scene.height),
        "+": () => scene.zoom(0.5),
        "=": () => scene.zoom(0.5),
        "-": () => scene.zoom(2),
        0: () => scene.show(0, Infinity),
        m: () => (scene.marks = [...scene.marks.slice(-1), Math.round(scene.timeAt(scene.width / 2))]),
        h: hide,
        Escape: () => (scene.marks = []),
        Enter: () => open(scene.width / 2, cursorY()),
    };
    canvas.addEventListener("keydown", (event) => {
        if (event.ctrlKey || event.altKey || event.metaKey || !Object.hasOwn(keys, event.key)) return;
        const marks = event.shiftKey && /Left|Right/.test(event.key);
        if (marks && scene.marks.length === 0) keys.m();
        event.preventDefault();
        keys[event.key](event.shiftKey);
        if (marks) scene.marks = [scene.marks[0], Math.round(scene.timeAt(scene.width / 2))];
        if (event.key === "Enter" || event.key === "h") return;
        redraw();
        explain(scene.width / 2, cursorY());
    });
    canvas.addEventListener("blur", hideTooltip);
}

/** @param {HTMLCanvasElement} canvas @param {Scene} scene @param {Actions} actions */
export function heedInput(canvas, scene, actions) {
    for (const heed of [heedWheel, heedPointer, heedKeys]) heed(canvas, scene, actions);
}
