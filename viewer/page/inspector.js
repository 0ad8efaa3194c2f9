/** @import {Selection} from "./selection.js" */
/** @import {Feed, Frame, Run} from "./types.js" */
import { explain, get } from "./api.js";
import { byId, make, setText } from "./dom.js";
import { tree } from "./tree.js";

const REST_MS = 200;

/**
 * @param {string} title
 * @param {unknown} value
 */
function section(title, value) {
    return make("section", "", make("h3", "", title), tree(value));
}

/**
 * A section for each record in the memory, such as beliefs and intention, and one for the rest.
 * @param {unknown} memory
 */
function memorySections(memory) {
    if (!memory || typeof memory !== "object" || Array.isArray(memory)) {
        return [section("memory", memory)];
    }
    const entries = Object.entries(memory);
    const records = entries.filter(([, value]) => value && typeof value === "object");
    const rest = entries.filter((entry) => !records.includes(entry));
    const sections = records.map(([key, value]) => section(key, value));
    return rest.length > 0 || records.length === 0
        ? [...sections, section("memory", Object.fromEntries(rest))]
        : sections;
}

/** What the selected agent has in mind, and what the world says of its body. */
export class Inspector {
    /** @type {{name?: string, frame?: Frame}} */
    #shown = {};
    #asking = false;
    /** Whether the selected name is, or has been, an agent's. */
    #isAgent = false;
    #run;
    #feed;
    #selection;

    /**
     * @param {Run} run
     * @param {Feed} feed
     * @param {Selection} selection
     */
    constructor(run, feed, selection) {
        this.#run = run;
        this.#feed = feed;
        this.#selection = selection;
        byId("close-inspector").addEventListener("click", () => selection.set({ name: undefined }));
    }

    update() {
        const { name } = this.#selection;
        const { frame } = this.#feed;
        byId("inspector").hidden = name === undefined;
        if (name !== this.#shown.name) {
            byId("memory").replaceChildren();
            this.#shown = { name };
            this.#isAgent = false;
        }
        if (name === undefined || !frame || frame === this.#shown.frame || this.#asking) {
            return;
        }
        this.#shown = { name, frame };
        const entity = frame.entities.find((candidate) => candidate.name === name);
        setText(byId("inspected"), name);
        const position = entity?.place === undefined ? entity?.position : entity.place;
        const body = entity && { kind: entity.kind, position, ...Object(entity.details) };
        byId("body").replaceChildren(...(body ? [section("in the world", body)] : []));
        // Of an agent that has gone, the server says so in place of its memory.
        this.#isAgent ||= this.#run.agents.some((agent) => agent.name === name);
        if (this.#feed.reachable && (this.#isAgent || frame.processes?.[0]?.unlisted)) {
            this.#ask(name, frame.tick);
        }
    }

    /**
     * @param {string} name
     * @param {number} tick
     */
    async #ask(name, tick) {
        this.#asking = true;
        const sections = await get("agent", { name, tick: this.#run.mode === "trace" ? tick : undefined }).then(
            (agent) => memorySections(agent.memory),
            (error) => [make("p", "hint", explain(error))],
        );
        if (name === this.#selection.name) {
            byId("memory").replaceChildren(...sections);
        }
        setTimeout(() => {
            this.#asking = false;
            this.update();
        }, REST_MS);
    }
}
