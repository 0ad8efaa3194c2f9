/** @import {TeamColours} from "./colours.js" */
/** @import {WorldEvent} from "./event-search.js" */
/** @import {Feed, Run} from "./types.js" */
import { byId, inputById, make, setText } from "./dom.js";
import { eventsIn, eventsOfTrace, kindsOf, MOST_EVENTS } from "./event-search.js";
import { bindCommands } from "./input.js";
import { Inquiry } from "./inquiry.js";
import { numbersOf } from "./metric-history.js";
import { onScreen, Playback } from "./playback.js";
import { spell } from "./tree.js";
import { Watch } from "./watch.js";

/** Events that would share one of so many places along the timeline share a mark. */
const MARK_PLACES = 400;
const MOST_KINDS = 128;

/** @param {WorldEvent} event */
function describe({ side, from, to }) {
    return `${side} ${spell(from)} → ${spell(to)}`.trim();
}

/** Ways to a place in a trace or a replay: a field for a tick, and the world's events as marks and as steps. */
export class Events {
    /** @type {Inquiry<undefined, WorldEvent[]>} */
    #inquiry = new Inquiry(() => this.update());
    #kind = /** @type {HTMLSelectElement} */ (byId("event-kind"));
    #drawn = new Watch();
    #feed;
    #colours;

    /**
     * @param {Run} run
     * @param {Feed} feed
     * @param {TeamColours} colours
     */
    constructor(run, feed, colours) {
        this.#feed = feed;
        this.#colours = colours;
        this.#kind.append(...kindsOf(run.scenery).map(([name, path]) => new Option(name, path)));
        this.#kind.addEventListener("change", () => {
            this.#kind.blur();
            this.update();
        });
        const [back, on] = [-1, 1].map((way) => () => this.#visit(this.#neighbour(way)?.tick));
        byId("previous-event").addEventListener("click", back);
        byId("next-event").addEventListener("click", on);
        bindCommands({ b: back, n: on });
        byId("go-to").addEventListener("submit", (event) => {
            event.preventDefault();
            const field = inputById("wanted-tick");
            this.#visit(field.valueAsNumber);
            field.value = "";
            field.blur();
        });
        const observer = new ResizeObserver(() => this.#alignMarks());
        [byId("timeline"), byId("transport")].forEach((element) => observer.observe(element));
    }

    update() {
        const shown = onScreen(this.#feed);
        byId("seek").hidden = byId("event-marks").hidden = !(shown instanceof Playback);
        if (this.#kind.length === 0 && shown instanceof Playback && shown.frame) {
            this.#offerMetrics(shown.frame.metrics);
        }
        byId("events").hidden = this.#kind.length === 0;
        const path = this.#kind.value;
        if (!(shown instanceof Playback) || !path) {
            this.#inquiry.forget();
        } else {
            const { samples, first, last } = shown;
            this.#inquiry.follow(`${first} ${last} ${path}`, undefined, async () =>
                samples ? eventsIn(samples, path) : eventsOfTrace(path, first, last),
            );
        }
        if (shown instanceof Playback) {
            this.#show(shown);
        }
    }

    /**
     * In a world that names no events, the user may take the changes of any metric for them.
     * @param {unknown} metrics
     */
    #offerMetrics(metrics) {
        const options = [...numbersOf(metrics).keys()].slice(0, MOST_KINDS).map((path) => new Option(path, path));
        this.#kind.append(...(options.length > 0 ? [new Option("Changes of…", ""), ...options] : []));
    }

    /** @param {Playback} shown */
    #show(shown) {
        const events = this.#inquiry.outcome?.answer;
        if (this.#drawn.changes([events])) {
            this.#drawMarks(events ?? [], shown);
        }
        inputById("previous-event").disabled = !this.#neighbour(-1);
        inputById("next-event").disabled = !this.#neighbour(1);
        const tick = Math.floor(shown.exactTick);
        const excuse = this.#inquiry.outcome?.trouble ?? (this.#kind.value && "searching…");
        setText(byId("event-note"), events ? this.#note(events, tick) : excuse);
    }

    /**
     * @param {WorldEvent[]} events
     * @param {number} tick
     */
    #note(events, tick) {
        const total = `${events.length}${events.length > MOST_EVENTS ? " or more" : ""}`;
        const passed = events.filter((event) => event.tick <= tick);
        const now = passed.filter((event) => event.tick === tick).map(describe);
        return events.length === 0 ? "none" : [`${passed.length} of ${total}`, ...now].join(" · ");
    }

    /** @param {number} way -1 for the one before, and 1 for the next. */
    #neighbour(way) {
        const shown = onScreen(this.#feed);
        const now = shown instanceof Playback ? shown.position : NaN;
        const beyond = this.#inquiry.outcome?.answer?.filter(({ tick }) => (tick - now) * way > 0);
        return beyond?.at(way > 0 ? 0 : -1);
    }

    /** @param {number | undefined} tick */
    #visit(tick) {
        const shown = onScreen(this.#feed);
        if (shown instanceof Playback && tick !== undefined && Number.isFinite(tick)) {
            shown.pause();
            shown.seek(tick);
        }
    }

    /**
     * @param {WorldEvent[]} events
     * @param {Playback} playback
     */
    #drawMarks(events, { first, last }) {
        const share = (/** @type {WorldEvent} */ { tick }) => (tick - first) / (last - first);
        const sides = [...new Set(events.map(({ side }) => side))].sort();
        const edge = (/** @type {WorldEvent} */ { side }) => (sides.indexOf(side) % 2 ? "below" : "above");
        const apart = new Map(events.map((event) => [edge(event) + Math.round(share(event) * MARK_PLACES), event]));
        const marks = [...apart.values()].map((event) => {
            const mark = make("i", edge(event));
            mark.title = `tick ${event.tick}: ${describe(event)}`;
            mark.style.left = `${100 * share(event)}%`;
            mark.style.setProperty("--colour", this.#colours.of(event.side));
            mark.addEventListener("click", () => this.#visit(event.tick));
            return mark;
        });
        byId("event-marks").replaceChildren(...marks);
    }

    /** An input can have no children, so the marks lie over it. */
    #alignMarks() {
        const { offsetLeft, offsetTop, offsetWidth } = byId("timeline");
        const box = { left: `${offsetLeft}px`, top: `${offsetTop}px`, width: `${offsetWidth}px` };
        Object.assign(byId("event-marks").style, box);
    }
}
