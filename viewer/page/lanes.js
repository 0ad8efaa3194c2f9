/** @import {Agent, Message} from "./types.js" */
import { receiversOf } from "./messages.js";
import { byName } from "./order.js";

const MOST_LANES = 18;

/** No agent can have this name. */
const OTHERS = "(others)";

/** The lifelines of the diagram, and where each lies across it. */
export class Lanes {
    names;

    /**
     * A small cast has fixed lanes, so that they keep still as messages come. Otherwise, or when `tight`, only those
     * who take part in the latest messages have one.
     * @param {Agent[]} agents
     * @param {Message[]} messages
     * @param {boolean} tight
     */
    constructor(agents, messages, tight) {
        const cast = ["environment"].concat(agents.map(({ name }) => name));
        const present = new Set(tight || cast.length > MOST_LANES ? [] : cast);
        for (let i = messages.length - 1; i >= 0 && present.size <= MOST_LANES; i--) {
            const receivers = receiversOf(messages[i], agents).slice(0, MOST_LANES + 1);
            [messages[i].sender, ...receivers].forEach((name) => present.add(name));
        }
        const kept = new Set([...present].slice(0, MOST_LANES));
        const isFirst = (/** @type {string} */ name) => Number(name === "environment");
        this.names = [...kept].sort((a, b) => isFirst(b) - isFirst(a) || byName(a, b));
        if (present.size > kept.size) {
            this.names.push(OTHERS);
        }
    }

    /**
     * In per cent of the diagram's width.
     * @param {string} name
     */
    placeOf(name) {
        const index = this.names.indexOf(name);
        return (100 * ((index < 0 ? this.names.length - 1 : index) + 0.5)) / this.names.length;
    }
}
