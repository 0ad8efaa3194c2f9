// How keys, the mouse button and a gamepad move a pad's levers.
/** @import {Lever} from "./types.js" */

/** @typedef {{keys: ReadonlySet<string>, clicking: boolean, gamepad?: Gamepad}} Grip What a person holds just now. */

/** A stick at rest is seldom at 0. */
const DEAD_ZONE = 0.15;
/** A stick that is held still trembles by less than one of these steps. */
const STEPS = 20;
const POINTING_FROM = 0.5;

/** @param {number} tilt */
function steadied(tilt) {
    return (Math.sign(tilt) * Math.round((STEPS * Math.max(0, Math.abs(tilt) - DEAD_ZONE)) / (1 - DEAD_ZONE))) / STEPS;
}

/**
 * From -1 to 1.
 * @param {Lever} lever
 * @param {Grip} grip
 */
export function positionOf(lever, { keys, clicking, gamepad }) {
    const held = (/** @type {string[]} */ codes) => codes.some((code) => keys.has(code));
    const pressed = held(lever.more) || (lever.click && clicking) || gamepad?.buttons[lever.button ?? -1]?.pressed;
    const tilt = steadied(gamepad?.axes[lever.axis ?? -1] ?? 0) * (lever.inverted ? -1 : 1);
    return Math.max(-1, Math.min(1, Number(Boolean(pressed)) - Number(held(lever.less)) + tilt));
}

/**
 * Where the right stick points on the screen, if it is pushed.
 * @param {Gamepad | undefined} gamepad
 */
export function rightStickOf(gamepad) {
    const [x = 0, y = 0] = gamepad?.axes.slice(2, 4) ?? [];
    return Math.hypot(x, y) > POINTING_FROM ? { x, y } : undefined;
}

/** A browser keeps gamepads from a page that is not a secure context, and leaves gaps for those unplugged. */
export function gamepads() {
    return [...(navigator.getGamepads?.() ?? [])].filter((gamepad) => gamepad !== null);
}
