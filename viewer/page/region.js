/** @import {Vector3} from "three" */

/** So that rounding cannot carry a point on the edge outside, it is moved this share of the way to the middle. */
const MARGIN = 0.002;

/**
 * The point itself if it lies within a level, convex area, and otherwise the nearest one that does.
 * @param {Vector3} point
 * @param {Vector3[]} corners Fewer than three set no bounds.
 */
export function keepWithin(point, corners) {
    if (corners.length < 3) {
        return point;
    }
    const level = corners.map((corner) => corner.clone().setY(point.y));
    const edges = level
        .map((corner, i) => new THREE.Line3(corner, level[(i + 1) % level.length]))
        .filter((edge) => edge.distanceSq() > 0);
    const sides = edges.map(({ start, end }) => end.clone().sub(start).cross(point.clone().sub(start)).y);
    if (sides.every((side) => side >= 0) || sides.every((side) => side <= 0)) {
        return point;
    }
    const middle = level.reduce((sum, corner) => sum.add(corner), new THREE.Vector3()).divideScalar(level.length);
    return edges
        .map((edge) => edge.closestPointToPoint(point, true, new THREE.Vector3()))
        .sort((a, b) => a.distanceTo(point) - b.distanceTo(point))[0]
        .lerp(middle, MARGIN);
}
