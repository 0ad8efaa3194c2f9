/** @import {Grip} from "./levers.js" */
/** @import {Live} from "./live.js" */
/** @import {Selection} from "./selection.js" */
/** @import {Pixel, Stage} from "./stage.js" */
/** @import {Pad} from "./types.js" */
import { control, explain, Refusal } from "./api.js";
import { byId, setText } from "./dom.js";
import { isTaken } from "./input.js";
import { gamepads, positionOf, rightStickOf } from "./levers.js";
import { refusalIn } from "./messages.js";
import { Outbox } from "./outbox.js";
import { PadGuide } from "./pad-guide.js";
import { circle, sketch } from "./sketch.js";

/**
 * @typedef {object} PadState A pad that the run offers, and what has been done with it.
 * @property {Pad} pad
 * @property {Outbox<Record<string, number>>} outbox
 * @property {number} [degrees] Where it points, once mouse or stick has said so.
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
 * Lets people steer what a live run's pads offer. Keyboard and mouse have the selected entity's pad, or else the first.
 * The first gamepad has the first pad, and so on.
 */
export class Steering {
    /** @type {PadState[]} */
    #states = [];
    #offered = "[]";
    /** @type {Set<string>} */
    #keys = new Set();
    #clicking = false;
    #focused = true;
    /** @type {Pixel | undefined} The mouse, while it is over the scene and no right stick has pointed since. */
    #mouse;
    #polling = 0;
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
        return states.find(({ pad }) => pad.entity === this.#selection.name) ?? states.at(0);
    }

    /** Call it after the stage has drawn. */
    draw() {
        const pads = this.#feed.frame?.pads ?? [];
        if (JSON.stringify(pads) !== this.#offered) {
            this.#offered = JSON.stringify(pads);
            this.#states = pads.map((pad) => this.#stateOf(pad));
            clearInterval(this.#polling);
            this.#polling = pads.length > 0 ? setInterval(() => this.#poll(), POLL_MS) : 0;
        }
        this.#steer();
    }

    /**
     * @param {Pad} pad
     * @returns {PadState}
     */
    #stateOf(pad) {
        const rest = () => new Promise((resolve) => setTimeout(resolve, REST_MS));
        const known = this.#states.find((state) => JSON.stringify(state.pad) === JSON.stringify(pad));
        return known ?? { pad, outbox: new Outbox(contentOf(pad), (content) => send(pad, content), rest) };
    }

    /** The listeners capture, so that a pad's keys do not reach the page's own shortcuts. */
    #bindKeys() {
        const press = (/** @type {KeyboardEvent} */ event) => {
            const isOwn = this.#own?.pad.levers.some(({ more, less }) => [...more, ...less].includes(event.code));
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
            if (event.button === 0 && !event.shiftKey && this.#own?.pad.levers.some(({ click }) => click)) {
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
            const grip = own && this.#focused ? { ...hands, gamepad: attached[i] } : LET_GO;
            const positions = state.pad.levers.map((lever) => positionOf(lever, grip));
            if (grip !== LET_GO) {
                this.#point(state, rightStickOf(grip.gamepad), state === own);
            }
            if (this.#feed.reachable) {
                state.outbox.post(contentOf(state.pad, positions, state.degrees), String(positions.map(Math.sign)));
            }
            return positions;
        });
        this.#guide.show(own?.pad, own ? moves[this.#states.indexOf(own)] : [], attached.length > 0);
        byId("canvas").classList.toggle("pointing", own?.pad.pointer !== undefined);
        byId("sights").replaceChildren(...(own ? this.#states.flatMap((state) => this.#sightOf(state)) : []));
    }

    /**
     * @param {PadState} state
     * @param {Pixel | undefined} stick
     * @param {boolean} hasMouse
     */
    #point(state, stick, hasMouse) {
        const stage = this.#stage;
        const from = state.pad.pointer === undefined ? undefined : stage.bodies.get(state.pad.entity)?.position;
        const at = from && stage.project(from);
        if (stick && hasMouse) {
            this.#mouse = undefined;
        }
        const pixel = stick && at ? { x: at.x + stick.x, y: at.y + stick.y } : hasMouse && this.#mouse;
        const point = from && pixel && stage.pointAt(pixel, from.y);
        if (point) {
            const [first, second] = stage.axes.toGround(point.sub(from));
            state.degrees = Math.round(2 * THREE.Math.radToDeg(Math.atan2(second, first))) / 2;
        }
    }

    /**
     * A short line from the entity, the way it points.
     * @param {PadState} state
     */
    #sightOf({ pad, degrees }) {
        const body = this.#stage.bodies.get(pad.entity);
        if (!body || degrees === undefined) {
            return [];
        }
        const angle = THREE.Math.degToRad(degrees);
        const way = this.#stage.axes.fromGround(Math.cos(angle), Math.sin(angle)).multiplyScalar(body.look.size[0]);
        const [near, far] = [0.8, 4].map((lengths) => body.position.clone().addScaledVector(way, lengths));
        const project = this.#stage.project.bind(this.#stage);
        return [sketch("sight", [near, far], project), sketch("ghost", circle(far, body.look.size[0] / 5), project)];
    }
}
