/** @import {Vector3} from "three" */
/** @import {Axes} from "./axes.js" */
/** @import {TeamColours} from "./colours.js" */
/** @import {Entity, Frame, Look, Point, Scenery} from "./types.js" */
import { isBackdrop } from "./backdrops.js";
import { labelColour } from "./colours.js";
import { placesAt } from "./motion.js";

/**
 * @typedef {object} Body An entity as it is drawn just now, in the view's axes.
 * @property {Entity} entity
 * @property {Look} look
 * @property {string} colour As `#rrggbb`.
 * @property {Vector3} position
 * @property {Vector3} top
 * @property {number} turn Of its heading about the vertical, in radians.
 */

/** A longer move within one tick, as a share of the world's span, is a jump, and is not drawn as a glide. */
const LONGEST_GLIDE = 0.04;

/**
 * How far a shape reaches above its position.
 * @param {Look} look
 */
function rise(look) {
    return look.size[2] / (look.shape === "sphere" ? 2 : 1);
}

/** Where each entity is and how it looks. Solids and Discs draw them. */
export class Bodies {
    /** @type {Map<string, Body>} */
    byName = new Map();
    #looks;
    /** @type {Look} */
    #plain;
    #axes;
    #colours;
    #longestGlide;

    /**
     * @param {Scenery} scenery
     * @param {Axes} axes
     * @param {TeamColours} colours
     * @param {number} span
     */
    constructor({ looks, other_look }, axes, colours, span) {
        this.#looks = new Map(Object.entries(looks));
        this.#plain = other_look ?? { shape: "sphere", size: [span / 80, span / 80, span / 80], labelled: true };
        this.#axes = axes;
        this.#colours = colours;
        this.#longestGlide = LONGEST_GLIDE * span;
    }

    /**
     * @param {(Frame | undefined)[]} around The frame to show is the second.
     * @param {number} exactTick
     * @param {(entity: Entity) => boolean} isShown
     */
    show(around, exactTick, isShown) {
        const [, frame, next] = around;
        const placeOf = placesAt(around, exactTick, this.#longestGlide);
        const later = new Map(next?.entities.filter(({ heading }) => !heading).map((entity) => [entity.name, entity]));
        const old = this.byName;
        this.byName = new Map();
        [...new Set(frame?.entities.flatMap(({ label }) => label ?? []))].sort().forEach(labelColour);
        for (const entity of frame?.entities ?? []) {
            if (!entity.moment && !entity.hidden && !isBackdrop(entity) && isShown(entity)) {
                const turn = this.#turnOf(entity, old.get(entity.name), later.get(entity.name));
                this.byName.set(entity.name, this.#newBody(entity, placeOf(entity), turn));
            }
        }
        this.byName.forEach((body) => this.#stack(body));
    }

    /**
     * @param {Entity} entity
     * @param {Point} place
     * @param {number} turn
     * @returns {Body}
     */
    #newBody(entity, place, turn) {
        const look = entity.look ?? this.#looks.get(entity.kind) ?? this.#plain;
        const colour = this.#colours.ofEntity(entity, look);
        const position = this.#axes.toView(place);
        return { entity, look, colour, position, top: position.clone().setY(position.y + rise(look)), turn };
    }

    /**
     * Without a heading it faces the way it moves, and a standstill or a jump does not turn it.
     * @param {Entity} entity
     * @param {Body | undefined} before
     * @param {Entity | undefined} later
     */
    #turnOf(entity, before, later) {
        const [from, to] = later ? [entity, later] : [before?.entity ?? entity, entity];
        const way = entity.heading
            ? this.#axes.toView(entity.heading)
            : this.#axes.toView(to.position).sub(this.#axes.toView(from.position));
        const turns = (way.x || way.z) && (entity.heading || way.length() < this.#longestGlide);
        return turns ? Math.atan2(-way.z, way.x) : (before?.turn ?? 0);
    }

    /**
     * Lifts a rider onto its bearer, whose top is then the rider's.
     * @param {Body} body
     */
    #stack(body) {
        const bearer = this.bearerOf(body);
        if (bearer) {
            body.position.copy(bearer.top).y += body.look.size[2] - rise(body.look);
            body.top.copy(body.position).y += rise(body.look);
            bearer.top.copy(body.top);
        }
    }

    /**
     * The body on top of which this one rides, if any.
     * @param {Body} body
     */
    bearerOf({ entity }) {
        const linked = entity.link === undefined ? undefined : this.byName.get(entity.link);
        return linked?.entity.position.every((value, axis) => value === entity.position[axis]) ? linked : undefined;
    }
}
