/** @import {Color, Mesh, MeshPhongMaterial, Vector3} from "three" */
/** @import {Axes} from "./axes.js" */
/** @import {TeamColours} from "./colours.js" */
/** @import {Entity, Frame, Look, Point} from "./types.js" */
import { placesAt } from "./motion.js";
import { buildShapes } from "./shapes.js";

/**
 * @typedef {object} Body An entity as it is drawn just now.
 * @property {Entity} entity
 * @property {Look} look
 * @property {string} colour
 * @property {Mesh} mesh
 * @property {Vector3} top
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

/**
 * A black fixture reads as a hole only while it has no shine and no shadow.
 * @param {Color} colour
 */
function isHole({ r, g, b }) {
    return Math.max(r, g, b) < 0.1;
}

/** The entities' shapes. */
export class Bodies {
    group = new THREE.Group();
    /** @type {Map<string, Body>} */
    byName = new Map();
    castShadows = false;
    #shapes = buildShapes();
    #looks;
    #axes;
    #colours;
    #span;

    /**
     * @param {Record<string, Look>} looks
     * @param {Axes} axes
     * @param {TeamColours} colours
     * @param {number} span
     */
    constructor(looks, axes, colours, span) {
        this.#looks = new Map(Object.entries(looks));
        this.#axes = axes;
        this.#colours = colours;
        this.#span = span;
    }

    /**
     * @param {(Frame | undefined)[]} around The frame to show is the second.
     * @param {number} exactTick
     */
    show(around, exactTick) {
        const [, frame, next] = around;
        const placeOf = placesAt(around, exactTick, LONGEST_GLIDE * this.#span);
        const later = new Map(next?.entities.map((entity) => [entity.name, entity]));
        const old = this.byName;
        this.byName = new Map();
        for (const entity of frame?.entities.filter(({ moment }) => !moment) ?? []) {
            const mesh = old.get(entity.name)?.mesh ?? this.#newMesh();
            old.delete(entity.name);
            this.#discard(this.byName.get(entity.name));
            this.byName.set(entity.name, this.#dress(mesh, entity));
            this.#place(mesh, entity, later.get(entity.name), placeOf(entity));
        }
        old.forEach((body) => this.#discard(body));
        this.byName.forEach((body) => (body.top.copy(body.mesh.position).y += rise(body.look)));
        this.byName.forEach((body) => this.#stack(body));
    }

    #newMesh() {
        const mesh = new THREE.Mesh(this.#shapes.get("sphere"), new THREE.MeshPhongMaterial({ shininess: 50 }));
        this.group.add(mesh);
        return mesh;
    }

    /** @param {Body | undefined} body */
    #discard(body) {
        if (body) {
            this.group.remove(body.mesh);
            /** @type {MeshPhongMaterial} */ (body.mesh.material).dispose();
        }
    }

    /**
     * @param {Mesh} mesh
     * @param {Entity} entity
     * @returns {Body}
     */
    #dress(mesh, entity) {
        const side = this.#span / 80;
        /** @type {Look} */
        const plain = { shape: "sphere", size: [side, side, side], labelled: true };
        const look = entity.look ?? this.#looks.get(entity.kind) ?? plain;
        const material = /** @type {MeshPhongMaterial} */ (mesh.material);
        material.color.set(new THREE.Color(look.colour ?? this.#colours.of(entity.team)));
        material.emissive.copy(material.color).multiplyScalar(entity.fixture ? 0 : 0.22);
        const isPost = entity.fixture === true && look.shape === "cylinder" && !isHole(material.color);
        const gloss = isPost || look.shape === "sphere" ? 0.4 : entity.fixture ? 0 : 0.067;
        material.specular.setScalar(gloss);
        mesh.castShadow = this.castShadows && !entity.faded && (isPost || !entity.fixture);
        mesh.receiveShadow = entity.fixture === true && !isPost;
        mesh.name = entity.name;
        mesh.visible = !entity.outline;
        material.transparent = entity.faded === true;
        material.opacity = entity.faded ? 0.35 : 1;
        mesh.geometry = this.#shapes.get(isPost ? "turned" : look.shape) ?? mesh.geometry;
        const [length, width, height] = look.size.map((size) => Math.max(size, this.#span * 1e-5));
        mesh.scale.set(length, height, width);
        return { entity, look, mesh, colour: `#${material.color.getHexString()}`, top: new THREE.Vector3() };
    }

    /**
     * @param {Mesh} mesh
     * @param {Entity} entity
     * @param {Entity | undefined} later
     * @param {Point} place
     */
    #place(mesh, entity, later, place) {
        const at = this.#axes.toView(entity.position);
        const from = later ? at : (mesh.userData.at ?? at);
        const move = (later ? this.#axes.toView(later.position) : at.clone()).sub(from);
        const glides = move.length() < LONGEST_GLIDE * this.#span;
        mesh.userData.at = at;
        mesh.position.copy(this.#axes.toView(place));
        const heading = entity.heading ? this.#axes.toView(entity.heading) : move;
        if ((entity.heading || glides) && (heading.x || heading.z)) {
            mesh.rotation.y = Math.atan2(-heading.z, heading.x);
        }
    }

    /**
     * Lifts a rider onto its bearer, whose top is then the rider's.
     * @param {Body} body
     */
    #stack(body) {
        const bearer = this.bearerOf(body);
        if (bearer) {
            body.mesh.position.copy(bearer.top).y += body.look.size[2] - rise(body.look);
            body.top.copy(body.mesh.position).y += rise(body.look);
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
