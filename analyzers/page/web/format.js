// Figures as text, spelled as the text reports spell them.

/** @param {number} value @param {number} digits */
const rounded = (value, digits) =>
    value >= 10 ** digits
        ? value.toFixed(0)
        : Number(value.toPrecision(digits)).toFixed(
              Math.max(digits - String(Math.floor(Number(value.toPrecision(digits)))).length, 0),
          );

/** Three digits and a unit, as "12.3 ms". @param {number} seconds @returns {string} */
export function duration(seconds) {
    if (seconds < 0) return `−${duration(-seconds)}`;
    if (seconds === 0) return "0 s";
    if (seconds >= 0.9995) return `${seconds >= 1000 ? count(seconds) : rounded(seconds, 3)} s`;
    if (seconds >= 0.9995e-3) return `${rounded(seconds * 1e3, 3)} ms`;
    return seconds >= 0.9995e-6 ? `${rounded(seconds * 1e6, 3)} µs` : `${rounded(seconds * 1e9, 3)} ns`;
}

const grouping = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** @param {number} value */
export const count = (value) => grouping.format(value);

/** "1 node", "2 nodes". @param {number} value @param {string} noun */
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {number} part @param {number} whole */
export const percent = (part, whole) => `${(whole > 0 ? (100 * part) / whole : 0).toFixed(1)}%`;

/** Three digits and a decimal unit, as "12.3 MB". @param {number} bytes */
export function byteSize(bytes) {
    const units = ["B", "kB", "MB", "GB", "TB", "PB", "EB"];
    let unit = 0;
    for (; bytes >= 999.5 && unit < units.length - 1; unit++) bytes /= 1000;
    return `${unit === 0 ? Math.round(bytes) : rounded(bytes, 3)} ${units[unit]}`;
}

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 4 });

/** A round figure, short enough for an axis: "1.50 ms" as "1.5 ms", "300,000,000" as "300M". @param {string} text */
export const axisLabel = (text) =>
    text
        .replace(/(\.\d*?)0+ /, "$1 ")
        .replace(". ", " ")
        .replace(/\d+(,\d{3}){2,}/, (digits) => compact.format(Number(digits.replaceAll(",", ""))));

/** An estimate starts with "~". @param {string} text @param {boolean | number} isEstimate */
export const marked = (text, isEstimate) => (isEstimate ? `~${text}` : text);

/** What follows the last slash. @param {string} path */
export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
