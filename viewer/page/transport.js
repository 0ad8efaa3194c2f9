/** @import {Feed, Run} from "./types.js" */
import { byId, clock, inputById, setText } from "./dom.js";
import { onScreen, Playback } from "./playback.js";

const SPEEDS = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8];
const UNPACED = 0;

/** A run waits for some agent most of the time. It is worth saying only when the clock has stood this long. */
const STALL_MS = 2000;
/** In a world that a person can play, the same agents awaited for this long have the move, though the clock runs. */
const TURN_MS = 200;

/** @param {number} speed */
function speedOption(speed) {
    return new Option(speed === UNPACED ? "Max" : `${speed}×`, String(speed));
}

/**
 * Says so if a replay's scene is over a second older than its clock, unless the world stood still meanwhile.
 * @param {Playback} replay
 * @param {number} tickRate
 */
function gapNotice({ frame, samples, exactTick }, tickRate) {
    const next = samples?.find(({ tick }) => tick > exactTick);
    return frame && next && exactTick - frame.tick > tickRate && next.entities !== frame.entities
        ? `The page missed ticks ${frame.tick + 1} to ${next.tick - 1}. The scene shows tick ${frame.tick}.`
        : "";
}

/** The clock, its controls, and the state of the run. */
export class Transport {
    #speed = /** @type {HTMLSelectElement} */ (byId("speed"));
    #shownSpeed = NaN;
    #lastMove = { tick: -1, at: 0 };
    #awaited = { names: "", since: 0 };
    /** @type {Feed | undefined} */
    #driven;
    #run;
    #feed;

    /**
     * @param {Run} run
     * @param {Feed} feed
     */
    constructor(run, feed) {
        this.#run = run;
        this.#feed = feed;
        byId("play").addEventListener("click", () => {
            const shown = onScreen(feed);
            return shown.state === "running" ? shown.pause() : shown.resume();
        });
        byId("step").addEventListener("click", () => onScreen(feed).step());
        byId("back").addEventListener("click", () => this.#playback()?.step(-1));
        byId("timeline").addEventListener("input", () => this.#playback()?.seek(inputById("timeline").valueAsNumber));
        this.#speed.addEventListener("change", () => {
            onScreen(feed).setSpeed(Number(this.#speed.value));
            this.#speed.blur();
        });
        if (!(feed instanceof Playback)) {
            byId("replay").hidden = false;
            byId("replay").addEventListener("click", () => (feed.replay ? feed.closeReplay() : feed.rewind()));
            setInterval(() => this.#showState(), STALL_MS / 2);
        }
    }

    update() {
        const feed = onScreen(this.#feed);
        if (feed !== this.#driven) {
            this.#drive(feed);
        }
        const tick = Math.floor(feed.exactTick);
        byId("play").classList.toggle("pause", feed.state === "running");
        byId("play").ariaLabel = feed.state === "running" ? "Pause" : "Play";
        ["play", "step", "speed"].forEach((id) => (inputById(id).disabled = !feed.reachable));
        setText(byId("tick"), String(tick));
        setText(byId("time"), clock(feed.exactTick / this.#run.tick_rate));
        setText(byId("digest"), feed.frame?.digest ?? "");
        if (feed.speed !== this.#shownSpeed) {
            if (![...this.#speed.options].some(({ value }) => Number(value) === feed.speed)) {
                this.#speed.append(speedOption(feed.speed));
            }
            this.#speed.value = String(feed.speed);
            this.#shownSpeed = feed.speed;
        }
        if (feed instanceof Playback) {
            const timeline = inputById("timeline");
            timeline.valueAsNumber = Math.floor(feed.position);
            timeline.style.setProperty("--gauge", String((feed.position - feed.first) / (feed.last - feed.first || 1)));
            setText(byId("length"), `of ${feed.last}`);
        }
        this.#showState();
    }

    #playback() {
        const shown = onScreen(this.#feed);
        return shown instanceof Playback ? shown : undefined;
    }

    /** @param {Feed} feed */
    #drive(feed) {
        const playback = this.#playback();
        this.#driven = feed;
        this.#shownSpeed = NaN;
        this.#speed.replaceChildren(...(playback ? SPEEDS : [...SPEEDS, UNPACED]).map(speedOption));
        Object.assign(byId("timeline"), { min: playback?.first, max: playback?.last, hidden: !playback });
        byId("back").hidden = byId("length").hidden = !playback;
        setText(byId("replay"), feed === this.#feed ? "Replay" : "Back to live");
        document.body.classList.toggle("replaying", feed !== this.#feed);
    }

    #showState() {
        const { state, frame } = this.#feed;
        if (frame && (frame.tick !== this.#lastMove.tick || state !== "running")) {
            this.#lastMove = { tick: frame.tick, at: performance.now() };
        }
        const awaited = String(frame?.waiting_for);
        if (awaited !== this.#awaited.names) {
            this.#awaited = { names: awaited, since: performance.now() };
        }
        const running = this.#run.mode === "live" ? "Live" : "Playing";
        const names = { running, paused: "Paused", ended: "Ended", lost: "Recovering", disconnected: "Disconnected" };
        setText(byId("state"), names[state]);
        document.body.dataset.state = state;
        const notice = this.#notice();
        setText(byId("notice"), notice);
        byId("notice").hidden = notice === "";
    }

    #notice() {
        const { state, frame, trouble } = this.#feed;
        const awaited = frame?.waiting_for ?? [];
        const replay = this.#playback();
        if (replay && replay !== this.#feed) {
            return gapNotice(replay, this.#run.tick_rate);
        }
        if (state === "ended") {
            return `The run ended at tick ${frame?.tick}. This is its final state.`;
        }
        if (state === "disconnected") {
            return `${trouble ? `The server refuses: ${trouble}.` : "The connection dropped."} Trying again…`;
        }
        if (state === "lost") {
            return "The environment does not answer. Waiting for it to come back…";
        }
        const due = frame?.offers ? this.#awaited.since + TURN_MS : this.#lastMove.at + STALL_MS;
        if (awaited.length > 0 && !frame?.offers?.length && performance.now() > due) {
            return `Waiting for ${awaited.slice(0, 3).join(", ")}${awaited.length > 3 ? " and others" : ""}…`;
        }
        if (frame?.unlisted) {
            return `This run is too large to draw whole: ${frame.unlisted} bodies are left out.`;
        }
        return this.#run.complete === false
            ? `This trace was cut short. It is whole up to tick ${this.#run.last_tick}.`
            : "";
    }
}
