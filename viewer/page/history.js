/** @import {Frame} from "./types.js" */

const KEPT_S = 30;
/** A crowded world keeps fewer seconds. */
const MOST_ENTITIES = 100000;

/** The latest frames of a live run. Polling misses some ticks. While nothing changes, nothing is forgotten. */
export class History {
    /** @type {Frame[]} */
    frames = [];
    /** @type {Frame | undefined} The end of a standstill, from which the next move starts. */
    #still;
    #tickRate;

    /** @param {number} tickRate */
    constructor(tickRate) {
        this.#tickRate = tickRate;
    }

    /** @param {Frame} frame */
    add(frame) {
        if (frame.entities === this.frames.at(-1)?.entities) {
            this.#still = frame;
            return;
        }
        const oldest = frame.tick - KEPT_S * this.#tickRate;
        const kept = this.frames.concat(this.#still ?? []).filter(({ tick }) => tick >= oldest && tick < frame.tick);
        this.frames = [...kept, frame].slice(-Math.ceil(MOST_ENTITIES / (frame.entities.length + 1)));
        this.#still = undefined;
    }

    /**
     * What is held now, for a Playback. A tick that was missed repeats the frame before it.
     * @returns {import("./playback.js").Reel}
     */
    reel() {
        const frames = this.frames.map((frame) => ({ ...frame, messages: [] }));
        const at = (/** @type {number} */ wanted) => frames.filter(({ tick }) => tick <= wanted).at(-1) ?? frames[0];
        return {
            first: frames[0]?.tick ?? 0,
            last: frames.at(-1)?.tick ?? 0,
            read: async (from, count) => Array.from({ length: count }, (_, i) => at(from + i)),
        };
    }
}
