/** @import {Box3, Vector3} from "three" */
/** @import {Axes} from "./axes.js" */

/** @typedef {"forward" | "right" | "up" | "yaw" | "pitch" | "roll" | "zoom"} Motion */

/** Where the camera starts. A board is seen squarely and from higher up, with room around it for aiming. */
export const HOMES = {
    landscape: { yaw: 0.24, pitch: -0.78, room: 1 },
    board: { yaw: 0, pitch: -1.02, room: 1.05 },
};
const CLOSE_PITCH = -1.3;
const CLOSE_REACH = 0.3;
const TURN_PER_S = 1.1;
const ORBIT_PER_PIXEL = 0.005;

/** A camera that flies freely, and orbits the point `#reach` ahead of it. */
export class Camera {
    lens = new THREE.PerspectiveCamera(36);
    /** Until the user moves it, it keeps the whole world in view. */
    #atHome = true;
    #reach = 1;
    #span;
    #bounds;
    #home;

    /**
     * @param {Box3} bounds
     * @param {{yaw: number, pitch: number, room: number}} home
     */
    constructor(bounds, home) {
        this.#home = home;
        this.#bounds = bounds;
        this.#span = bounds.getSize(new THREE.Vector3()).length();
        this.lens.rotation.order = "YXZ";
    }

    /** @param {number} aspect */
    setAspect(aspect) {
        this.lens.aspect = aspect;
        if (this.#atHome) {
            this.reset();
        }
    }

    /** @param {Box3} bounds */
    setBounds(bounds) {
        this.#bounds = bounds;
        this.#span = bounds.getSize(new THREE.Vector3()).length();
        this.setAspect(this.lens.aspect);
    }

    /** Readies the lens for drawing. The nearer it is to things, the finer its depths must be. */
    focus() {
        const away = this.lens.position.distanceTo(this.#bounds.getCenter(new THREE.Vector3()));
        this.lens.near = Math.max(this.#span / 2000, this.#bounds.distanceToPoint(this.lens.position) / 8);
        this.lens.far = away + 4 * this.#span;
        this.lens.updateProjectionMatrix();
        this.lens.updateMatrixWorld();
    }

    reset() {
        this.resetOrientation();
        const centre = this.#bounds.getCenter(new THREE.Vector3());
        const slope = Math.tan(THREE.Math.degToRad(this.lens.fov / 2));
        const { min, max } = this.#bounds;
        const needs = Array.from({ length: 8 }, (_, i) => {
            const corner = new THREE.Vector3((i & 1 ? max : min).x, (i & 2 ? max : min).y, (i & 4 ? max : min).z);
            const { x, y, z } = corner.sub(centre).applyQuaternion(this.lens.quaternion.clone().inverse());
            return z + Math.max(Math.abs(x) / this.lens.aspect, Math.abs(y)) / slope;
        });
        this.#reach = Math.max(...needs) * this.#home.room;
        this.lookAt(centre);
        this.#atHome = true;
    }

    resetOrientation() {
        this.lens.rotation.set(this.#home.pitch, this.#home.yaw, 0);
    }

    /**
     * Moves, without turning, until the point is in the middle.
     * @param {Vector3} point
     */
    lookAt(point) {
        this.lens.position.copy(point);
        this.lens.translateZ(this.#reach);
        this.#atHome = false;
    }

    /**
     * @param {Vector3} point
     * @returns {boolean} Whether it has further to move, which it never has.
     */
    follow(point) {
        this.lookAt(point);
        return false;
    }

    /**
     * @param {Motion} motion
     * @param {number} seconds Negative for the opposite way.
     */
    fly(motion, seconds) {
        const distance = seconds * Math.max(this.#reach, this.#span / 20) * 0.5;
        const angle = seconds * TURN_PER_S;
        const moves = {
            forward: () => this.lens.translateZ(-distance),
            right: () => this.lens.translateX(distance),
            up: () => this.lens.translateY(distance),
            yaw: () => this.#turn(angle, 0),
            pitch: () => this.#turn(0, angle),
            roll: () => (this.lens.rotation.z += angle),
            zoom: () => this.zoom(Math.exp(-seconds)),
        };
        moves[motion]();
        this.#atHome = false;
    }

    /**
     * @param {number} right In pixels.
     * @param {number} down
     */
    orbit(right, down) {
        const pivot = this.lens.getWorldDirection(new THREE.Vector3()).setLength(this.#reach).add(this.lens.position);
        this.#turn(-right * ORBIT_PER_PIXEL, -down * ORBIT_PER_PIXEL);
        this.lookAt(pivot);
    }

    /**
     * @param {number} right As a share of the view's height.
     * @param {number} down
     */
    pan(right, down) {
        const height = 2 * this.#reach * Math.tan(THREE.Math.degToRad(this.lens.fov / 2));
        this.lens.translateX(-right * height).translateY(down * height);
        this.#atHome = false;
    }

    /** @param {number} factor Below 1 to come nearer. */
    zoom(factor) {
        const reach = THREE.Math.clamp(this.#reach * factor, this.#span / 200, this.#span * 8);
        this.lens.translateZ(reach - this.#reach);
        this.#reach = reach;
        this.#atHome = false;
    }

    /**
     * Looks at a point from close by and from well above, so that little is hidden.
     * @param {Vector3} point
     */
    closeIn(point) {
        this.lens.rotation.x = Math.min(this.lens.rotation.x, CLOSE_PITCH);
        this.#reach = Math.min(this.#reach, this.#span * CLOSE_REACH);
        this.lookAt(point);
    }

    /** @param {Axes} axes */
    describe(axes) {
        const position = axes.toWorld(this.lens.position).map((value) => value.toFixed(2));
        const { x, y, z } = this.lens.rotation;
        const [yaw, pitch, roll] = [y, x, z].map((angle) => THREE.Math.radToDeg(angle).toFixed(1));
        return `Camera at [${position.join(", ")}], yaw ${yaw}°, pitch ${pitch}°, roll ${roll}°`;
    }

    /**
     * @param {number} yaw
     * @param {number} pitch
     */
    #turn(yaw, pitch) {
        this.lens.rotation.y += yaw;
        this.lens.rotation.x = THREE.Math.clamp(this.lens.rotation.x + pitch, -Math.PI / 2, Math.PI / 2);
    }
}
