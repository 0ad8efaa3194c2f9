/** @import {Live} from "./live.js" */
/** @import {Pixel, Stage} from "./stage.js" */
/** @import {Message, Offer} from "./types.js" */
import { absenceOf } from "./absence.js";
import { control, explain } from "./api.js";
import { button, byId, inputById, setText, toast } from "./dom.js";
import { GESTURES } from "./gestures.js";
import { bindCommands } from "./input.js";
import { refusalIn } from "./messages.js";

const GRIP_PX = 24;
const TURN_DEGREES = 0.5;
const STRENGTH_FACTOR = 1.1;

/** The prompt for what a live run offers a person to do. Mouse, keys and fields all set the same two numbers. */
export class Move {
    /** @type {Offer[]} */
    #offers = [];
    /** @type {Offer | undefined} */
    #chosen;
    #offered = "[]";
    #sending = false;
    /** @type {{to: string, after: number} | undefined} The last move. Its receiver may yet be refused it. */
    #sent;
    #fields = [inputById("move-first"), inputById("move-second")];
    #feed;
    #stage;
    #changed;

    /**
     * @param {Live} feed
     * @param {Stage} stage
     * @param {() => void} changed
     */
    constructor(feed, stage, changed) {
        this.#feed = feed;
        this.#stage = stage;
        this.#changed = changed;
        byId("move").addEventListener("input", changed);
        byId("move").addEventListener("submit", (event) => {
            event.preventDefault();
            this.#send();
        });
        bindCommands({
            j: () => this.#nudge(TURN_DEGREES, 1),
            l: () => this.#nudge(-TURN_DEGREES, 1),
            i: () => this.#nudge(0, STRENGTH_FACTOR),
            k: () => this.#nudge(0, 1 / STRENGTH_FACTOR),
            enter: () => this.#send(),
        });
    }

    /** Call it after the stage has drawn. */
    draw() {
        const feed = this.#feed;
        // The prompt keeps its numbers while a replay or a dropped connection hides it.
        const offers = feed.frame?.offers ?? [];
        if (this.#isOpen() && JSON.stringify(offers) !== this.#offered) {
            this.#offered = JSON.stringify(offers);
            this.#offers = offers.filter(({ entity }) => this.#stage.bodies.has(entity));
            this.#choose(this.#offers.find(({ gesture }) => gesture === "aim") ?? this.#offers[0]);
        }
        byId("move").hidden = !this.#body();
        const { to, after = Infinity } = this.#sent ?? {};
        this.#report(feed.messages.filter(({ id, receiver }) => id > after && receiver === to));
        const hindrance = (this.#chosen && absenceOf(feed.frame, this.#chosen.to)) ?? "";
        setText(byId("move-hindrance"), hindrance);
        inputById("move-send").disabled = hindrance !== "";
        const [offer, body, numbers] = [this.#chosen, this.#body(), this.#numbers()];
        const drawable = offer && body && numbers.every(Number.isFinite);
        byId("guides").replaceChildren(
            ...(drawable ? GESTURES[offer.gesture].draw(this.#stage, offer, body, numbers) : []),
        );
    }

    /**
     * Takes a drag that starts on the offered entity.
     * @param {Pixel} start
     * @returns {{move: (pixel: Pixel) => void, drop: () => void} | undefined}
     */
    grip(start) {
        const [offer, body] = [this.#chosen, this.#body()];
        const at = body && this.#stage.project(body.position);
        if (!offer || !at || Math.hypot(at.x - start.x, at.y - start.y) > GRIP_PX) {
            return undefined;
        }
        return {
            move: (pixel) => {
                const point = this.#stage.pointAt(pixel, body.position.y);
                if (point && offer === this.#chosen) {
                    this.#fill(GESTURES[offer.gesture].numbersAt(this.#stage, offer, body, point));
                }
            },
            drop: () => offer === this.#chosen && offer.gesture === "drag" && this.#send(),
        };
    }

    #isOpen() {
        return this.#feed.reachable && !this.#feed.replay;
    }

    #body() {
        return this.#chosen && this.#isOpen() ? this.#stage.bodies.get(this.#chosen.entity) : undefined;
    }

    #numbers() {
        return this.#fields.map((field) => field.valueAsNumber);
    }

    /** @param {number[]} numbers */
    #fill(numbers) {
        this.#fields.forEach((field, i) => (field.valueAsNumber = numbers[i]));
        this.#changed();
    }

    /**
     * @param {number} degrees
     * @param {number} factor
     */
    #nudge(degrees, factor) {
        if (this.#chosen?.gesture === "aim" && this.#isOpen()) {
            const { min = 0, max = Infinity } = this.#chosen;
            const [direction, strength] = this.#numbers();
            const scaled = THREE.Math.clamp(Number((strength * factor).toPrecision(3)), min, max);
            this.#fill([Number((direction + degrees).toFixed(6)), factor === 1 ? strength : scaled]);
        }
    }

    /** @param {Offer | undefined} offer */
    #choose(offer) {
        this.#chosen = offer;
        const body = this.#body();
        this.#changed();
        if (!offer || !body) {
            return;
        }
        const gesture = GESTURES[offer.gesture];
        const choices = this.#offers.map((each) => {
            const shared = this.#offers.some((other) => other !== each && other.gesture === each.gesture);
            const choice = button("", shared ? each.label : GESTURES[each.gesture].name, () => this.#choose(each));
            return Object.assign(choice, { type: "button", title: each.label, ariaPressed: String(each === offer) });
        });
        byId("move-choices").replaceChildren(...(choices.length > 1 ? choices : []));
        byId("move").style.setProperty("--colour", body.colour);
        setText(byId("move-label"), offer.label);
        setText(byId("move-advice"), gesture.advice(offer.entity));
        setText(byId("move-send"), gesture.verb);
        setText(byId("move-refusal"), "");
        this.#fields.forEach((field, i) => setText(byId(`${field.id}-name`), offer.fields[i].replaceAll("_", " ")));
        this.#fill(gesture.initial(this.#stage, offer, body));
    }

    /** @param {Message[]} messages */
    #report(messages) {
        const refusal = refusalIn(messages);
        if (refusal) {
            this.#sent = undefined;
            setText(byId("move-refusal"), refusal);
        }
        return refusal !== undefined;
    }

    async #send() {
        const offer = this.#chosen;
        if (!offer || !this.#isOpen() || this.#sending || !this.#fields.every((field) => field.reportValidity())) {
            return;
        }
        const { to, performative, subject, fields } = offer;
        const content = Object.fromEntries(this.#numbers().map((number, i) => [fields[i], number]));
        setText(byId("move-refusal"), "");
        this.#sent = { to, after: this.#feed.messages.at(-1)?.id ?? 0 };
        this.#sending = true;
        try {
            const refused = this.#report(await control({ command: "send", to, performative, subject, content }));
            const aim = this.#offers.find(({ gesture }) => gesture === "aim");
            if (!refused && aim && offer.gesture === "drag") {
                this.#choose(aim);
            } else if (!refused && offer.gesture === "aim" && this.#feed.state === "paused") {
                toast("The run is paused. Press U to see the move.");
            }
        } catch (error) {
            setText(byId("move-refusal"), explain(error));
        }
        this.#sending = false;
    }
}
