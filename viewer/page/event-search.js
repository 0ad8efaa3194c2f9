// An event is a change of one of the metrics that the world's scenery names.
/** @import {Scenery} from "./types.js" */
import { get } from "./api.js";
import { numbersOf } from "./metric-history.js";

/** @typedef {{tick: number, side: string, from: number, to: number}} WorldEvent Its tick is the first that shows it. */

export const MOST_EVENTS = 10000;

/**
 * Each kind of event, by name, with its path into the metrics.
 * @param {Pick<Scenery, "events" | "score">} scenery
 * @returns {[string, string][]}
 */
export function kindsOf({ events, score }) {
    return events ? Object.entries(events) : score ? [["score", score]] : [];
}

/**
 * @param {{tick: number, metrics: unknown}[]} samples In the order of time.
 * @param {string} path A "*" in it stands for each side.
 * @returns {WorldEvent[]}
 */
export function eventsIn(samples, path) {
    const steps = path.split(".").map((step) => (step === "*" ? "([^.]+)" : step.replace(/\W/g, "\\$&")));
    const pattern = new RegExp(`^${steps.join("\\.")}$`);
    const numbers = samples.map(({ metrics }) => [...numbersOf(metrics)].filter(([name]) => pattern.test(name)));
    return samples.slice(1).flatMap(({ tick }, i) => {
        const before = new Map(numbers[i]);
        return numbers[i + 1]
            .map(([name, to]) => ({ tick, side: pattern.exec(name)?.[1] ?? "", from: before.get(name) ?? 0, to }))
            .filter(({ from, to }) => from !== to);
    });
}

/**
 * Searches a trace to its end, or until it has found more than MOST_EVENTS.
 * @param {string} path
 * @param {number} first
 * @param {number} last
 */
export async function eventsOfTrace(path, first, last) {
    /** @type {WorldEvent[]} */
    const events = [];
    for (let from = first; from < last && events.length <= MOST_EVENTS; ) {
        const { samples, to } = await get("changes", { path, from });
        events.push(...eventsIn(samples, path));
        from = to;
    }
    return events;
}
