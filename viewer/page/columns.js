// Reads the lists that viewer/columns.c writes.

/**
 * @typedef {object} Column It has only its id, if the page has said that it knows that.
 * @property {string} id
 * @property {number} [count]
 * @property {unknown[]} [values]
 * @property {unknown} [same]
 * @property {string} [numbers]
 * @property {Record<string, Column>} [fields]
 * @property {Column[]} [items]
 * @property {Column[]} [groups]
 *
 * @typedef {{id: string, rows: any, parts: Unpacked[]}} Unpacked
 */

/** They go in a URL. */
const MOST_KNOWN = 150;

/** @param {string} text */
function numbersIn(text) {
    const letters = atob(text);
    const bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) {
        bytes[i] = letters.charCodeAt(i);
    }
    return new Float64Array(bytes.buffer);
}

/**
 * @param {Column} column
 * @param {ArrayLike<any>[]} parts The rows of its own columns.
 */
function rowsOf({ count, values, same, numbers, fields, items, groups }, parts) {
    const rows = new Array(count).fill(same);
    if (fields) {
        const keys = Object.keys(fields);
        // A copy of this already has each key, so even "__proto__" is assigned as data.
        const blank = Object.fromEntries(keys.map((key) => [key, null]));
        return rows.map((_, i) => {
            const row = { ...blank };
            keys.forEach((key, k) => (row[key] = parts[k][i]));
            return row;
        });
    }
    if (items) {
        return rows.map((_, i) => parts.map((part) => part[i]));
    }
    if (groups) {
        const [choices, ...members] = parts;
        const taken = members.map(() => 0);
        return rows.map((_, i) => members[choices[i]][taken[choices[i]]++]);
    }
    return values ?? (numbers ? numbersIn(numbers) : rows);
}

/** The columns of the last answer. A list that has not changed stays the very same array. */
export class Columns {
    /** @type {Map<string, Unpacked>} */
    #held = new Map();

    /** For the next request. */
    get known() {
        return [...this.#held.keys()].slice(0, MOST_KNOWN).join("-");
    }

    /**
     * Gives the answer with plain lists.
     * @param {any} answer
     */
    unpack(answer) {
        const keys = ["entities", "processes"].filter((key) => answer[key]?.id !== undefined);
        const lists = keys.map((key) => this.#read(answer[key]));
        const all = [...lists];
        for (const { parts } of all) {
            parts.forEach((part) => all.push(part));
        }
        this.#held = new Map(all.map((each) => [each.id, each]));
        return { ...answer, ...Object.fromEntries(keys.map((key, i) => [key, lists[i].rows])) };
    }

    /**
     * @param {Column} column
     * @returns {Unpacked}
     */
    #read(column) {
        const held = this.#held.get(column.id);
        if (held) {
            return held;
        }
        const parts = Object.values(column.fields ?? column.items ?? column.groups ?? []).map((it) => this.#read(it));
        const members = parts.map(({ rows }) => rows);
        return { id: column.id, rows: rowsOf(column, members), parts };
    }
}
