// The order of the timeline's rows. "moved=3.0:1.0,2.0:" in the URL puts row 3.0 before 1.0, and then 2.0 last.

import { get, remember } from "pat/state.js";

/** @typedef {import("pat/timeline_data.js").Timeline} Timeline */

/** @param {Timeline} timeline @param {number | undefined} row */
const spellRow = ({ rows }, row) => (row === undefined ? "" : `${rows.pe[row]}.${rows.thread[row]}`);
const moves = () => get("moved").split(",").filter(Boolean);

/** Every row, from the top. @param {Timeline} timeline */
export function orderedRows(timeline) {
    const rows = [...timeline.rows.pe.keys()];
    if (moves().length === 0) return rows;
    const rowOf = new Map(rows.map((row) => [spellRow(timeline, row), row]));
    for (const move of moves()) {
        const [row, before] = move.split(":").map((text) => rowOf.get(text));
        if (row === undefined || row === before) continue;
        rows.splice(rows.indexOf(row), 1);
        rows.splice(before === undefined ? rows.length : rows.indexOf(before), 0, row);
    }
    return rows;
}

/** @param {import("pat/timeline_scene.js").Scene} scene @param {number} row @param {number} place among those shown */
export function moveRow(scene, row, place) {
    if (place === scene.placeOf[row] || place < 0 || place >= scene.rows.length) return;
    const rows = scene.rows.filter((other) => other !== row);
    const [earlier, start] = [moves(), `${spellRow(scene.timeline, row)}:`];
    if (earlier.at(-1)?.startsWith(start)) earlier.pop();
    remember({ moved: [...earlier, start + spellRow(scene.timeline, rows[place])].join(",") });
    rows.splice(place, 0, row);
    scene.arrange(rows);
}
