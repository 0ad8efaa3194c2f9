// The keyboard and the mouse.
/** @import {Camera} from "./camera.js" */
/** @import {Move} from "./move.js" */
/** @import {Selection} from "./selection.js" */
/** @import {Stage} from "./stage.js" */
import { byId } from "./dom.js";

/**
 * By place on the keyboard, so that the block around W works in any layout.
 * @type {Record<string, [Parameters<Camera["fly"]>[0], number] | undefined>}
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
};

/** What a tap is worth, even if it is over before the next frame. */
const TAP_S = 0.02;
const CLICK_SLACK_PX = 4;

/**
 * Whether the key means something to the control that has the focus.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, code }) {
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
 * @param {Camera} camera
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
        if (!flight || isTaken(event) || event.metaKey || event.altKey) {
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

/**
 * @param {Stage} stage
 * @param {Selection} selection
 * @param {Move | undefined} move A drag that it takes does not turn the camera.
 * @param {() => void} moved
 */
export function bindMouse(stage, selection, move, moved) {
    const canvas = byId("canvas");
    /** @type {{x: number, y: number, travel: number} | undefined} */
    let drag;
    /** @type {ReturnType<Move["grip"]>} */
    let grip;
    const pixelOf = (/** @type {PointerEvent} */ event) => ({ x: event.offsetX, y: event.offsetY });
    canvas.addEventListener("pointerdown", (event) => {
        drag = { x: event.clientX, y: event.clientY, travel: 0 };
        grip = event.button === 0 ? move?.grip(pixelOf(event)) : undefined;
        canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
        if (!drag) {
            canvas.classList.toggle("gripping", move?.grip(pixelOf(event)) !== undefined);
            return;
        }
        const [right, down] = [event.clientX - drag.x, event.clientY - drag.y];
        drag = { x: event.clientX, y: event.clientY, travel: drag.travel + Math.hypot(right, down) };
        if (grip) {
            if (drag.travel >= CLICK_SLACK_PX) {
                grip.move(pixelOf(event));
            }
        } else if (event.buttons === 1) {
            stage.camera.orbit(right, down);
        } else {
            stage.camera.pan(right / canvas.clientHeight, down / canvas.clientHeight);
        }
        moved();
    });
    canvas.addEventListener("pointerup", (event) => {
        if (drag && drag.travel < CLICK_SLACK_PX && event.button === 0) {
            selection.set({ name: stage.pick(pixelOf(event)) });
        } else if (drag) {
            grip?.drop();
        }
    });
    canvas.addEventListener("lostpointercapture", () => (drag = undefined));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    const zoom = (/** @type {WheelEvent} */ event) => {
        event.preventDefault();
        stage.camera.zoom(Math.exp(event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 0.001 : 0.03)));
        moved();
    };
    canvas.addEventListener("wheel", zoom, { passive: false });
}
