/** @import {Piece} from "./metric-history.js" */
/** @import {Frame, Message, Run, State} from "./types.js" */
import { control, explain, get, Refusal } from "./api.js";
import { Columns } from "./columns.js";
import { toast } from "./dom.js";
import { keepEnding, keepPage, keptEnding } from "./ending.js";
import { History } from "./history.js";
import { LiveLevels } from "./levels.js";
import { Playback } from "./playback.js";

const KEPT_MESSAGES = 5000;
const POLL_MS = { running: 33, paused: 80, lost: 200, disconnected: 1000 };
/** The run describes itself at its own cost, so a crowded one is asked less often. */
const MS_PER_ENTITY = { least: 0.005, most: 0.02 };
/** @type {(keyof Frame)[]} */
const SHOWN = ["tick", "metrics", "agents_down", "waiting_for", "offers", "dials", "pads"];

/** A run that is going on, kept up to date by polling. */
export class Live {
    /** @type {Frame | undefined} */
    frame;
    /** @type {Message[]} */
    messages = [];
    /** @type {State} */
    state = "paused";
    trouble = "";
    speed = 1;
    missed = 0;
    /** @type {Playback | undefined} The last seconds, while the user looks at them again. The run goes on meanwhile. */
    replay;
    levels;
    /** @type {Piece | undefined} Of the metrics. It comes with the end, after which nobody answers. */
    finalHistory;
    #routine = false;
    #lastId = 0;
    #columns = new Columns();
    #restText = "";
    #changed;
    #commands = Promise.resolve();
    #history;
    #run;

    /**
     * @param {Run} run
     * @param {() => void} changed
     */
    constructor(run, changed) {
        this.#run = run;
        this.#history = new History(run.tick_rate);
        this.levels = new LiveLevels(run);
        this.#changed = changed;
    }

    get reachable() {
        return this.state === "running" || this.state === "paused";
    }

    get frames() {
        return this.#history.frames;
    }

    /** The earliest tick that can be replayed. */
    get first() {
        return this.frames[0]?.tick ?? 0;
    }

    /** A live scene does not glide, so it needs no neighbours. */
    get around() {
        return [undefined, this.frame];
    }

    get exactTick() {
        return this.frame?.tick ?? 0;
    }

    async start() {
        const ending = keptEnding();
        if (ending) {
            this.#take(ending.now);
        } else {
            keepPage();
        }
        while (this.state !== "ended") {
            const began = performance.now();
            const query = { after: this.#lastId, routine: this.#routine ? 1 : undefined, known: this.#columns.known };
            await get("now", query).then(
                (now) => this.#take(this.#columns.unpack(now)),
                (error) => this.#drop(error),
            );
            await new Promise((resolve) => setTimeout(resolve, this.#periodMs() - (performance.now() - began)));
        }
    }

    /** A crowd is asked for once a tick, within bounds. */
    #periodMs() {
        const count = this.frame?.entities.length ?? 0;
        const tickMs = this.state !== "running" ? Infinity : this.speed && 1000 / (this.#run.tick_rate * this.speed);
        const usual = this.state === "ended" ? 0 : POLL_MS[this.state];
        return Math.max(usual, count * MS_PER_ENTITY.least, Math.min(tickMs, count * MS_PER_ENTITY.most));
    }

    /** Opens the replay, paused at its end, unless it is open. */
    rewind() {
        if (!this.replay) {
            this.replay = new Playback(this.#run, this.#history.reel(this.messages), this.#changed);
            this.replay.seek(this.replay.last);
        }
        return this.replay;
    }

    closeReplay() {
        this.replay?.pause();
        this.replay = undefined;
        this.#changed();
    }

    pause() {
        this.command({ command: "pause" });
    }

    resume() {
        this.command({ command: "resume" });
    }

    step() {
        this.command({ command: "step", count: 1 });
    }

    /** @param {number} speed 0 for unpaced */
    setSpeed(speed) {
        this.command({ command: "speed", speed });
    }

    /** @param {boolean} routine */
    setRoutine(routine) {
        this.#routine = routine;
    }

    /**
     * Commands reach the run in the order in which they are given.
     * @param {object} command
     */
    command(command) {
        if (this.reachable) {
            this.#commands = this.#commands.then(() => control(command)).catch((error) => toast(explain(error)));
        }
    }

    /**
     * @param {Frame & {state: State, speed: number, messages: Message[], last_id: number, missed: number,
     *     history?: Piece}} now
     */
    #take(now) {
        const before = this.#summary();
        this.#noteAgents(now);
        if (now.entities && this.#keep(now)) {
            this.#changed();
        }
        this.state = now.state;
        this.finalHistory = now.history;
        this.speed = now.speed ?? this.speed;
        this.missed += now.missed ?? 0;
        this.#lastId = now.last_id ?? this.#lastId;
        if (now.messages?.length) {
            this.messages = this.messages.concat(now.messages).slice(-KEPT_MESSAGES);
        }
        if (now.state === "ended") {
            keepEnding(this.#run, { ...this.frame, ...now, messages: this.messages });
        }
        if (this.#summary() !== before) {
            this.#changed();
        }
    }

    /**
     * Between two ticks, a kill or a changed setting can still alter the world. Entities that have not changed stay the
     * same list, which spares drawing and keeping them again.
     * @param {Frame} now
     * @returns {boolean} Whether it differs from the last.
     */
    #keep(now) {
        const restText = JSON.stringify(SHOWN.map((key) => now[key]));
        const { entities, processes } = this.frame ?? {};
        if (now.entities === entities && now.processes === processes && restText === this.#restText) {
            return false;
        }
        this.#restText = restText;
        this.frame = now;
        this.#history.add(this.frame);
        this.levels.add(this.frame);
        return true;
    }

    #summary() {
        return `${this.state} ${this.speed} ${this.missed} ${this.messages.at(-1)?.id}`;
    }

    /**
     * Keeps the run's list, which every panel shares, to the agents that there are now. The processes are the
     * environment and then those agents.
     * @param {Frame} now
     */
    #noteAgents({ processes, tick }) {
        const agents = this.#run.agents;
        const present = processes?.slice(1);
        if (!present || (present.length === agents.length && present.every(({ name }, i) => name === agents[i].name))) {
            return;
        }
        const known = new Map(agents.map((agent) => [agent.name, agent]));
        agents.length = 0;
        present.forEach(({ name, role, team }) => agents.push(known.get(name) ?? { name, role, team, added_at: tick }));
    }

    /** @param {unknown} error */
    #drop(error) {
        this.state = "disconnected";
        this.trouble = error instanceof Refusal ? error.message : "";
        this.#changed();
    }
}
