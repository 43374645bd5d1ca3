// Source files with the samples beside their lines, and the machine code under one line.

import { card, el, note } from "pat/dom.js";
import { baseName, count, counted, percent } from "pat/format.js";
import { menu, titleBar } from "pat/parts.js";
import { linesOf } from "pat/profile.js";
import { greatest, total } from "pat/slices.js";
import { hex, lineState, machineCodeOf, sourceFiles } from "pat/sources.js";
import { get, go } from "pat/state.js";
import { bar, dataTable, numbers, walkRows } from "pat/table.js";
import { registerView, Unavailable } from "pat/views.js";

/** @typedef {import("pat/sources.js").SourceFile} SourceFile */

/**
 * @typedef {object} Listing
 * @property {SourceFile} file
 * @property {Map<number, number>} samples by line
 * @property {number} all the samples of the chosen nodes
 * @property {number} most on one line of the file
 * @property {number} chosen line
 */

const CONTEXT = 4;
const UNFOLDED_AT_ONCE = 200;

/** The lines that the reader unfolded, as "SOURCE:LINE". */
const unfolded = new Set();
/** A click within the listing must not scroll it. */
let keptScroll = -1;

/** @param {import("pat/state.js").Changes} changes */
function goInPlace(changes) {
    keptScroll = document.getElementById("listing")?.scrollTop ?? -1;
    go(changes);
}

/** @param {Listing} listing @param {Parameters<typeof el>[1]} attributes @param {number} samples @param {string} place @param {string} text */
function row({ all, most }, attributes, samples, place, text) {
    const figures =
        samples > 0 ? [count(samples), percent(samples, all), bar(samples / most, "pthread")] : ["", "", ""];
    return el(
        "div",
        attributes,
        figures.map((figure) => el("span", {}, figure)),
        el("span", { class: "place" }, place),
        el("code", {}, text),
    );
}

/** @param {Listing} listing @param {number} line */
function lineRow(listing, line) {
    const { file, chosen } = listing;
    const text = file.lines[line - 1] ?? "";
    const samples = listing.samples.get(line) ?? 0;
    const isComment = /^\s*(!(?!\$)|\/\/)/.test(text) || (/\.f(or)?$/i.test(file.path) && /^[c*](?!\$)/i.test(text));
    const click = () => goInPlace({ file: file.path, line, code: line === chosen && get("code") ? null : 1 });
    const attributes = {
        id: `line-${line}`,
        class: `line${isComment ? " comment" : ""}`,
        "aria-current": line === chosen && "true",
    };
    return row(
        listing,
        samples > 0 ? { ...attributes, tabindex: line === chosen ? 0 : -1, click } : attributes,
        samples,
        `${line}`,
        text,
    );
}

/** The lines from FIRST to LAST, folded. @param {SourceFile} file @param {number} first @param {number} last */
function fold(file, first, last) {
    const click = () => {
        for (let line = first; line <= last; line++) {
            if (Math.min(line - first, last - line) < UNFOLDED_AT_ONCE / 2) unfolded.add(`${file.source}:${line}`);
        }
        goInPlace({});
    };
    const isHeld = typeof file.lines[first - 1] === "string";
    const text = `${counted(last - first + 1, "line")} without samples${isHeld ? "" : ", which the page does not hold"}`;
    return el("div", isHeld ? { class: "fold", tabindex: -1, click } : { class: "fold" }, text);
}

/** @param {Listing} listing @param {Awaited<ReturnType<typeof machineCodeOf>> | false} code */
function listingRows(listing, code) {
    const { file, samples, chosen } = listing;
    const shown = new Set(samples.keys());
    for (let line = 1; line <= file.lines.length; line++) {
        let isWanted = unfolded.has(`${file.source}:${line}`) || file.lines.length <= UNFOLDED_AT_ONCE;
        for (let near = line - CONTEXT; near <= line + CONTEXT; near++)
            isWanted ||= samples.has(near) || near === chosen;
        if (isWanted && file.lines[line - 1] !== null) shown.add(line);
    }
    const rows = [];
    let next = 1;
    for (const line of [...shown].sort((one, other) => one - other)) {
        if (line > next && file.lines.length > 0) rows.push(fold(file, next, line - 1));
        rows.push(lineRow(listing, line));
        next = line + 1;
        if (line !== chosen || !code) continue;
        if (typeof code === "string") rows.push(el("div", { class: "instruction note" }, code));
        else
            for (const { samples: hits, address, text } of code)
                rows.push(row(listing, { class: "line instruction" }, hits, "", `${hex(address)}  ${text}`));
    }
    return next <= file.lines.length ? [...rows, fold(file, next, file.lines.length)] : rows;
}

/** @param {Listing} listing @param {Parameters<typeof listingRows>[1]} code */
function listingElement(listing, code) {
    const rows = listingRows(listing, code);
    const stops = rows.filter((element) => element.hasAttribute("tabindex"));
    const element = el("div", { id: "listing", keydown: (event) => walkRows(event, stops) }, rows);
    const scroll = keptScroll;
    keptScroll = -1;
    requestAnimationFrame(() => {
        const chosen = rows.find((line) => line.hasAttribute("aria-current"));
        element.scrollTop = scroll >= 0 ? scroll : (chosen?.offsetTop ?? 0) - element.clientHeight / 3;
    });
    return element;
}

/** @param {import("pat/profile.js").Routine[]} lines @param {Map<number, SourceFile>} files @param {Listing} listing */
function hottestLines(lines, files, listing) {
    const place = (/** @type {(typeof lines)[number]} */ line) =>
        `${baseName(files.get(line.source)?.path ?? "")}:${line.line}`;
    return dataTable({
        id: "lines",
        columns: [
            {
                key: "line",
                title: "Line",
                kind: "name",
                value: place,
                cell: (line) => [
                    el("span", { class: "label", title: place(line) }, baseName(files.get(line.source)?.path ?? "")),
                    el("span", { class: "label note" }, `line ${line.line} · ${line.name}`),
                ],
            },
            numbers(
                "samples",
                "Share",
                (line) => line.samples,
                (samples) => percent(samples, listing.all),
            ),
        ],
        sort: "samples",
        limit: 14,
        rows: (compare) => lines.toSorted(compare),
        open: (line) => go({ ...lineState(files.get(line.source)?.path ?? "", line.line), routine: line.name }),
        isChosen: (line) => line.source === listing.file.source && line.line === listing.chosen,
    }).element;
}

/** @param {import("pat/views.js").Context} context */
async function draw(context) {
    const sampled = await linesOf(context);
    const files = new Map((await sourceFiles()).map((file) => [file.source, file]));
    const lines = sampled.filter((line) => files.has(line.source));
    if (lines.length === 0)
        throw new Unavailable(
            "No source lines",
            "No sample of these nodes fell in code with line information. Compile with `-g`, and do not strip the program.",
        );
    const inFile = lines.find((line) => files.get(line.source)?.path === get("file"));
    const start = inFile ?? lines.find((line) => line.name === get("routine")) ?? lines[0];
    const file = /** @type {SourceFile} */ (files.get(start.source));
    const [ofFile, samples] = [new Map(), new Map()];
    for (const line of lines) {
        ofFile.set(line.source, (ofFile.get(line.source) ?? 0) + line.samples);
        if (line.source === file.source) samples.set(line.line, (samples.get(line.line) ?? 0) + line.samples);
    }
    const all = total(sampled, (line) => line.samples);
    const listing = {
        file,
        samples,
        all,
        most: greatest([...samples.values()], Number),
        chosen: (inFile && Number(get("line"))) || start.line,
    };
    const code = get("code") !== "" && (await machineCodeOf(context, file.source, listing.chosen));
    /** @type {[string, string][]} */
    const options = [...ofFile]
        .sort((one, other) => other[1] - one[1])
        .map(([source, hits]) => {
            const path = files.get(source)?.path ?? "";
            return [path, `${baseName(path)} (${percent(hits, all)})`];
        });
    const wanted = get("file") || get("routine");
    const without = all - total(lines, (line) => line.samples);
    const source = card(
        "",
        titleBar(
            file.path,
            menu("file", "File", options, file.path, (path) => go({ file: path, line: null, code: null })),
        ),
        wanted && !inFile && start.name !== wanted && note(`${wanted} has no sampled line on these nodes.`),
        file.remark && el("p", { class: "warning" }, file.remark),
        listingElement(listing, code),
        note(
            `Shares are of ${counted(all, "sample")}`,
            without > 0 && `; ${count(without)} fell in libraries or in code compiled without -g`,
            ". Click a sampled line for its machine code.",
        ),
    );
    return [el("div", { class: "beside source" }, source, card("Hottest lines", hottestLines(lines, files, listing)))];
}

registerView({ id: "source", title: "Source", group: "Execution", order: 14, draw });
