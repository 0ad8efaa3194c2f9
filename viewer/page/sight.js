// Where a steered entity points: the direction that mouse or stick asks for, and the line that shows it.
/** @import {Pixel, Stage} from "./stage.js" */
import { circle, sketch } from "./sketch.js";

/**
 * To the nearest half degree, or undefined if the entity or the pixel is off the ground.
 * @param {Stage} stage
 * @param {string} entity
 * @param {Pixel | undefined} stick It comes before the mouse.
 * @param {Pixel | undefined} mouse
 */
export function degreesAsked(stage, entity, stick, mouse) {
    const from = stage.bodies.get(entity)?.position;
    const at = from && stage.project(from);
    const pixel = stick && at ? { x: at.x + stick.x, y: at.y + stick.y } : mouse;
    const point = from && pixel && stage.pointAt(pixel, from.y);
    if (!point) {
        return undefined;
    }
    const [first, second] = stage.axes.toGround(point.sub(from));
    return Math.round(2 * THREE.Math.radToDeg(Math.atan2(second, first))) / 2;
}

/**
 * A short line from the entity, the way it points.
 * @param {Stage} stage
 * @param {string} entity
 * @param {number | undefined} degrees
 */
export function sightOf(stage, entity, degrees) {
    const body = stage.bodies.get(entity);
    if (!body || degrees === undefined) {
        return [];
    }
    const angle = THREE.Math.degToRad(degrees);
    const way = stage.axes.fromGround(Math.cos(angle), Math.sin(angle)).multiplyScalar(body.look.size[0]);
    const [near, far] = [0.8, 4].map((lengths) => body.position.clone().addScaledVector(way, lengths));
    const project = stage.project.bind(stage);
    return [sketch("sight", [near, far], project), sketch("ghost", circle(far, body.look.size[0] / 5), project)];
}
