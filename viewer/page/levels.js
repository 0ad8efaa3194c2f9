// The entities' levels over time, for the chart. Both sources keep one sample in each stride of ticks.
/** @import {Entity, Frame, Run} from "./types.js" */
import { get } from "./api.js";

/** @typedef {{tick: number, entities: Pick<Entity, "name" | "team" | "levels">[]}} Sample */

const SAMPLES_PER_S = 4;
const SHOWN_SAMPLES = 240;
/** The limits of one request. */
const LONGEST_STRIDE = 64;
const PAGE_SAMPLES = 64;
const RETRY_MS = 1000;

/** @param {Run} run */
function strideOf({ tick_rate }) {
    return Math.max(1, Math.min(LONGEST_STRIDE, Math.round(tick_rate / SAMPLES_PER_S)));
}

/**
 * How many ticks the chart spans, which is about a minute.
 * @param {Run} run
 */
export function chartTicks(run) {
    return SHOWN_SAMPLES * strideOf(run);
}

/** What a page has seen of a live run. */
export class LiveLevels {
    /** @type {Sample[]} */
    #samples = [];
    #stride;

    /** @param {Run} run */
    constructor(run) {
        this.#stride = strideOf(run);
    }

    /** @param {Frame} frame */
    add({ tick, entities }) {
        // A recovery may set the clock back, and a replay needs what came before its own earliest tick.
        const kept = this.#samples.filter((sample) => sample.tick <= tick).slice(-2 * SHOWN_SAMPLES);
        if (Math.floor(tick / this.#stride) > Math.floor((kept.at(-1)?.tick ?? -1) / this.#stride)) {
            const levelled = entities.flatMap(({ name, team, levels }) => (levels ? { name, team, levels } : []));
            kept.push({ tick, entities: levelled });
        }
        this.#samples = kept;
    }

    /**
     * @param {number} from
     * @param {number} to Not included.
     */
    between(from, to) {
        return this.#samples.filter(({ tick }) => tick >= from && tick < to);
    }
}

/** A trace's samples lie on a fixed grid, so a tick's chart is the same however the page came to it. */
export class TraceLevels {
    /** @type {Map<number, Sample[]>} */
    #pages = new Map();
    #asking = false;
    #first;
    #stride;
    #changed;

    /**
     * @param {Run} run
     * @param {() => void} changed
     */
    constructor(run, changed) {
        this.#first = run.first_tick ?? 0;
        this.#stride = strideOf(run);
        this.#changed = changed;
    }

    /**
     * Gives nothing until it has them all, and asks for those that it lacks.
     * @param {number} from
     * @param {number} to Not included.
     */
    between(from, to) {
        const [first, last] = [from, to].map((tick) =>
            Math.max(0, Math.floor((tick - this.#first) / (PAGE_SAMPLES * this.#stride))),
        );
        const wanted = Array.from({ length: last + 1 - first }, (_, i) => first + i);
        this.#pages = new Map([...this.#pages].filter(([page]) => page >= first - 1 && page <= last + 1));
        const missing = wanted.find((page) => !this.#pages.has(page));
        if (missing !== undefined) {
            this.#fetch(missing);
            return undefined;
        }
        return wanted.flatMap((page) => this.#pages.get(page) ?? []).filter(({ tick }) => tick >= from && tick < to);
    }

    /** @param {number} page */
    async #fetch(page) {
        if (this.#asking) {
            return;
        }
        this.#asking = true;
        const from = this.#first + page * PAGE_SAMPLES * this.#stride;
        await get("levels", { from, count: PAGE_SAMPLES, every: this.#stride }).then(
            ({ ticks }) => this.#pages.set(page, ticks),
            () => new Promise((resolve) => setTimeout(resolve, RETRY_MS)),
        );
        this.#asking = false;
        this.#changed();
    }
}
