/** @import {Box3, Vector3, WebGLRenderer} from "three" */
/** @import {Body} from "./bodies.js" */
/** @import {TeamColours} from "./colours.js" */
/** @import {Overlays} from "./overlays.js" */
/** @import {Selection} from "./selection.js" */
/** @import {Feed, Frame, Run} from "./types.js" */
import { Axes } from "./axes.js";
import { Backdrops, isBackdrop } from "./backdrops.js";
import { Bodies } from "./bodies.js";
import { boundsOf, extentOf } from "./bounds.js";
import { drawCallout } from "./callout.js";
import { Camera, HOMES } from "./camera.js";
import { Discs, isDisc } from "./discs.js";
import { byId } from "./dom.js";
import { FlatCamera } from "./flat-camera.js";
import { Legend } from "./legend.js";
import { Marks } from "./marks.js";
import { buildFlatLights, buildLights, buildScenery, Lamp } from "./scenery.js";
import { Solids } from "./solids.js";
import { Tags } from "./tags.js";
import { Watch } from "./watch.js";

/** @typedef {{x: number, y: number}} Pixel */

const PICK_RADIUS_PX = 26;
/** As a share of the world's span. */
const OUTLINE_WIDTH = { deep: 0.0012, flat: 0.0026 };
/** The score lies over the top of the view. */
const FLAT_ROOM = { plain: 1.08, withScore: 1.36 };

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

/** The view of the world. It draws on request, and only if something in it has changed. */
export class Stage {
    axes;
    camera;
    /** The length of the world's diagonal. */
    span;
    /** Whether the camera keeps the selection in the middle. */
    following = false;
    #scene = new THREE.Scene();
    #discs = new Discs();
    #size = { width: 0, height: 0 };
    #placed = new Watch();
    #drawn = new Watch();
    #backdrops;
    #legend;
    #bounds;
    #bodies;
    #solids;
    #marks;
    #tags;
    #overlays;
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
     * @param {Overlays} overlays
     */
    constructor(renderer, run, first, colours, overlays) {
        const { up, flat, chart, meshes, score } = run.scenery;
        this.#renderer = renderer;
        this.#run = run;
        this.#overlays = overlays;
        overlays.discover(meshes);
        this.axes = new Axes(up);
        this.#scenery = buildScenery(run.scenery, this.axes);
        const bounds = boundsOf(
            this.#scenery,
            first.entities
                .filter(({ overlay, hidden }) => !overlay && !hidden)
                .flatMap((entity) => extentOf(entity, run.scenery, this.axes)),
        );
        this.#bounds = bounds;
        this.span = bounds.min.distanceTo(bounds.max);
        const furnished = !flat && first.entities.some(({ fixture }) => fixture);
        this.camera = flat
            ? new FlatCamera(bounds, score ? FLAT_ROOM.withScore : FLAT_ROOM.plain)
            : new Camera(bounds, furnished ? HOMES.board : HOMES.landscape);
        renderer.shadowMap.autoUpdate = furnished;
        this.#bodies = new Bodies(run.scenery, this.axes, colours, this.span);
        this.#backdrops = new Backdrops(this.axes);
        this.#legend = new Legend(run.scenery, colours);
        this.#solids = new Solids(this.span, furnished);
        this.#marks = new Marks(this.axes, this.span * (flat ? OUTLINE_WIDTH.flat : OUTLINE_WIDTH.deep));
        this.#tags = new Tags(chart);
        this.#lamp = furnished ? new Lamp() : undefined;
        const lights = this.#lamp?.parts ?? (flat ? buildFlatLights() : buildLights(bounds));
        this.#scene.add(this.#scenery, this.#solids.group, this.#discs.mesh, this.#marks.mesh, ...lights);
        this.#scene.add(this.#backdrops.group);
    }

    get middle() {
        return this.#bounds.getCenter(new THREE.Vector3());
    }

    get bodies() {
        return this.#bodies.byName;
    }

    /** Makes the next draw() start afresh, as it must after the browser has taken the WebGL context away. */
    invalidate() {
        this.#drawn = new Watch();
        this.#renderer.shadowMap.needsUpdate = true;
    }

    /**
     * @param {Feed} feed
     * @param {Selection} selection
     * @returns {boolean} Whether the camera is on its way, and needs another draw.
     */
    draw(feed, selection) {
        const { frame, around, exactTick } = feed;
        this.#fit();
        const changed = this.#placed.changes([frame?.entities, around[2], around[2] && exactTick, this.#overlays.on]);
        if (frame && changed) {
            this.#place(frame, around, exactTick);
        }
        const followed = this.following && selection.name !== undefined && this.bodies.get(selection.name);
        const up = followed && followed.entity.up ? this.axes.toView(followed.entity.up) : undefined;
        const restless = followed ? this.camera.follow(followed.position, up) : false;
        this.camera.focus();
        const { matrixWorld, projectionMatrix } = this.camera.lens;
        const view = [selection.name, selection.message, this.#size, ...matrixWorld.elements];
        if (this.#drawn.changes([...view, ...projectionMatrix.elements]) || changed) {
            this.#render(selection);
        }
        return restless;
    }

    /**
     * @param {Frame} frame
     * @param {(Frame | undefined)[]} around
     * @param {number} exactTick
     */
    #place(frame, around, exactTick) {
        const overlays = this.#overlays;
        overlays.discover(frame.entities);
        this.#scenery.children.forEach((part) => (part.visible = overlays.shows(part.userData)));
        this.#followFixtures(frame);
        this.#bodies.show(around, exactTick, (entity) => overlays.shows(entity));
        const isFlat = (/** @type {Body} */ body) => this.#run.scenery.flat && isDisc(body);
        const bodies = [...this.bodies.values()];
        this.#discs.show(bodies.filter(isFlat));
        this.#solids.show(bodies.filter((body) => !isFlat(body)));
        const backdrops = frame.entities.filter((entity) => isBackdrop(entity) && overlays.shows(entity));
        this.#backdrops.show(backdrops);
        this.#legend.show(bodies, backdrops);
        if (this.#run.scenery.legend) {
            this.#takeIn(bodies);
        }
    }

    /**
     * Widens the home view when bodies appear beyond it, as rows of newcomers do.
     * @param {Body[]} bodies
     */
    #takeIn(bodies) {
        const { min, max } = this.#bounds;
        const beyond = bodies.filter(({ position: { x, z } }) => x < min.x || x > max.x || z < min.z || z > max.z);
        if (beyond.length > 0) {
            const points = beyond.flatMap(({ entity }) => extentOf(entity, this.#run.scenery, this.axes));
            this.#bounds = boundsOf(this.#scenery, [min, max, ...points]);
            this.camera.setBounds(this.#bounds);
        }
    }

    /** @param {Selection} selection */
    #render({ name, message }) {
        this.#marks.show(this.#bodies, name);
        this.#renderer.render(this.#scene, this.camera.lens);
        const parties = drawCallout(message, this.#run.agents, this.bodies, (point) => this.project(point));
        this.#tags.show(this.bodies, (body) => this.#pixelAbove(body), name, parties);
    }

    /**
     * Seen from above, a body's top is its middle, so there this gives its upper edge on the screen.
     * @param {Body} body
     */
    #pixelAbove({ top, look }) {
        const at = this.project(top);
        const lift = this.#run.scenery.flat ? (look.size[0] / 2) * this.camera.lens.zoom * this.#size.height : 0;
        return at && { x: at.x, y: at.y - lift };
    }

    /**
     * The name of the entity that is drawn nearest to a pixel, if any is near.
     * @param {Pixel} pixel
     */
    pick({ x, y }) {
        let best = { name: /** @type {string | undefined} */ (undefined), distance: PICK_RADIUS_PX };
        for (const [name, body] of this.#bodies.byName) {
            const { fixture, overlay } = body.entity;
            const at = !fixture && !overlay && this.project(body.position.clone().lerp(body.top, 0.5));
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

    /**
     * Keeps the fixtures lit and in view when a setting moves them.
     * @param {Frame} frame
     */
    #followFixtures({ entities }) {
        const fixtures = entities.filter(({ fixture }) => fixture);
        const points = fixtures.flatMap((entity) => extentOf(entity, this.#run.scenery, this.axes));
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
