// The order in which people expect names: 1, 2, 10.

/** @type {(a: string, b: string) => number} */
export const byName = new Intl.Collator("en", { numeric: true }).compare;

/**
 * A map that comes sorted by its keys' characters is sorted for people. Any other order is its author's, and stays.
 * @template T
 * @param {[string, T][]} entries
 */
export function inReadingOrder(entries) {
    const isSorted = entries.every(([key], i) => i === 0 || entries[i - 1][0] < key);
    return isSorted ? [...entries].sort(([a], [b]) => byName(a, b)) : entries;
}

/**
 * Sorts a list that seldom changes, and only when it has.
 * @template {{name: string}} T
 */
export class Sorted {
    /** @type {string[]} */
    #names = [];
    /** @type {number[]} */
    #places = [];

    /** @param {T[]} items */
    of(items) {
        if (items.length !== this.#names.length || items.some(({ name }, i) => name !== this.#names[i])) {
            this.#names = items.map(({ name }) => name);
            this.#places = [...items.keys()].sort((a, b) => byName(this.#names[a], this.#names[b]));
        }
        return this.#places.map((place) => items[place]);
    }
}
