/** @import {Agent, Frame, Run} from "./types.js" */

/** Keeps a trace's list of agents, which every panel shares, to those that are alive in the frame that is shown. */
export class Population {
    /** @type {Frame | undefined} */
    #frame;
    #run;
    #listed;
    #entries;

    /** @param {Run} run */
    constructor(run) {
        this.#run = run;
        this.#listed = [...run.agents];
        this.#entries = new Map(run.entries?.map((entry) => [entry.name, entry]));
    }

    /** @param {Frame | undefined} frame */
    follow(frame) {
        if (!frame || frame === this.#frame) {
            return;
        }
        this.#frame = frame;
        const removed = new Set(frame.removed);
        const agents = this.#run.agents;
        agents.length = 0;
        for (const agent of this.#listed) {
            if ((agent.added_at ?? 0) <= frame.tick && !removed.has(agent.name)) {
                agents.push(agent);
            }
        }
        frame.spawned?.forEach((name) => agents.push(this.#spawned(name)));
    }

    /**
     * A spawned agent is called ENTRY-N.
     * @param {string} name
     * @returns {Agent}
     */
    #spawned(name) {
        const entry = this.#entries.get(name.slice(0, name.lastIndexOf("-")));
        return { name, role: entry?.role ?? "", team: entry?.team };
    }
}
