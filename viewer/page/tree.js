import { make } from "./dom.js";
import { inReadingOrder } from "./order.js";

const MOST_ITEMS = 100;
const MOST_LETTERS = 2000;

/** @param {unknown} value */
function isPlain(value) {
    return value === null || typeof value !== "object";
}

/** @param {unknown} value */
export function spell(value) {
    const text =
        typeof value === "number" && !Number.isInteger(value) ? String(Number(value.toPrecision(5))) : String(value);
    return text.length > MOST_LETTERS ? `${text.slice(0, MOST_LETTERS)}… (${text.length} characters)` : text;
}

/**
 * Any JSON value as nested rows of keys and values.
 * @param {unknown} value
 * @returns {HTMLElement}
 */
export function tree(value) {
    if (isPlain(value)) {
        return make("span", `value ${typeof value}`, spell(value));
    }
    const entries = Object.entries(/** @type {object} */ (value));
    const shown = (Array.isArray(value) ? entries : inReadingOrder(entries)).slice(0, MOST_ITEMS);
    const rest = entries.length > shown.length ? ` and ${entries.length - shown.length} more` : "";
    if (entries.length === 0) {
        return make("span", "value empty", "none");
    }
    if (Array.isArray(value) && value.every(isPlain)) {
        return make("span", "value", shown.map(([, item]) => spell(item)).join(", ") + rest);
    }
    const rows = shown.map(([key, item]) => {
        const branch = tree(item);
        return make("div", branch.matches(".tree") ? "branch" : "leaf", make("span", "key", key), branch);
    });
    return make("div", "tree", ...rows, rest);
}
