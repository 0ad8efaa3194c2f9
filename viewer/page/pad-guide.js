/** @import {Lever, Pad} from "./types.js" */
import { byId, make, setText } from "./dom.js";

const ARROWS = new Map(Object.entries({ ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" }));
/** Of the standard gamepad. */
const AXES = ["left stick ↔", "left stick ↕", "right stick ↔", "right stick ↕"];
const BUTTONS = ["A", "B", "X", "Y", "LB", "RB", "LT", "RT"];

/** @param {string} code */
function keyCap(code) {
    return make("kbd", "", ARROWS.get(code) ?? code.replace(/^(Key|Digit)|(Left|Right)$/g, ""));
}

/**
 * @param {string} label
 * @param {HTMLElement[]} caps
 * @param {string[]} onGamepad
 */
function row(label, caps, onGamepad) {
    return make("li", "", make("span", "caps", ...caps), label, make("small", "", onGamepad.join(", ")));
}

/** @param {Lever} lever */
function leverRow({ label, less, more, click, axis, button }) {
    const caps = [...[...less, ...more].map(keyCap), ...(click ? [make("kbd", "", "Click")] : [])];
    return row(label, caps, [
        ...(axis === undefined ? [] : [AXES[axis] ?? `axis ${axis}`]),
        ...(button === undefined ? [] : [BUTTONS[button] ?? `button ${button}`]),
    ]);
}

/**
 * All of a pad that stays the same while it is played.
 * @param {Pad | undefined} pad
 */
export function layoutOf(pad) {
    return JSON.stringify({ ...pad, direction: undefined, awaited: undefined, out: undefined });
}

/** Tells a person whom they steer and with what, and lights each lever while it is moved. */
export class PadGuide {
    #layout = "";

    /**
     * @param {Pad | undefined} pad
     * @param {number[]} positions Of its levers.
     * @param {boolean} hasGamepad
     * @param {string} hindrance Why it cannot be steered.
     */
    show(pad, positions, hasGamepad, hindrance = "") {
        if (layoutOf(pad) !== this.#layout) {
            this.#layout = layoutOf(pad);
            byId("pad").hidden = !pad;
            setText(byId("pad-entity"), pad?.entity ?? "");
            const pointer = pad?.pointer ? [row("Aim", [make("kbd", "", "Mouse")], ["right stick"])] : [];
            byId("levers").replaceChildren(...(pad?.levers.map(leverRow) ?? []), ...pointer);
        }
        setText(byId("pad-hindrance"), hindrance);
        byId("levers").hidden = hindrance !== "";
        byId("pad-ready").hidden = !pad?.awaited || hindrance !== "";
        byId("pad").classList.toggle("with-gamepad", hasGamepad);
        positions.forEach((position, i) => byId("levers").children[i].classList.toggle("moved", position !== 0));
    }
}
