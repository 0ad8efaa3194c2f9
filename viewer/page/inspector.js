/** @import {Selection} from "./selection.js" */
/** @import {Feed, Frame, Run} from "./types.js" */
import { get, Refusal } from "./api.js";
import { byId, make, setText } from "./dom.js";
import { Inquiry } from "./inquiry.js";
import { onScreen, Playback } from "./playback.js";
import { tree } from "./tree.js";
import { Watch } from "./watch.js";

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

/**
 * @param {string} name
 * @param {Frame} frame
 */
function bodySections(name, frame) {
    const entity = frame.entities.find((candidate) => candidate.name === name);
    const position = entity?.place === undefined ? entity?.position : entity.place;
    return entity ? [section("in the world", { kind: entity.kind, position, ...Object(entity.details) })] : [];
}

/** @param {Run} run */
function afterTheEnd({ recording }) {
    return recording
        ? `The run has ended. Its agents' memories are in ${recording}, which muster view opens.`
        : "The run has ended, and its agents' memories with it. Use --record to keep them.";
}

/** What the selected agent has in mind, and what the world says of its body. Both are of one tick, which it names. */
export class Inspector {
    /** @type {Inquiry<Frame, {memory: unknown}>} */
    #inquiry = new Inquiry(() => this.update());
    #drawn = new Watch();
    /** @type {string | undefined} The selected name, if it is or has been an agent's. */
    #agent;
    #topic = "";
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
        const { frame } = onScreen(this.#feed);
        byId("inspector").hidden = name === undefined;
        if (name === undefined || !frame) {
            this.#inquiry.forget();
            return;
        }
        this.#ask(name, frame);
        const { outcome } = this.#inquiry;
        const shown = outcome?.moment ?? frame;
        byId("inspector").ariaBusy = String(shown.tick !== frame.tick && onScreen(this.#feed).state !== "running");
        const isOver = this.#feed.state === "ended" && this.#agent === name;
        const excuse = isOver ? afterTheEnd(this.#run) : outcome?.trouble;
        if (this.#drawn.changes([name, shown, outcome, excuse])) {
            const trouble = excuse ? [make("p", "hint", excuse)] : [];
            setText(byId("inspected"), name);
            setText(byId("inspected-tick"), `tick ${shown.tick}`);
            byId("memory").replaceChildren(...(outcome?.answer ? memorySections(outcome.answer.memory) : trouble));
            byId("body").replaceChildren(...bodySections(name, shown));
        }
    }

    /**
     * @param {string} name
     * @param {Frame} frame
     */
    #ask(name, frame) {
        const feed = this.#feed;
        // Of an agent that has gone, the server says so in place of its memory.
        if (frame.processes?.[0]?.unlisted || this.#run.agents.some((agent) => agent.name === name)) {
            this.#agent = name;
        }
        const isReplay = onScreen(feed) !== feed;
        const hasMovedOn = frame.tick !== feed.frame?.tick || feed.state === "running";
        const isPast = isReplay ? hasMovedOn : feed instanceof Playback;
        const topic = `${isReplay} ${name}`;
        if (this.#agent === name && feed.reachable) {
            this.#inquiry.follow(topic, frame, async () => {
                if (isPast && isReplay && !this.#run.recording) {
                    throw new Refusal("Only a run with --record keeps its agents' earlier memories.", 400);
                }
                return get("agent", { name, tick: isPast ? frame.tick : undefined });
            });
        } else if (this.#agent !== name || this.#inquiry.outcome?.moment.tick !== frame.tick || topic !== this.#topic) {
            this.#inquiry.forget();
        }
        this.#topic = topic;
    }
}
