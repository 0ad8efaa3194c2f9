/** @import {Box3, Vector3} from "three" */
/** @import {Axes} from "./axes.js" */
/** @import {Motion} from "./camera.js" */

/** The height of the view, as a share of the world's span. */
const HEIGHT = { least: 1 / 500, close: 0.3, most: 8 };
const PAN_PER_S = 0.7;
const TURN_PER_S = 1.4;
const TURN_PER_PIXEL = 0.006;
/** The time constant with which it turns after what it follows, whose ground may change at a stroke. */
const FOLLOW_LAG_MS = 120;
const ALIGNED = 1e-3;

/** @param {number} angle */
function wrapped(angle) {
    return Math.atan2(Math.sin(angle), Math.cos(angle));
}

/** A camera that looks straight down, without perspective. It has the methods of Camera. */
export class FlatCamera {
    lens = new THREE.OrthographicCamera(-0.5, 0.5, 0.5, -0.5);
    /** Until the user moves it, it keeps the whole world in view. */
    #atHome = true;
    #followedAt = 0;
    #bounds;
    #room;

    /**
     * @param {Box3} bounds
     * @param {number} room How much larger than the world the view starts.
     */
    constructor(bounds, room) {
        this.#room = room;
        this.#bounds = bounds;
        this.lens.rotation.set(-Math.PI / 2, 0, 0, "YXZ");
    }

    get #span() {
        return this.#bounds.min.distanceTo(this.#bounds.max);
    }

    /** @param {number} aspect */
    setAspect(aspect) {
        Object.assign(this.lens, { left: -aspect / 2, right: aspect / 2 });
        this.setBounds(this.#bounds);
    }

    /** @param {Box3} bounds */
    setBounds(bounds) {
        this.#bounds = bounds;
        if (this.#atHome) {
            this.reset();
        }
    }

    focus() {
        this.lens.position.y = this.#bounds.max.y + this.#span;
        Object.assign(this.lens, { near: 0, far: 3 * this.#span }).updateProjectionMatrix();
        this.lens.updateMatrixWorld();
    }

    reset() {
        const { x, z } = this.#bounds.getSize(new THREE.Vector3());
        this.resetOrientation();
        this.lookAt(this.#bounds.getCenter(new THREE.Vector3()));
        this.#setHeight(this.#room * Math.max(z, x / (2 * this.lens.right)));
        this.#atHome = true;
    }

    resetOrientation() {
        this.lens.rotation.y = 0;
    }

    /** @param {Vector3} point */
    lookAt({ x, z }) {
        this.lens.position.setX(x).setZ(z);
        this.#atHome = false;
    }

    /**
     * Keeps a point in the middle, and turns a little further towards having `up` point up the screen.
     * @param {Vector3} point
     * @param {Vector3 | undefined} up
     * @returns {boolean} Whether it has further to turn.
     */
    follow(point, up) {
        const now = performance.now();
        const share = 1 - Math.exp(-Math.min(now - this.#followedAt, FOLLOW_LAG_MS) / FOLLOW_LAG_MS);
        const gap = up?.x || up?.z ? wrapped(Math.atan2(-up.x, -up.z) - this.lens.rotation.y) : 0;
        const turning = Math.abs(gap) > ALIGNED;
        this.#followedAt = now;
        this.lookAt(point);
        this.rotate(turning ? gap * share : gap);
        return turning;
    }

    /**
     * @param {Motion} motion
     * @param {number} seconds Negative for the opposite way.
     */
    fly(motion, seconds) {
        const share = seconds * PAN_PER_S;
        const moves = {
            forward: () => this.pan(0, share),
            pitch: () => this.pan(0, share),
            right: () => this.pan(-share, 0),
            yaw: () => this.pan(share, 0),
            roll: () => this.rotate(seconds * TURN_PER_S),
            zoom: () => this.zoom(Math.exp(-seconds)),
            up: undefined,
        };
        moves[motion]?.();
    }

    /** @param {number} right In pixels. */
    orbit(right) {
        this.rotate(right * TURN_PER_PIXEL);
    }

    /** @param {number} angle By which the picture turns clockwise. */
    rotate(angle) {
        this.lens.rotation.y = wrapped(this.lens.rotation.y + angle);
        this.#atHome = false;
    }

    /**
     * @param {number} right As a share of the view's height.
     * @param {number} down
     */
    pan(right, down) {
        this.lens.translateX(-right / this.lens.zoom).translateY(down / this.lens.zoom);
        this.#atHome = false;
    }

    /**
     * @param {number} factor Below 1 to come nearer.
     * @param {number} right The place that keeps still, from the middle and as a share of the view's height.
     * @param {number} down
     */
    zoom(factor, right = 0, down = 0) {
        this.pan(-right, -down);
        this.#setHeight(factor / this.lens.zoom);
        this.pan(right, down);
    }

    /** @param {Vector3} point */
    closeIn(point) {
        this.#setHeight(Math.min(1 / this.lens.zoom, HEIGHT.close * this.#span));
        this.lookAt(point);
    }

    /** @param {Axes} axes */
    describe(axes) {
        const middle = axes.toGround(this.lens.position).map((value) => value.toFixed(2));
        const turn = THREE.Math.radToDeg(this.lens.rotation.y).toFixed(1);
        return `Camera over [${middle.join(", ")}], turned ${turn}°, view ${(1 / this.lens.zoom).toFixed(2)} high`;
    }

    /** @param {number} height */
    #setHeight(height) {
        this.lens.zoom = 1 / THREE.Math.clamp(height, HEIGHT.least * this.#span, HEIGHT.most * this.#span);
    }
}
