// For each gesture, how its two numbers follow from the mouse and how they are drawn.
/** @import {Vector3} from "three" */
/** @import {Body} from "./bodies.js" */
/** @import {Stage} from "./stage.js" */
/** @import {Offer} from "./types.js" */
import { drawCue } from "./cue.js";
import { keepWithin } from "./region.js";
import { circle, sketch } from "./sketch.js";

/**
 * @typedef {object} Gesture
 * @property {string} name
 * @property {string} verb
 * @property {(entity: string) => string} advice
 * @property {(stage: Stage, offer: Offer, body: Body) => number[]} initial
 * @property {(stage: Stage, offer: Offer, body: Body, point: Vector3) => number[]} numbersAt
 * @property {(stage: Stage, offer: Offer, body: Body, numbers: number[]) => Element[]} draw
 */

/** The drag for the greatest strength, as a share of the world's span. */
const FULL_DRAG = 0.35;

/**
 * @param {number} value
 * @param {number} digits
 */
function rounded(value, digits) {
    return Number(value.toFixed(digits));
}

/**
 * Strength grows with the square of the drag, which leaves room for gentle ones.
 * @param {Offer} offer
 * @param {number} share Of the full drag.
 */
function strengthAt({ min = 0, max = 1 }, share) {
    return THREE.Math.clamp(Number((min + (max - min) * share ** 2).toPrecision(3)), min, max);
}

/** @type {Gesture} */
const aim = {
    name: "Aim",
    verb: "Play",
    advice: (entity) => `Drag from ${entity} the way it should go: the further, the harder.`,
    initial: (stage, offer, body) => {
        const [direction] = aim.numbersAt(stage, offer, body, stage.middle);
        return [Math.round(direction), strengthAt(offer, 0.45)];
    },
    numbersAt: (stage, offer, body, point) => {
        const [first, second] = stage.axes.toGround(point.clone().sub(body.position));
        const share = Math.hypot(first, second) / (FULL_DRAG * stage.span);
        return [rounded(THREE.Math.radToDeg(Math.atan2(second, first)), 2), strengthAt(offer, share)];
    },
    draw: (stage, { min = 0, max = 1 }, body, [degrees, strength]) => {
        const angle = THREE.Math.degToRad(degrees);
        const share = Math.sqrt(THREE.Math.clamp((strength - min) / (max - min) || 0, 0, 1));
        const direction = stage.axes.fromGround(Math.cos(angle), Math.sin(angle));
        return drawCue(stage, body, direction, share, share * FULL_DRAG * stage.span);
    },
};

/** @type {Gesture} */
const drag = {
    name: "Move",
    verb: "Place",
    advice: (entity) => `Drag ${entity} to any place in the marked area.`,
    initial: (stage, _, body) => stage.axes.toGround(body.position).map((value) => rounded(value, 4)),
    numbersAt: (stage, offer, _, point) =>
        stage.axes.toGround(keepWithin(point, cornersOf(stage, offer))).map((value) => rounded(value, 4)),
    draw: (stage, offer, body, [first, second]) => {
        const project = stage.project.bind(stage);
        const ground = body.position.y - (body.look.shape === "sphere" ? body.look.size[2] / 2 : 0);
        const corners = cornersOf(stage, offer).map((corner) => corner.setY(ground));
        const place = stage.axes.fromGround(first, second).setY(body.position.y);
        return [
            sketch("region", [...corners, ...corners.slice(0, 1)], project),
            sketch("ghost held", circle(place, body.look.size[0] * 0.7), project),
        ];
    },
};

/**
 * @param {Stage} stage
 * @param {Offer} offer
 */
function cornersOf(stage, offer) {
    return (offer.region ?? []).map((corner) => stage.axes.toView(corner));
}

export const GESTURES = { aim, drag };
