// The keyboard.
/** @import {Motion} from "./camera.js" */

/**
 * By place on the keyboard, so that the block around W works in any layout.
 * @type {Record<string, [Motion, number] | undefined>}
 */
const FLIGHT = {
    KeyW: ["forward", 1],
    KeyS: ["forward", -1],
    KeyD: ["right", 1],
    KeyA: ["right", -1],
    KeyQ: ["roll", 1],
    KeyE: ["roll", -1],
    ControlLeft: ["up", 1],
    ControlRight: ["up", 1],
    ShiftLeft: ["up", 1],
    ShiftRight: ["up", 1],
    Space: ["up", -1],
    ArrowLeft: ["yaw", 1],
    ArrowRight: ["yaw", -1],
    ArrowUp: ["pitch", 1],
    ArrowDown: ["pitch", -1],
    Equal: ["zoom", 1],
    Minus: ["zoom", -1],
    NumpadAdd: ["zoom", 1],
    NumpadSubtract: ["zoom", -1],
};

/** What a tap is worth, even if it is over before the next frame. */
const TAP_S = 0.02;

/**
 * Whether the key means something to the control that has the focus.
 * @param {KeyboardEvent} event
 */
export function isTaken({ target, code }) {
    if (!(target instanceof Element)) {
        return false;
    }
    return (
        target.matches("input:not([type=range]), select") ||
        (target.matches("input") && code.startsWith("Arrow")) ||
        (target.matches("button") && ["Space", "Enter", "NumpadEnter"].includes(code))
    );
}

/** @param {Record<string, (() => void) | undefined>} commands By the key's name in lower case. */
export function bindCommands(commands) {
    addEventListener("keydown", (event) => {
        const command = commands[event.key.toLowerCase()];
        if (command && !(isTaken(event) && event.key !== "F1") && !event.ctrlKey && !event.metaKey && !event.altKey) {
            event.preventDefault();
            command();
        }
    });
    // A control that kept the focus after a click would take Space and the arrows from the camera.
    addEventListener("click", ({ detail }) => {
        const focused = document.activeElement;
        if (detail > 0 && focused instanceof HTMLElement && focused.matches("button, input[type=range]")) {
            focused.blur();
        }
    });
}

/**
 * @param {{fly: (motion: Motion, seconds: number) => void}} camera
 * @param {() => void} moved
 */
export function bindFlight(camera, moved) {
    /** @type {Map<string, NonNullable<typeof FLIGHT[string]>>} */
    const held = new Map();
    let animation = 0;
    const fly = (/** @type {number} */ then) => {
        animation = requestAnimationFrame((now) => {
            const seconds = Math.max(0, Math.min(0.1, (now - then) / 1000));
            held.forEach(([motion, sign]) => camera.fly(motion, sign * seconds));
            moved();
            if (held.size > 0) {
                fly(now);
            }
        });
    };
    addEventListener("keydown", (event) => {
        const flight = FLIGHT[event.code];
        const zoomsPage = event.ctrlKey && flight?.[0] === "zoom";
        if (!flight || zoomsPage || isTaken(event) || event.metaKey || event.altKey) {
            return;
        }
        event.preventDefault();
        if (!held.has(event.code)) {
            held.set(event.code, flight);
            camera.fly(flight[0], flight[1] * TAP_S);
            cancelAnimationFrame(animation);
            fly(performance.now());
        }
    });
    addEventListener("keyup", (event) => held.delete(event.code));
    addEventListener("blur", () => held.clear());
}
