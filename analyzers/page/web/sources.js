// Source text, sampled addresses and machine code, from the sections of sources.c, addresses.c and machine_code.c.

import { loadSection } from "pat/data.js";
import { requireSamples } from "pat/profile.js";
import { sumEntries } from "pat/slices.js";

/** @typedef {{source: number, path: string, remark: string | null, lines: (string | null)[]}} SourceFile */
/** @typedef {{name: string, object: string, address: number, source: number, file: string, line: number}} Address */

/**
 * @typedef {object} MachineCode
 * @property {string} [missingPackage]
 * @property {string[]} [changedObjects]
 * @property {{object: string, instructions: [source: number, line: number, address: number, string, string][]}[]} [functions]
 */

/** @returns {Promise<SourceFile[]>} */
export const sourceFiles = async () => (await loadSection("sources")).files;

/** @param {import("pat/views.js").Context} context */
export async function addressesOf(context) {
    requireSamples(context);
    /** @type {{entries: Address[], table: import("pat/slices.js").Table, slicing: import("pat/slices.js").Slicing}} */
    const { entries, table, slicing } = await loadSection("addresses");
    return sumEntries(entries, table, slicing, context);
}

/** @param {number} address */
export const hex = (address) => `0x${address.toString(16)}`;

/** The changes of state that show a line. @param {string} file @param {number} line */
export const lineState = (file, line) => ({ view: "source", file, line, code: null });

/**
 * The instructions of a line with their samples, or why there are none.
 * @param {import("pat/views.js").Context} context
 * @param {number} source
 * @param {number} line
 */
export async function machineCodeOf(context, source, line) {
    /** @type {MachineCode} */
    const { missingPackage, changedObjects = [], functions = [] } = await loadSection("machine_code");
    if (missingPackage)
        return `This build of PAT cannot show machine code: install ${missingPackage}, and build it again.`;
    const sampled = (await addressesOf(context)).filter((place) => place.source === source && place.line === line);
    const changed = sampled.find(({ object }) => changedObjects.includes(object));
    if (changed)
        return `${changed.object} is gone, or is no longer the file that ran, so its machine code is not shown.`;
    const samples = new Map(sampled.map((place) => [`${place.address} ${place.object}`, place.samples]));
    const code = functions.flatMap(({ object, instructions }) =>
        instructions
            .filter((instruction) => instruction[0] === source && instruction[1] === line)
            .map(([, , address, mnemonic, operands]) => ({
                address,
                text: `${mnemonic.padEnd(10)} ${operands}`,
                samples: samples.get(`${address} ${object}`) ?? 0,
            })),
    );
    return code.length > 0
        ? code
        : "The page has no machine code for this line: it holds that of the hottest routines, up to the first instruction whose length is unknown.";
}
