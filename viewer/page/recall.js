/** @import {Dial, Run} from "./types.js" */
import { get, Refusal } from "./api.js";
import { Inquiry } from "./inquiry.js";

const MOST_ROLES = 8;

/**
 * The records `{is, value, depends_on}` in the maps of an agent's memory.
 * @param {string} name
 * @param {number | undefined} tick
 * @returns {Promise<Dial[]>}
 */
async function definitionsOf(name, tick) {
    const { memory } = await get("agent", { name, tick }).catch((error) => {
        const isAbsent = error instanceof Refusal && error.isBadInput;
        return isAbsent ? {} : Promise.reject(error);
    });
    return Object.entries(Object(memory)).flatMap(([part, records]) =>
        Object.entries(Object(records))
            .filter(([, record]) => typeof record?.is === "string" && Array.isArray(record.depends_on))
            .map(([key, record]) => ({ ...record, path: `${name}.${part}.${key}`, text: record.is })),
    );
}

/** A trace has no dials, so this reads the definitions that its agents remember. One agent speaks for each role. */
export class Recall {
    /** @type {Inquiry<number | undefined, string[]>} */
    #holders;
    /** @type {Inquiry<number, Dial[]>} */
    #definitions;
    #candidates;
    #lastTick;

    /**
     * @param {Run} run
     * @param {() => void} changed
     */
    constructor(run, changed) {
        this.#holders = new Inquiry(changed);
        this.#definitions = new Inquiry(changed);
        this.#lastTick = run.last_tick;
        // The agents of an entry that spawns come and go, so none of them can speak for its role.
        const passing = new Set(run.entries?.filter(({ spawns }) => spawns).map(({ role }) => role));
        const lasting = run.agents.filter(({ role }) => !passing.has(role));
        this.#candidates = [...new Map(lasting.map(({ role, name }) => [role, name])).values()].slice(0, MOST_ROLES);
    }

    get dials() {
        return this.#definitions.outcome?.answer ?? [];
    }

    /** @param {number} tick */
    follow(tick) {
        const readAll = (/** @type {string[]} */ names, /** @type {number | undefined} */ at) =>
            Promise.all(names.map((name) => definitionsOf(name, at)));
        this.#holders.follow("", this.#lastTick, async () => {
            const found = await readAll(this.#candidates, this.#lastTick);
            return this.#candidates.filter((_, i) => found[i].length > 0);
        });
        const holders = this.#holders.outcome?.answer ?? [];
        if (holders.length > 0) {
            this.#definitions.follow("", tick, async () => (await readAll(holders, tick)).flat());
        }
    }
}
