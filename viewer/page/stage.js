/** @import {Box3, Object3D, Vector3, WebGLRenderer} from "three" */
/** @import {TeamColours} from "./colours.js" */
/** @import {Selection} from "./selection.js" */
/** @import {Entity, Feed, Frame, Run} from "./types.js" */
import { Axes } from "./axes.js";
import { Bodies } from "./bodies.js";
import { drawCallout } from "./callout.js";
import { Camera, HOMES } from "./camera.js";
import { byId } from "./dom.js";
import { Marks } from "./marks.js";
import { buildLights, buildScenery, Lamp } from "./scenery.js";
import { Tags } from "./tags.js";

/** @typedef {{x: number, y: number}} Pixel */

const PICK_RADIUS_PX = 26;

/** Gives nothing if this browser has no WebGL. */
export function openRenderer() {
    const canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
    const options = { antialias: true, alpha: true, preserveDrawingBuffer: true };
    const context = /** @type {WebGLRenderingContext | null} */ (canvas.getContext("webgl", options));
    if (!context || typeof THREE === "undefined") {
        return undefined;
    }
    const renderer = new THREE.WebGLRenderer({ canvas, context, ...options });
    // Unless a world has fixtures, only the scenery casts shadows, so they are worked out once.
    Object.assign(renderer.shadowMap, { enabled: true, autoUpdate: false, needsUpdate: true });
    return renderer;
}

/**
 * @param {Object3D} scenery
 * @param {Vector3[]} positions
 */
function boundsOf(scenery, positions) {
    const bounds = new THREE.Box3().setFromObject(scenery);
    positions.forEach((position) => bounds.expandByPoint(position));
    if (bounds.isEmpty()) {
        bounds.expandByPoint(new THREE.Vector3());
    }
    return bounds.min.equals(bounds.max) ? bounds.expandByScalar(5) : bounds;
}

/**
 * Points that span an entity. Only a fixture's size counts.
 * @param {Entity} entity
 * @param {Run} run
 * @param {Axes} axes
 */
function extentOf(entity, run, axes) {
    const at = axes.toView(entity.position);
    const look = entity.look ?? run.scenery.looks[entity.kind];
    if (!entity.fixture || entity.outline || !look?.size) {
        return [at];
    }
    const heading = entity.heading ? axes.toView(entity.heading) : new THREE.Vector3(1, 0, 0);
    const turn = new THREE.Euler(0, Math.atan2(-heading.z, heading.x), 0);
    const half = new THREE.Vector3(look.size[0] / 2, 0, look.size[1] / 2).applyEuler(turn);
    return [at.clone().add(half), at.clone().sub(half)];
}

/** The 3D view. It draws on request, and only if something in it has changed. */
export class Stage {
    axes;
    camera;
    /** The length of the world's diagonal. */
    span;
    /** Whether the camera keeps the selection in the middle. */
    following = false;
    #scene = new THREE.Scene();
    #tags = new Tags();
    #size = { width: 0, height: 0 };
    /** @type {unknown[]} */
    #drawn = [];
    #bounds;
    #bodies;
    #marks;
    #renderer;
    #lamp;
    #run;
    #scenery;
    /** @type {Box3 | undefined} What the fixtures spanned when they were last drawn. */
    #furniture;

    /**
     * @param {WebGLRenderer} renderer
     * @param {Run} run
     * @param {Frame} first
     * @param {TeamColours} colours
     */
    constructor(renderer, run, first, colours) {
        this.#renderer = renderer;
        this.#run = run;
        this.axes = new Axes(run.scenery.up);
        const scenery = buildScenery(run.scenery, this.axes);
        this.#scenery = scenery;
        const bounds = boundsOf(
            scenery,
            first.entities.flatMap((entity) => extentOf(entity, run, this.axes)),
        );
        this.#bounds = bounds;
        this.span = bounds.min.distanceTo(bounds.max);
        const furnished = first.entities.some(({ fixture }) => fixture);
        this.camera = new Camera(bounds, furnished ? HOMES.board : HOMES.landscape);
        renderer.shadowMap.autoUpdate = furnished;
        this.#bodies = new Bodies(run.scenery.looks, this.axes, colours, this.span);
        this.#bodies.castShadows = furnished;
        this.#marks = new Marks(this.axes, this.span);
        this.#lamp = furnished ? new Lamp() : undefined;
        this.#scene.add(scenery, this.#bodies.group, this.#marks.mesh, ...(this.#lamp?.parts ?? buildLights(bounds)));
    }

    get middle() {
        return this.#bounds.getCenter(new THREE.Vector3());
    }

    get bodies() {
        return this.#bodies.byName;
    }

    /** Makes the next draw() start afresh, as it must after the browser has taken the WebGL context away. */
    invalidate() {
        this.#drawn = [];
        this.#renderer.shadowMap.needsUpdate = true;
    }

    /**
     * @param {Feed} feed
     * @param {Selection} selection
     */
    draw(feed, selection) {
        const { frame, around, exactTick } = feed;
        const shown = [frame?.entities, around[2], around[2] && exactTick];
        this.#fit();
        if (!frame || this.#unchanged([...shown, selection.name, selection.message, this.following])) {
            return;
        }
        this.#followFixtures(frame);
        this.#bodies.show(around, exactTick);
        this.#marks.show(this.#bodies, selection.name);
        const followed = this.following && selection.name !== undefined && this.#bodies.byName.get(selection.name);
        if (followed) {
            this.camera.lookAt(followed.mesh.position);
        }
        this.camera.focus();
        this.#renderer.render(this.#scene, this.camera.lens);
        const project = (/** @type {Vector3} */ point) => this.project(point);
        const parties = drawCallout(selection.message, this.#run.agents, this.#bodies.byName, project);
        this.#tags.show(this.#bodies.byName, project, selection.name, parties);
    }

    /**
     * The name of the entity that is drawn nearest to a pixel, if any is near.
     * @param {Pixel} pixel
     */
    pick({ x, y }) {
        let best = { name: /** @type {string | undefined} */ (undefined), distance: PICK_RADIUS_PX };
        for (const [name, body] of this.#bodies.byName) {
            const at = !body.entity.fixture && this.project(body.mesh.position.clone().lerp(body.top, 0.5));
            const distance = at ? Math.hypot(at.x - x, at.y - y) : Infinity;
            best = distance < best.distance ? { name, distance } : best;
        }
        return best.name;
    }

    /**
     * The point at a given height that is drawn at a pixel, if there is one.
     * @param {Pixel} pixel
     * @param {number} height
     */
    pointAt({ x, y }, height) {
        const caster = new THREE.Raycaster();
        const size = this.#size;
        caster.setFromCamera({ x: (2 * x) / size.width - 1, y: 1 - (2 * y) / size.height }, this.camera.lens);
        return caster.ray.intersectPlane(new THREE.Plane(new THREE.Vector3(0, 1, 0), -height), new THREE.Vector3());
    }

    /**
     * Where a level ray leaves the world's bounds.
     * @param {Vector3} from
     * @param {Vector3} direction
     */
    edgeAhead(from, direction) {
        const bounds = this.#bounds.clone().expandByVector(new THREE.Vector3(0, this.span, 0));
        return new THREE.Ray(from, direction).intersectBox(bounds, new THREE.Vector3()) ?? from;
    }

    /** @param {unknown[]} content */
    #unchanged(content) {
        const { position, quaternion } = this.camera.lens;
        const inputs = [...content, this.#size, ...position.toArray(), ...quaternion.toArray()];
        const same = inputs.every((input, i) => input === this.#drawn[i]);
        this.#drawn = inputs;
        return same;
    }

    /**
     * Keeps the fixtures lit and in view when a setting moves them.
     * @param {Frame} frame
     */
    #followFixtures({ entities }) {
        const points = entities.flatMap((entity) => (entity.fixture ? extentOf(entity, this.#run, this.axes) : []));
        const furniture = new THREE.Box3().setFromPoints(points);
        if (this.#lamp && points.length > 0 && !this.#furniture?.equals(furniture)) {
            const places = entities.map(({ position }) => this.axes.toView(position));
            this.#furniture = furniture;
            this.#bounds = boundsOf(this.#scenery, [...points, ...places]);
            this.#lamp.hangOver(this.#bounds);
            this.camera.setBounds(this.#bounds);
        }
    }

    #fit() {
        const { clientWidth: width, clientHeight: height } = byId("stage");
        if (width > 0 && height > 0 && (width !== this.#size.width || height !== this.#size.height)) {
            this.#size = { width, height };
            this.#renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
            this.camera.setAspect(width / height);
        }
    }

    /**
     * @param {Vector3} point
     * @returns {Pixel | undefined} Nothing for a point behind the camera.
     */
    project(point) {
        const { x, y, z } = point.clone().project(this.camera.lens);
        const { width, height } = this.#size;
        return Math.abs(z) <= 1 ? { x: ((1 + x) / 2) * width, y: ((1 - y) / 2) * height } : undefined;
    }
}
