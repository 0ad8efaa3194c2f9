/** @import {Vector3} from "three" */
/** @import {Pixel} from "./stage.js" */
import { makeSvg } from "./dom.js";

const CIRCLE_SIDES = 48;

/**
 * A level circle.
 * @param {Vector3} centre
 * @param {number} radius
 */
export function circle(centre, radius) {
    return Array.from({ length: CIRCLE_SIDES + 1 }, (_, i) =>
        new THREE.Vector3().setFromCylindricalCoords(radius, (2 * Math.PI * i) / CIRCLE_SIDES, 0).add(centre),
    );
}

/**
 * A line through points of the scene, for an SVG above the canvas. Changing it costs no new picture of the scene.
 * @param {string} className
 * @param {Vector3[]} points
 * @param {(point: Vector3) => Pixel | undefined} project
 */
export function sketch(className, points, project) {
    const pixels = points.flatMap((point) => project(point) ?? []).map(({ x, y }) => `${x.toFixed(2)},${y.toFixed(2)}`);
    return makeSvg("polyline", { class: className, points: pixels.join(" ") });
}
