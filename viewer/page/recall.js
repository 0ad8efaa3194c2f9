/** @import {Dial, Run} from "./types.js" */
import { get } from "./api.js";

const MOST_ROLES = 8;
const REST_MS = 200;

/**
 * The records `{is, value, depends_on}` in the maps of an agent's memory.
 * @param {string} name
 * @param {number | undefined} tick
 * @returns {Promise<Dial[]>}
 */
async function definitionsOf(name, tick) {
    const { memory } = await get("agent", { name, tick }).catch(() => ({}));
    return Object.entries(Object(memory)).flatMap(([part, records]) =>
        Object.entries(Object(records))
            .filter(([, record]) => typeof record?.is === "string" && Array.isArray(record.depends_on))
            .map(([key, record]) => ({ ...record, path: `${name}.${part}.${key}`, text: record.is })),
    );
}

/** A trace has no dials, so this reads the definitions that its agents remember. One agent speaks for each role. */
export class Recall {
    /** @type {Dial[]} */
    dials = [];
    /** @type {string[]} */
    #holders = [];
    /** @type {number | undefined} */
    #tick;
    #asking = false;
    #changed;

    /**
     * @param {Run} run
     * @param {() => void} changed
     */
    constructor(run, changed) {
        this.#changed = changed;
        // The agents of an entry that spawns come and go, so none of them can speak for its role.
        const passing = new Set(run.entries?.filter(({ spawns }) => spawns).map(({ role }) => role));
        const lasting = run.agents.filter(({ role }) => !passing.has(role));
        const names = [...new Map(lasting.map(({ role, name }) => [role, name])).values()].slice(0, MOST_ROLES);
        Promise.all(names.map((name) => definitionsOf(name, run.last_tick))).then((found) => {
            this.#holders = names.filter((_, i) => found[i].length > 0);
            changed();
        });
    }

    /** @param {number} tick */
    async follow(tick) {
        if (this.#asking || tick === this.#tick || this.#holders.length === 0) {
            return;
        }
        this.#asking = true;
        this.#tick = tick;
        this.dials = (await Promise.all(this.#holders.map((name) => definitionsOf(name, tick)))).flat();
        this.#changed();
        setTimeout(() => {
            this.#asking = false;
            this.#changed();
        }, REST_MS);
    }
}
