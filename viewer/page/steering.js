/** @import {Grip} from "./levers.js" */
/** @import {Live} from "./live.js" */
/** @import {Selection} from "./selection.js" */
/** @import {Pixel, Stage} from "./stage.js" */
/** @import {Pad} from "./types.js" */
import { absenceOf } from "./absence.js";
import { control, explain, Refusal } from "./api.js";
import { byId, setText } from "./dom.js";
import { bindCommands, isTaken } from "./input.js";
import { gamepads, positionOf, rightStickOf } from "./levers.js";
import { refusalIn } from "./messages.js";
import { Outbox } from "./outbox.js";
import { layoutOf, PadGuide } from "./pad-guide.js";
import { degreesAsked, sightOf } from "./sight.js";

/**
 * @typedef {object} PadState A pad that the run offers, and what has been done with it.
 * @property {Pad} pad
 * @property {Outbox<Record<string, number>>} outbox
 * @property {number} [degrees] Where mouse or stick has pointed it, unless a lever has turned it since.
 * @property {boolean} [isReady] The pad is awaited, and its person has asked to start.
 */

/** Between two messages of a pad. */
const REST_MS = 30;
/** A gamepad has no events for its sticks and buttons. */
const POLL_MS = 16;
/** @type {Grip} */
const LET_GO = { keys: new Set(), clicking: false };

/**
 * @param {Pad} pad
 * @param {number[]} positions
 * @param {number} [degrees]
 * @returns {Record<string, number>}
 */
function contentOf({ levers, pointer }, positions = [], degrees = undefined) {
    const pointed = pointer === undefined || degrees === undefined ? {} : { [pointer]: degrees };
    return { ...Object.fromEntries(levers.map(({ field }, i) => [field, positions[i] ?? 0])), ...pointed };
}

/**
 * @param {Pad} pad
 * @param {Record<string, number>} content
 * @returns {Promise<boolean>} False if it is worth sending again.
 */
async function send({ to, performative, subject }, content) {
    try {
        const replies = await control({ command: "send", to, performative, subject, content }, true);
        setText(byId("pad-refusal"), refusalIn(replies) ?? "");
        return true;
    } catch (error) {
        setText(byId("pad-refusal"), explain(error));
        return error instanceof Refusal && error.isBadInput;
    }
}

/**
 * Lets people steer what a live run's pads offer. Keyboard and mouse have the selected entity's pad, or else the first
 * that is not out. The first gamepad has the first pad, and so on.
 */
export class Steering {
    /** @type {PadState[]} */
    #states = [];
    #offered = "[]";
    /** @type {Set<string>} */
    #keys = new Set();
    #clicking = false;
    #focused = true;
    /** @type {Pixel | undefined} The mouse, while it is over the scene and no stick or key has pointed since. */
    #mouse;
    #hasGamepad = false;
    #guide = new PadGuide();
    #feed;
    #stage;
    #selection;

    /**
     * @param {Live} feed
     * @param {Stage} stage
     * @param {Selection} selection
     */
    constructor(feed, stage, selection) {
        this.#feed = feed;
        this.#stage = stage;
        this.#selection = selection;
        this.#bindKeys();
        this.#bindMouse();
        bindCommands({ enter: () => this.#start() });
        byId("pad-start").addEventListener("click", () => this.#start());
        setInterval(() => this.#states.length > 0 && this.#poll(), POLL_MS);
        addEventListener("focus", () => (this.#focused = true));
        addEventListener("blur", () => this.#letGo());
        addEventListener("pagehide", () => this.#letGo());
    }

    /** The name of what keyboard and mouse steer. */
    get entity() {
        return this.#own?.pad.entity;
    }

    get #own() {
        const states = this.#feed.reachable && !this.#feed.replay ? this.#states : [];
        const selected = states.find(({ pad }) => pad.entity === this.#selection.name);
        return selected ?? states.find(({ pad }) => pad.out === undefined) ?? states.at(0);
    }

    /** Those that have the keys and the mouse button. A person who is out gets them back for the camera. */
    get #levers() {
        const pad = this.#own?.pad;
        return pad && pad.out === undefined ? pad.levers : [];
    }

    /** Call it after the stage has drawn. */
    draw() {
        const pads = this.#feed.frame?.pads ?? [];
        if (JSON.stringify(pads) !== this.#offered) {
            this.#offered = JSON.stringify(pads);
            this.#states = pads.map((pad) => this.#stateOf(pad));
        }
        this.#steer();
    }

    /**
     * @param {Pad} pad
     * @returns {PadState}
     */
    #stateOf(pad) {
        const rest = () => new Promise((resolve) => setTimeout(resolve, REST_MS));
        const known = this.#states.find((state) => layoutOf(state.pad) === layoutOf(pad));
        const outbox = known?.outbox ?? new Outbox(contentOf(pad), (content) => send(pad, content), rest);
        return { ...known, pad, outbox };
    }

    /** The listeners capture, so that a pad's keys do not reach the page's own shortcuts. */
    #bindKeys() {
        const press = (/** @type {KeyboardEvent} */ event) => {
            const isOwn = this.#levers.some(({ more, less }) => [...more, ...less].includes(event.code));
            const isChord = (event.ctrlKey && event.key !== "Control") || event.metaKey || event.altKey;
            if (isOwn && !isChord && !isTaken(event)) {
                event.preventDefault();
                event.stopImmediatePropagation();
                this.#focused = true;
                this.#keys.add(event.code);
                this.#steer();
            }
        };
        addEventListener("keydown", press, { capture: true });
        addEventListener("keyup", (event) => this.#keys.delete(event.code) && this.#steer());
    }

    /** With Shift, the main button is still the camera's. */
    #bindMouse() {
        const canvas = byId("canvas");
        const track = (/** @type {PointerEvent} */ event) => {
            this.#mouse = { x: event.offsetX, y: event.offsetY };
            this.#clicking &&= (event.buttons & 1) === 1;
            this.#steer();
        };
        const press = (/** @type {PointerEvent} */ event) => {
            if (event.button === 0 && !event.shiftKey && this.#levers.some(({ click }) => click)) {
                event.stopImmediatePropagation();
                canvas.setPointerCapture(event.pointerId);
                this.#clicking = this.#focused = true;
                track(event);
            }
        };
        canvas.addEventListener("pointerdown", press, { capture: true });
        canvas.addEventListener("pointermove", track);
        canvas.addEventListener("pointerleave", () => (this.#mouse = undefined));
        canvas.addEventListener("lostpointercapture", () => {
            this.#clicking = false;
            this.#steer();
        });
    }

    /** It looks once more after the last gamepad is unplugged, to let go of what that held. */
    #poll() {
        const had = this.#hasGamepad;
        this.#hasGamepad = gamepads().length > 0;
        if (had || this.#hasGamepad) {
            this.#steer();
        }
    }

    #letGo() {
        this.#keys.clear();
        this.#clicking = this.#focused = false;
        this.#steer();
    }

    #steer() {
        const own = this.#own;
        const attached = gamepads();
        const moves = this.#states.map((state, i) => {
            const hands = state === own ? { keys: this.#keys, clicking: this.#clicking } : LET_GO;
            const isHeld = own && this.#focused && !this.#hindrance(state);
            return this.#work(state, isHeld ? { ...hands, gamepad: attached[i] } : LET_GO, state === own);
        });
        const positions = own ? moves[this.#states.indexOf(own)] : [];
        this.#guide.show(own?.pad, positions, attached.length > 0, own && this.#hindrance(own));
        byId("canvas").classList.toggle("pointing", own?.pad.pointer !== undefined && !this.#hindrance(own));
        const inPlay = own ? this.#states.filter((state) => !this.#hindrance(state)) : [];
        byId("sights").replaceChildren(
            ...inPlay.flatMap(({ pad, degrees }) => sightOf(this.#stage, pad.entity, degrees ?? pad.direction)),
        );
    }

    /**
     * Why it cannot be steered, if it cannot.
     * @param {PadState} state
     */
    #hindrance({ pad }) {
        return pad.out ?? absenceOf(this.#feed.frame, pad.to);
    }

    /**
     * Sends what a grip does to a pad, and gives the positions of its levers.
     * @param {PadState} state
     * @param {Grip} grip
     * @param {boolean} hasMouse
     */
    #work(state, grip, hasMouse) {
        const { levers, pointer, entity, awaited } = state.pad;
        const positions = levers.map((lever) => positionOf(lever, grip));
        const stick = rightStickOf(grip.gamepad);
        const turns = levers.some((lever, i) => lever.turns && positions[i] !== 0);
        if (hasMouse && (stick || turns)) {
            this.#mouse = undefined;
        }
        if (turns) {
            state.degrees = undefined;
        } else if (pointer !== undefined && grip !== LET_GO) {
            const mouse = hasMouse ? this.#mouse : undefined;
            state.degrees = degreesAsked(this.#stage, entity, stick, mouse) ?? state.degrees;
        }
        // Pointing and clicking are also how one looks about, so they do not start a game.
        const isKeyed = levers.some((lever) => positionOf(lever, { ...grip, clicking: false }) !== 0);
        state.isReady = awaited === true && (state.isReady || isKeyed);
        if (this.#feed.reachable && !this.#hindrance(state) && (!awaited || state.isReady)) {
            state.outbox.post(contentOf(state.pad, positions, state.degrees), String(positions.map(Math.sign)));
        }
        return positions;
    }

    /** Tells a game that waits for the person at the keyboard that they are ready. */
    #start() {
        const own = this.#own;
        if (own?.pad.awaited) {
            own.isReady = true;
            own.outbox.repeat();
            this.#steer();
        }
    }
}
