/** @import {TeamColours} from "./colours.js" */
/** @import {Selection} from "./selection.js" */
/** @import {Feed, Message, Run} from "./types.js" */
import { byId, inputById, make, setChildren, setText } from "./dom.js";
import { Lanes } from "./lanes.js";
import { captionOf, compileFilter, receiversOf, toneOf } from "./messages.js";
import { onScreen, Playback } from "./playback.js";

const MOST_ROWS = 150;

/**
 * @param {string} className
 * @param {number} left In per cent.
 * @param {number} [right]
 */
function mark(className, left, right) {
    const element = make("i", className);
    element.style.left = `${left}%`;
    element.style.width = right === undefined ? "" : `${right - left}%`;
    return element;
}

/** The sequence diagram: one lifeline for each party, and one row for each message, the latest at the bottom. */
export class Diagram {
    /** @type {Map<number, HTMLElement>} */
    #rows = new Map();
    #lanes = new Lanes([], [], true);
    #scope = "all";
    #view = "";
    /** Where the last update left the scroller. A panel that shrinks also moves its end, and that holds nothing. */
    #bottom = 0;
    /** @type {Message[]} */
    #gathered = [];
    #run;
    #feed;
    #selection;
    #colours;

    /**
     * @param {Run} run
     * @param {Feed} feed
     * @param {Selection} selection
     * @param {TeamColours} colours
     */
    constructor(run, feed, selection, colours) {
        this.#run = run;
        this.#feed = feed;
        this.#selection = selection;
        this.#colours = colours;
        byId("filter").addEventListener("input", () => this.update());
        byId("unfollow").addEventListener("click", () => selection.set({ conversation: undefined }));
        byId("latest").addEventListener("click", () => {
            this.#view = "";
            this.update();
        });
        byId("scroller").addEventListener("scroll", () => this.update());
        byId("scroller").addEventListener("pointerleave", () => this.update());
        new ResizeObserver(() => byId("latest").hidden && this.#scrollToEnd()).observe(byId("scroller"));
        const scopes = byId("scopes").querySelectorAll("button");
        for (const choice of scopes) {
            choice.addEventListener("click", () => {
                this.#scope = choice.value;
                scopes.forEach((other) => (other.ariaPressed = String(other === choice)));
                feed.setRoutine(this.#scope === "routine");
                this.update();
            });
        }
    }

    update() {
        const { conversation, message } = this.#selection;
        const query = inputById("filter").value;
        const { missed } = this.#feed;
        setText(byId("missed"), missed > 0 ? `${missed.toLocaleString("en")} missed` : "");
        byId("following").hidden = conversation === undefined;
        setText(byId("followed"), conversation ?? "");

        // After a jump in time, the rows are let go until its tick has arrived.
        const shown = onScreen(this.#feed);
        const playback = shown instanceof Playback ? shown : undefined;
        const view = JSON.stringify([conversation, query, this.#scope, playback?.jumps]);
        const held = view === this.#view && this.#isHeld();
        this.#view = held || !playback || playback.exactTick === playback.position ? view : "";
        byId("latest").hidden = !held;
        if (!held) {
            const now = playback ? Math.floor(playback.exactTick) : Infinity;
            this.#show(this.#choose(query, now), conversation !== undefined);
            setText(byId("latest"), `Held at tick ${Math.floor(shown.exactTick)} · jump to the latest`);
        }
        this.#rows.forEach((row, id) => row.classList.toggle("selected", id === message?.id));
    }

    /** Rows keep still for someone who has scrolled back, or who points at them while they would move. */
    #isHeld() {
        const scroller = byId("scroller");
        const moving = onScreen(this.#feed).state === "running" && this.#selection.conversation === undefined;
        const back = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight > 8;
        return (moving && scroller.matches(":hover")) || (back && scroller.scrollTop < this.#bottom - 8);
    }

    /**
     * @param {string} query
     * @param {number} now No later tick's messages are shown.
     */
    #choose(query, now) {
        const { conversation } = this.#selection;
        const { messages } = onScreen(this.#feed);
        if (conversation !== undefined) {
            return this.#gather(conversation).filter(({ tick }) => tick <= now);
        }
        const passes = compileFilter(query, this.#run.agents);
        const routine = this.#scope === "routine" ? [] : this.#run.routine;
        const isPrivate = (/** @type {Message} */ { sender, receiver }) => ![sender, receiver].includes("environment");
        return messages
            .filter((message) => message.tick <= now && (this.#scope !== "agents" || isPrivate(message)))
            .filter((message) => (!routine.includes(message.subject) || message.undelivered) && passes(message))
            .slice(-MOST_ROWS);
    }

    /**
     * A conversation that is being followed outlives the feed's window of messages.
     * @param {string} conversation
     */
    #gather(conversation) {
        const all = [...this.#gathered, ...onScreen(this.#feed).messages].filter(
            (message) => message.conversation === conversation,
        );
        const distinct = new Map(all.map((message) => [message.id, message]));
        this.#gathered = [...distinct.values()].sort((a, b) => a.id - b.id).slice(-MOST_ROWS);
        return this.#gathered;
    }

    /**
     * @param {Message[]} messages
     * @param {boolean} tight
     */
    #show(messages, tight) {
        const lanes = new Lanes(this.#run.agents, messages, tight);
        if (lanes.names.join() !== this.#lanes.names.join()) {
            this.#lanes = lanes;
            this.#rows.clear();
            this.#drawLanes();
        }
        this.#rows = new Map(
            messages.map((message) => [message.id, this.#rows.get(message.id) ?? this.#newRow(message)]),
        );
        const rows = [...this.#rows.values()];
        rows.forEach((row, i) => row.classList.toggle("opens-tick", messages[i].tick !== messages[i - 1]?.tick));
        setChildren(byId("rows"), rows);
        byId("no-messages").hidden = rows.length > 0;
        this.#scrollToEnd();
    }

    #scrollToEnd() {
        const scroller = byId("scroller");
        scroller.scrollTop = scroller.scrollHeight;
        this.#bottom = scroller.scrollTop;
    }

    #drawLanes() {
        const teams = new Map(this.#run.agents.map(({ name, team }) => [name, team]));
        const draw = (/** @type {string} */ name, /** @type {Node[]} */ ...children) => {
            const lane = mark("lane", this.#lanes.placeOf(name));
            lane.style.setProperty("--colour", this.#colours.of(teams.get(name)));
            lane.append(...children);
            return lane;
        };
        byId("heads").replaceChildren(...this.#lanes.names.map((name) => draw(name, make("span", "", name))));
        byId("lifelines").replaceChildren(...this.#lanes.names.map((name) => draw(name)));
    }

    /** @param {Message} message */
    #newRow(message) {
        const from = this.#lanes.placeOf(message.sender);
        const ends = new Map(receiversOf(message, this.#run.agents).map((name) => [this.#lanes.placeOf(name), name]));
        const [left, right] = [Math.min(from, ...ends.keys()), Math.max(from, ...ends.keys())];
        const heads = [...ends].map(([at, name]) => {
            const lost = message.undelivered || message.lost?.includes(name);
            return mark(lost ? "cross" : at < from ? "head leftward" : "head", at);
        });
        const text = make("span", "caption", make("b", "", message.performative), ` ${captionOf(message)}`);
        const middle = (left + right) / 2;
        Object.assign(text.style, { left: `${middle}%`, transform: `translateX(-${middle}%)` });
        const track = make("span", "track", mark("shaft", left, right), mark("tail", from), ...heads, text);
        const row = make("button", `row ${toneOf(message)}`, make("span", "when", String(message.tick)), track);
        row.title = `${message.sender} → ${message.receiver}: ${text.textContent}`;
        row.addEventListener("click", () => this.#selection.set({ message }));
        return row;
    }
}
