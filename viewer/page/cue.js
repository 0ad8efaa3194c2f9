// The picture of an aim.
/** @import {Vector3} from "three" */
/** @import {Body} from "./bodies.js" */
/** @import {Stage} from "./stage.js" */
import { circle, sketch } from "./sketch.js";

/** The cue's parts: a class, and where each begins and ends along it, in diameters of the body. */
const PARTS = /** @type {const} */ ([
    ["cue-tip", 0, 0.35],
    ["cue-shaft", 0.35, 12],
    ["cue-butt", 12, 19],
]);

/**
 * The first sphere that a body would touch on a straight way, and how far it would have come.
 * @param {Body} body
 * @param {Vector3} direction
 * @param {Iterable<Body>} others
 */
function firstInTheWay(body, direction, others) {
    const ray = new THREE.Ray(body.position, direction);
    return [...others]
        .filter((other) => other !== body && other.look.shape === "sphere" && !other.entity.faded)
        .flatMap((other) => {
            const reach = new THREE.Sphere(other.position, (body.look.size[0] + other.look.size[0]) / 2);
            const at = ray.intersectSphere(reach, new THREE.Vector3());
            return at ? [{ other, at, distance: at.distanceTo(ray.origin) }] : [];
        })
        .sort((a, b) => a.distance - b.distance)[0];
}

/**
 * @param {Stage} stage
 * @param {Body} body
 * @param {Vector3} direction Level, and of length 1.
 * @param {number} share Of the strength that the longest drag gives.
 * @param {number} length Of the drag that gives this strength.
 */
export function drawCue(stage, body, direction, share, length) {
    const draw = (/** @type {string} */ name, /** @type {Vector3[]} */ points) =>
        sketch(name, points, (point) => stage.project(point));
    const diameter = body.look.size[0];
    const side = new THREE.Vector3(-direction.z, 0, direction.x);
    const at = (/** @type {number} */ ahead, aside = 0) =>
        body.position.clone().addScaledVector(direction, ahead).addScaledVector(side, aside);
    const edge = (/** @type {number} */ back, /** @type {number} */ sign) =>
        at(-diameter * (0.9 + 2.5 * Math.min(1, share) + back), sign * diameter * (0.1 + back * 0.009));
    const cue = PARTS.map(([name, from, to]) => draw(name, [edge(from, 1), edge(to, 1), edge(to, -1), edge(from, -1)]));
    const hit = firstInTheWay(body, direction, stage.bodies.values());
    const sight = [draw("sight", [at(diameter), hit?.at ?? stage.edgeAhead(at(0), direction)])];
    if (hit) {
        const centre = hit.other.position;
        const onward = centre.clone().sub(hit.at).setLength(4 * diameter);
        sight.push(draw("ghost", circle(hit.at, diameter / 2)), draw("sight", [centre, onward.add(centre)]));
    }
    const tip = Math.max(length, 2 * diameter);
    const head = [at(tip - diameter, diameter / 2), at(tip), at(tip - diameter, -diameter / 2)];
    return [...sight, ...cue, draw("strength", [at(diameter), at(tip)]), draw("strength", head)];
}
