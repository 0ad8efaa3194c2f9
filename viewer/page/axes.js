/** @import {Vector3} from "three" */
/** @import {Point} from "./types.js" */

/** Turns a world's coordinates into the view's, in which y is always up, and back. */
export class Axes {
    #sign;

    /** @param {string} up */
    constructor(up) {
        this.#sign = up === "z" ? 1 : up === "minus-z" ? -1 : 0;
    }

    /** @param {Point} point */
    toView([x, y, z]) {
        return this.#sign ? new THREE.Vector3(x, this.#sign * z, -this.#sign * y) : new THREE.Vector3(x, y, z);
    }

    /**
     * @param {Vector3} point
     * @returns {Point}
     */
    toWorld({ x, y, z }) {
        return this.#sign ? [x, -this.#sign * z, this.#sign * y] : [x, y, z];
    }

    /**
     * The world's two coordinates along the ground.
     * @param {Vector3} point
     */
    toGround(point) {
        const [x, y, z] = this.toWorld(point);
        return [x, this.#sign ? y : z];
    }

    /**
     * @param {number} first
     * @param {number} second
     */
    fromGround(first, second) {
        return this.toView(this.#sign ? [first, second, 0] : [first, 0, second]);
    }
}
