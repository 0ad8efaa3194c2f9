// Where entities are between two frames.
/** @import {Entity, Frame, Point} from "./types.js" */

/** @typedef {{tick: number, position: Point}} Waypoint */

/** A move of this many times the longest glide is always a jump, as when a body wraps round a torus twice in a row. */
const SURE_JUMP = 10;

/**
 * @param {Waypoint} from
 * @param {Waypoint} to
 */
function distance({ position: [x, y, z] }, { position }) {
    return Math.hypot(position[0] - x, position[1] - y, position[2] - z);
}

/**
 * @param {Waypoint | undefined} from
 * @param {Waypoint | undefined} to
 */
function speed(from, to) {
    return from && to ? distance(from, to) / (to.tick - from.tick) : 0;
}

/**
 * @param {Waypoint[]} way In the order of time.
 * @param {number} tick
 * @returns {Point}
 */
function along(way, tick) {
    const index = way.findIndex((waypoint) => waypoint.tick > tick);
    if (index <= 0) {
        return way[index === 0 ? 0 : way.length - 1].position;
    }
    const [from, to] = [way[index - 1], way[index]];
    const share = (tick - from.tick) / (to.tick - from.tick);
    return /** @type {Point} */ (from.position.map((value, axis) => value + share * (to.position[axis] - value)));
}

/** @param {Frame | undefined} frame */
function waypointsOf(frame) {
    return new Map(frame?.entities.map(({ name, position, faded }) => [name, { tick: frame.tick, position, faded }]));
}

/**
 * The entities of a frame, moved on to a time before the next. Each passes through the moments that it takes part in.
 * @param {(Frame | undefined)[]} frames Four in a row, of which the second is the one to move on from.
 * @param {number} tick
 * @param {number} longestGlide A longer move is a jump, unless the entity is about as fast just before or after it.
 * @returns {(entity: Entity) => Point}
 */
export function placesAt(frames, tick, longestGlide) {
    const [, frame, next] = frames;
    if (!frame || !next || tick <= frame.tick) {
        return (entity) => entity.position;
    }
    const known = frames.map(waypointsOf);
    const moments = next.entities
        .flatMap((entity) => entity.moment ?? [])
        .filter((moment) => moment.tick > frame.tick)
        .sort((a, b) => a.tick - b.tick);
    return ({ name, position }) => {
        const [before, , end, after] = known.map((waypoints) => waypoints.get(name));
        const start = { tick: frame.tick, position };
        const turns = moments
            .filter(({ places }) => Object.hasOwn(places, name))
            .map((moment) => ({ tick: moment.tick, position: moment.places[name] }));
        const glides =
            end &&
            (distance(turns.at(-1) ?? start, end) < longestGlide ||
                (turns.length > 0 && !end.faded) ||
                (speed(start, end) < SURE_JUMP * longestGlide &&
                    speed(start, end) < 2 * Math.max(speed(before, start), speed(end, after))));
        return along([start, ...turns, ...(glides ? [end] : [])], tick);
    };
}
