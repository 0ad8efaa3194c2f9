/** @import {Object3D, Vector3} from "three" */
/** @import {Axes} from "./axes.js" */
/** @import {Entity, Scenery} from "./types.js" */

/**
 * A box around the scenery and some points, which is never empty. Overlays do not count.
 * @param {Object3D} scenery
 * @param {Vector3[]} points
 */
export function boundsOf(scenery, points) {
    const bounds = new THREE.Box3().setFromPoints(points);
    scenery.children.filter((part) => !part.userData.overlay).forEach((part) => bounds.expandByObject(part));
    if (bounds.isEmpty()) {
        bounds.expandByPoint(new THREE.Vector3());
    }
    return bounds.min.equals(bounds.max) ? bounds.expandByScalar(5) : bounds;
}

/**
 * Points that span an entity. Its size counts only if it is a fixture, or the world is flat.
 * @param {Entity} entity
 * @param {Scenery} scenery
 * @param {Axes} axes
 */
export function extentOf(entity, scenery, axes) {
    const at = axes.toView(entity.position);
    if (entity.raster) {
        return [at, at.clone().add(axes.fromGround(...entity.raster.size))];
    }
    if (entity.segments) {
        return entity.segments.map((point) => axes.toView(point));
    }
    const look = entity.look ?? scenery.looks[entity.kind] ?? scenery.other_look;
    if (!(entity.fixture || scenery.flat) || entity.outline || !look?.size) {
        return [at];
    }
    const heading = entity.heading ? axes.toView(entity.heading) : new THREE.Vector3(1, 0, 0);
    const turn = new THREE.Euler(0, Math.atan2(-heading.z, heading.x), 0);
    const half = new THREE.Vector3(look.size[0] / 2, 0, look.size[1] / 2).applyEuler(turn);
    return [at.clone().add(half), at.clone().sub(half)];
}
