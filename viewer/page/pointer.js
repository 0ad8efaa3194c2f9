// The mouse, and fingers, on the scene.
/** @import {Move} from "./move.js" */
/** @import {Selection} from "./selection.js" */
/** @import {Pixel, Stage} from "./stage.js" */
import { byId } from "./dom.js";
import { FlatCamera } from "./flat-camera.js";

const CLICK_SLACK_PX = 4;

/** @param {MouseEvent} event */
function pixelOf(event) {
    return { x: event.offsetX, y: event.offsetY };
}

/**
 * @param {Stage} stage
 * @param {number} factor
 * @param {Pixel} pixel It keeps still under a flat camera, unless that follows something.
 */
function zoomAt({ camera, following }, factor, { x, y }) {
    const { clientWidth: width, clientHeight: height } = byId("canvas");
    if (camera instanceof FlatCamera && !following) {
        camera.zoom(factor, (x - width / 2) / height, (y - height / 2) / height);
    } else {
        camera.zoom(factor);
    }
}

/**
 * One of two fingers has moved: their distance zooms, their middle pans, and their angle turns a flat camera.
 * @param {Stage} stage
 * @param {Pixel} other
 * @param {Pixel} from
 * @param {Pixel} to
 */
function pinch(stage, other, from, to) {
    const [before, after] = [from, to].map(({ x, y }) => new THREE.Vector2(x - other.x, y - other.y));
    const { clientHeight } = byId("canvas");
    stage.camera.pan((to.x - from.x) / 2 / clientHeight, (to.y - from.y) / 2 / clientHeight);
    zoomAt(stage, (before.length() || 1) / (after.length() || 1), { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
    if (stage.camera instanceof FlatCamera) {
        stage.camera.rotate(after.angle() - before.angle());
    }
}

/**
 * The main button orbits, and the others pan. Under a flat camera the right button turns, and the others pan.
 * @param {Stage} stage
 * @param {number} buttons
 * @param {number} right
 * @param {number} down
 */
function dragCamera({ camera }, buttons, right, down) {
    const { clientHeight } = byId("canvas");
    if (buttons === (camera instanceof FlatCamera ? 2 : 1)) {
        camera.orbit(right, down);
    } else {
        camera.pan(right / clientHeight, down / clientHeight);
    }
}

/**
 * @param {Stage} stage
 * @param {Selection} selection
 * @param {Move | undefined} move A drag that it takes does not turn the camera.
 * @param {() => void} moved
 */
export function bindPointer(stage, selection, move, moved) {
    const canvas = byId("canvas");
    /** @type {Map<number, Pixel>} Where each pointer that is down was last. */
    const down = new Map();
    let travel = 0;
    /** @type {ReturnType<Move["grip"]>} */
    let grip;
    canvas.addEventListener("pointerdown", (event) => {
        const alone = down.set(event.pointerId, pixelOf(event)).size === 1;
        travel = alone ? 0 : Infinity;
        grip = alone && event.button === 0 ? move?.grip(pixelOf(event)) : undefined;
        canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
        const [from, to] = [down.get(event.pointerId), pixelOf(event)];
        if (!from) {
            canvas.classList.toggle("gripping", move?.grip(to) !== undefined);
            return;
        }
        const other = [...down.values()].find((pixel) => pixel !== from);
        down.set(event.pointerId, to);
        travel += Math.hypot(to.x - from.x, to.y - from.y);
        if (other) {
            pinch(stage, other, from, to);
        } else if (!grip) {
            dragCamera(stage, event.buttons, to.x - from.x, to.y - from.y);
        } else if (travel >= CLICK_SLACK_PX) {
            grip.move(to);
        }
        moved();
    });
    canvas.addEventListener("pointerup", (event) => {
        if (down.has(event.pointerId) && travel < CLICK_SLACK_PX && event.button === 0) {
            selection.set({ name: stage.pick(pixelOf(event)) });
        } else if (down.has(event.pointerId)) {
            grip?.drop();
        }
    });
    canvas.addEventListener("lostpointercapture", (event) => down.delete(event.pointerId));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    const zoom = (/** @type {WheelEvent} */ event) => {
        event.preventDefault();
        const perUnit = event.deltaMode === event.DOM_DELTA_PIXEL ? 0.001 : 0.03;
        zoomAt(stage, Math.exp(event.deltaY * perUnit), pixelOf(event));
        moved();
    };
    canvas.addEventListener("wheel", zoom, { passive: false });
}
