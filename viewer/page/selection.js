/** @import {Message} from "./types.js" */

/** What the user is looking at. Every panel reads it, and any may change it. */
export class Selection {
    /** @type {string | undefined} An agent or an entity. */
    name;
    /** @type {Message | undefined} */
    message;
    /** @type {string | undefined} */
    conversation;
    /** @type {number | undefined} The id of the message whose causes are shown. */
    why;
    #changed;

    /** @param {() => void} changed */
    constructor(changed) {
        this.#changed = changed;
    }

    /** @param {{name?: string, message?: Message, conversation?: string, why?: number}} choice */
    set(choice) {
        Object.assign(this, choice);
        this.#changed();
    }

    clear() {
        this.set({ name: undefined, message: undefined, conversation: undefined, why: undefined });
    }
}
