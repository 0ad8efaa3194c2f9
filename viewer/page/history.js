/** @import {Frame, Message} from "./types.js" */

const KEPT_S = 30;
/** A crowded world keeps fewer seconds. */
const MOST_ENTITIES = 100000;

/** The latest frames of a live run. Polling misses some ticks. A standstill does not count towards their age. */
export class History {
    /** @type {Frame[]} */
    frames = [];
    /** @type {Frame | undefined} The end of a standstill, from which the next move starts. */
    #still;
    /** @type {WeakMap<Frame, number>} For how many ticks the world had been moving by then. */
    #moved = new WeakMap();
    #tickRate;

    /** @param {number} tickRate */
    constructor(tickRate) {
        this.#tickRate = tickRate;
    }

    /** @param {Frame} frame */
    add(frame) {
        const last = this.#still ?? this.frames.at(-1);
        const isStill = frame.entities === last?.entities;
        const movedBy = (/** @type {Frame} */ each) => this.#moved.get(each) ?? 0;
        this.#moved.set(frame, last ? movedBy(last) + (isStill ? 0 : frame.tick - last.tick) : 0);
        if (isStill) {
            this.#still = frame;
            return;
        }
        const oldest = movedBy(frame) - KEPT_S * this.#tickRate;
        const held = this.frames.concat(this.#still ?? []);
        const kept = held.filter((each) => movedBy(each) >= oldest && each.tick < frame.tick);
        this.frames = [...kept, frame].slice(-Math.ceil(MOST_ENTITIES / (frame.entities.length + 1)));
        this.#still = undefined;
    }

    /**
     * What is held now, for a Playback. A tick that was missed repeats the frame before it.
     * @param {Message[]} messages All that the page holds.
     * @returns {import("./playback.js").Reel}
     */
    reel(messages) {
        const frames = this.frames.map((frame) => ({ ...frame, messages: [] }));
        const at = (/** @type {number} */ wanted) => frames.filter(({ tick }) => tick <= wanted).at(-1) ?? frames[0];
        return {
            first: frames[0]?.tick ?? 0,
            last: frames.at(-1)?.tick ?? 0,
            samples: frames,
            messages,
            read: async (from, count) => Array.from({ length: count }, (_, i) => at(from + i)),
        };
    }
}
