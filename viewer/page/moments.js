/** @import {Stage} from "./stage.js" */
/** @import {Entity, Feed, Frame, Moment, Point, Run} from "./types.js" */
import { button, byId, make, setChildren } from "./dom.js";
import { onScreen, Playback } from "./playback.js";
import { circle, sketch } from "./sketch.js";

/** @typedef {Entity & {moment: Moment}} Marker */

const MOST_ROWS = 40;
/** How long a moment stays marked in the scene, in the run's time. */
const MARKED_S = 1.2;
/** A slow replay runs at this speed, from this long before its moment until as long after. */
const SLOW = { speed: 0.1, seconds: 0.15 };

/** @type {WeakMap<Entity[], Marker[]>} */
const markersIn = new WeakMap();

/**
 * The moments of some frames, once each and the latest first.
 * @param {(Frame | undefined)[]} frames
 */
function markersOf(frames) {
    const all = frames.flatMap((frame) => {
        const entities = frame?.entities ?? [];
        const markers = markersIn.get(entities) ?? /** @type {Marker[]} */ (entities.filter(({ moment }) => moment));
        markersIn.set(entities, markers);
        return markers;
    });
    const once = new Map(all.map((marker) => [marker.name, marker]));
    return [...once.values()].sort((a, b) => b.moment.tick - a.moment.tick);
}

/**
 * The middle of those that took part. For two equal spheres, that is where they touch.
 * @param {Marker} marker
 */
function middleOf({ position, moment }) {
    const places = Object.values(moment.places);
    const mean = (/** @type {number} */ axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length;
    return places.length > 0 ? /** @type {Point} */ ([0, 1, 2].map(mean)) : position;
}

/** What happened between ticks, such as contacts: a list to jump from, and marks in the scene. */
export class Moments {
    /** @type {Map<string, HTMLElement>} */
    #rows = new Map();
    #tickRate;
    #feed;
    #closeIn;

    /**
     * @param {Run} run
     * @param {Feed} feed
     * @param {(point: Point) => void} closeIn Brings the camera to a moment.
     */
    constructor(run, feed, closeIn) {
        this.#tickRate = run.tick_rate;
        this.#feed = feed;
        this.#closeIn = closeIn;
    }

    update() {
        const shown = onScreen(this.#feed);
        const all = markersOf(shown.frames).filter(({ moment }) => moment.tick >= shown.first);
        const first = Math.max(0, all.filter(({ moment }) => moment.tick > shown.exactTick).length - MOST_ROWS / 2);
        const markers = all.slice(first, first + MOST_ROWS);
        const current = markers.find(({ moment }) => moment.tick <= shown.exactTick);
        this.#rows = new Map(markers.map((marker) => [marker.name, this.#rows.get(marker.name) ?? this.#row(marker)]));
        this.#rows.forEach((row, name) => row.classList.toggle("selected", name === current?.name));
        setChildren(byId("moment-list"), [...this.#rows.values()]);
        byId("moments").hidden &&= markers.length === 0;
    }

    /** @param {Stage} stage */
    draw(stage) {
        const { around, exactTick } = onScreen(this.#feed);
        const age = (/** @type {Marker} */ { moment }) => (exactTick - moment.tick) / this.#tickRate / MARKED_S;
        const markers = markersOf(around.slice(1, 3)).filter((marker) => age(marker) >= 0 && age(marker) < 1);
        const project = stage.project.bind(stage);
        const ghosts = markers.flatMap((marker) =>
            Object.entries(marker.moment.places).map(([name, place]) => {
                const radius = (stage.bodies.get(name)?.look.size[0] ?? 0) / 2;
                const ghost = sketch("ghost", circle(stage.axes.toView(place), radius), project);
                ghost.style.opacity = String(Math.min(20 * age(marker), 0.7 * (1 - age(marker))));
                return ghost;
            }),
        );
        const pins = markers.flatMap((marker, i) => {
            const at = project(stage.axes.toView(middleOf(marker)));
            const pin = make("div", "marker", ...(i === 0 ? [make("span", "", marker.moment.label)] : []));
            Object.assign(pin.style, { left: `${at?.x}px`, top: `${at?.y}px`, opacity: 1 - age(marker) ** 2 });
            return at ? [pin] : [];
        });
        byId("ghosts").replaceChildren(...ghosts);
        byId("markers").replaceChildren(...pins);
    }

    /** @param {Marker} marker */
    #row(marker) {
        const { tick, label } = marker.moment;
        const jump = button("name", label, () => this.#goTo(marker));
        jump.title = `Go to tick ${tick.toFixed(3)}: ${label}`;
        const slow = button("icon play", "", () => {
            const ticks = SLOW.seconds * this.#tickRate;
            this.#goTo(marker).playSpan(tick - ticks, tick + ticks, SLOW.speed);
        });
        slow.title = slow.ariaLabel = `Slow motion: ${label}`;
        return make("li", "moment", jump, make("span", "hint", `${(tick / this.#tickRate).toFixed(3)} s`), slow);
    }

    /** @param {Marker} marker */
    #goTo(marker) {
        const playback = this.#feed instanceof Playback ? this.#feed : this.#feed.rewind();
        playback.pause();
        playback.seek(marker.moment.tick);
        this.#closeIn(middleOf(marker));
        return playback;
    }
}
