/** @import {Feed, Frame, Message, Run, State} from "./types.js" */
import { get, Refusal } from "./api.js";

/** Blocks of ticks to hold, counted from the current one, the most urgent first. */
const WINDOW = [0, 1, -1, -2, -3];
const RETRY_MS = 1000;

/**
 * @typedef {object} Reel A stretch of ticks that can be played.
 * @property {number} first
 * @property {number} last
 * @property {Frame[]} [samples] All its frames, if the page holds them.
 * @property {Message[]} [messages] Those of all its ticks, if they do not come with each.
 * @property {(from: number, count: number, routine: boolean) => Promise<(Frame & {messages: Message[]})[]>} read
 */

/**
 * @param {Run} run
 * @returns {Reel}
 */
export function traceReel(run) {
    return {
        first: run.first_tick ?? 0,
        last: run.last_tick ?? 0,
        read: async (from, count, all) => (await get("ticks", { from, count, routine: all ? 1 : undefined })).ticks,
    };
}

/** A trace or the last seconds of a live run, played from a window of ticks around the current one. */
export class Playback {
    /** @type {Frame | undefined} */
    frame;
    /** @type {Frame | undefined} That of the first tick, which start() reads before any other. */
    opening;
    /** @type {(Frame | undefined)[]} The one before `frame`, itself, and the two after it. */
    around = [];
    /** The time that the scene shows, between `frame` and the next. */
    exactTick = 0;
    /** @type {Frame[]} The whole window. */
    frames = [];
    /** @type {Message[]} Of the whole window, so some lie ahead. */
    messages = [];
    trouble = "";
    speed = 1;
    missed = 0;
    first;
    last;
    /** In ticks. It runs ahead of `frame` while a block is on its way. */
    position;
    /** How often it has been sent to another time, as against playing on. */
    jumps = 0;
    #playing = false;
    #failing = false;
    #loading = false;
    #routine = false;
    #animation = 0;
    /** @type {{end: number, speed: number} | undefined} Where playSpan() stops, and the speed to go back to. */
    #span;
    /** @type {Map<number, (Frame & {messages: Message[]})[]>} */
    #blocks = new Map();
    #blockTicks;
    #reel;
    #tickRate;
    #changed;

    /**
     * @param {Run} run
     * @param {Reel} reel
     * @param {() => void} changed
     */
    constructor(run, reel, changed) {
        this.first = this.position = reel.first;
        this.last = reel.last;
        this.#reel = reel;
        this.#tickRate = run.tick_rate;
        this.#blockTicks = Math.max(4, Math.min(64, Math.floor(4096 / Math.max(1, run.agents.length))));
        this.#changed = changed;
    }

    /** @returns {State} */
    get state() {
        return this.#failing ? "disconnected" : this.#playing ? "running" : "paused";
    }

    get samples() {
        return this.#reel.samples;
    }

    get reachable() {
        return !this.#failing;
    }

    start() {
        this.seek(this.first);
    }

    pause() {
        this.#playing = false;
        cancelAnimationFrame(this.#animation);
        const slow = this.speed < 1;
        this.speed = this.#span?.speed ?? this.speed;
        this.#span = undefined;
        this.#moveTo(slow ? this.position : Math.floor(this.position));
    }

    resume() {
        if (!this.#playing) {
            this.#playing = true;
            if (this.position >= this.last) {
                this.seek(this.first);
            }
            this.#changed();
            this.#play(performance.now());
        }
    }

    /**
     * @param {number} start
     * @param {number} end
     * @param {number} speed For this span only.
     */
    playSpan(start, end, speed) {
        this.pause();
        this.#span = { end, speed: this.speed };
        this.speed = speed;
        this.seek(start);
        this.resume();
    }

    step(ticks = 1) {
        this.pause();
        this.seek((ticks < 0 ? Math.ceil(this.position) : Math.floor(this.position)) + ticks);
    }

    /** @param {number} speed */
    setSpeed(speed) {
        this.speed = speed;
        this.#span = undefined;
        this.#changed();
    }

    /** @param {boolean} routine */
    setRoutine(routine) {
        if (routine !== this.#routine) {
            this.#routine = routine;
            this.#blocks = new Map();
            this.#load();
        }
    }

    /** @param {number} position */
    seek(position) {
        this.jumps++;
        this.#moveTo(position);
    }

    /** @param {number} position */
    #moveTo(position) {
        this.position = Math.max(this.first, Math.min(this.last, position));
        this.#show();
        this.#load();
    }

    /** @param {number} then */
    #play(then) {
        this.#animation = requestAnimationFrame((now) => {
            if (this.#frameAt(Math.floor(this.position))) {
                const seconds = Math.max(0, Math.min(0.25, (now - then) / 1000));
                this.#moveTo(this.position + seconds * this.#tickRate * this.speed);
            }
            if (this.position < Math.min(this.last, this.#span?.end ?? Infinity)) {
                this.#play(now);
            } else {
                this.pause();
            }
        });
    }

    /** @param {number} tick */
    #blockOf(tick) {
        return Math.floor((tick - this.first) / this.#blockTicks);
    }

    /** @param {number} tick */
    #frameAt(tick) {
        return this.#blocks.get(this.#blockOf(tick))?.[(tick - this.first) % this.#blockTicks];
    }

    #show() {
        const frame = this.#frameAt(Math.floor(this.position));
        if (frame) {
            const index = this.frames.indexOf(frame);
            this.frame = frame;
            this.around = [-1, 0, 1, 2].map((offset) => this.frames[index + offset]);
            this.exactTick = this.position;
        }
        this.#changed();
    }

    #window() {
        const current = this.#blockOf(this.position);
        return WINDOW.map((offset) => current + offset).filter((i) => i >= 0 && i <= this.#blockOf(this.last));
    }

    #missing() {
        return this.#window().find((index) => !this.#blocks.has(index));
    }

    /** One request at a time, so that a fast scrub skips what it has passed. */
    async #load() {
        if (this.#loading) {
            return;
        }
        this.#loading = true;
        for (let index = this.#missing(); index !== undefined; index = this.#missing()) {
            await this.#fetch(index).catch((error) => this.#backOff(error));
        }
        this.#loading = false;
    }

    /** @param {number} index */
    async #fetch(index) {
        const blocks = this.#blocks;
        const from = this.first + index * this.#blockTicks;
        const count = Math.min(this.#blockTicks, this.last + 1 - from);
        blocks.set(index, await this.#reel.read(from, count, this.#routine));
        this.opening ??= blocks.get(0)?.[0];
        const kept = this.#window().sort((a, b) => a - b);
        [...blocks.keys()].filter((held) => !kept.includes(held)).forEach((held) => blocks.delete(held));
        const frames = [...new Set(kept.flatMap((held) => blocks.get(held) ?? []))];
        this.frames = frames;
        this.messages = this.#reel.messages ?? frames.flatMap((frame) => frame.messages);
        this.#failing = false;
        this.#show();
    }

    /** @param {unknown} error */
    #backOff(error) {
        this.#failing = true;
        this.trouble = error instanceof Refusal ? error.message : "";
        this.#changed();
        return new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
}

/**
 * What the page shows and the clock's controls drive: the feed itself, or a live run's replay while that is open.
 * @param {Feed} feed
 * @returns {Feed}
 */
export function onScreen(feed) {
    return feed instanceof Playback ? feed : (feed.replay ?? feed);
}
