import { get } from "./api.js";

/** @typedef {{tick: number, values: Map<string, number>}} Sample */
/**
 * @typedef {{from: number, every: number, count: number, partial: boolean,
 *     series: Record<string, (number | null)[]>}} Piece
 */

const REST_MS = 200;
const RETRY_MS = 1000;
/** As in broker/core/history.h. */
const MOST_NAMES = 128;

/**
 * Each number among the metrics, by its path.
 * @param {unknown} value
 * @param {string} path
 * @param {Map<string, number>} found
 */
export function numbersOf(value, path = "", found = new Map()) {
    if (typeof value === "number") {
        found.set(path, value);
    } else if (value && typeof value === "object") {
        Object.entries(value).forEach(([key, item]) => numbersOf(item, path ? `${path}.${key}` : key, found));
    }
    return found;
}

/** A copy of the server's history of the metrics, which is evenly spaced from the first tick on. */
export class MetricHistory {
    /** @type {Sample[]} Each change makes a new list. */
    samples = [];
    /** @type {Set<string>} */
    names = new Set();
    /** Whether some numbers are left out. */
    isPartial = false;
    /** Whether the server has answered yet. */
    isKnown = false;
    #next = 0;
    #asking = false;
    #isFinal = false;
    #changed;

    /** @param {() => void} changed */
    constructor(changed) {
        this.#changed = changed;
    }

    /**
     * Asks for the samples up to a tick, unless it has them.
     * @param {number} tick
     */
    async reach(tick) {
        if (this.#asking || tick < this.#next) {
            return;
        }
        this.#asking = true;
        const rest = await get("metrics", { from: this.#next }).then(
            (answer) => (this.#isFinal ? 0 : this.#take(answer, tick)),
            () => RETRY_MS,
        );
        this.#changed();
        setTimeout(() => {
            this.#asking = false;
            this.#changed();
        }, rest);
    }

    /** @param {Piece} whole */
    finish(whole) {
        if (!this.#isFinal) {
            this.#isFinal = true;
            this.#take(whole, 0);
        }
    }

    /**
     * @param {Piece} answer
     * @param {number} wanted
     * @returns {number} How long to wait before asking again.
     */
    #take({ from, every, count, partial, series }, wanted) {
        Object.keys(series).forEach((name) => this.names.size < MOST_NAMES && this.names.add(name));
        const fresh = Array.from({ length: count }, (_, i) => {
            const values = new Map();
            Object.entries(series).forEach(([name, numbers]) => numbers[i] !== null && values.set(name, numbers[i]));
            return { tick: from + i * every, values };
        });
        this.samples = [...this.samples.filter(({ tick }) => tick < from && (from - tick) % every === 0), ...fresh];
        this.isPartial ||= partial || Object.keys(series).some((name) => !this.names.has(name));
        this.isKnown = true;
        this.#next = from + count * every;
        return count > 0 && this.#next <= wanted ? 0 : REST_MS;
    }
}
