/** @import {Color, Vector3} from "three" */
/** @import {Axes} from "./axes.js" */
/** @import {Bodies, Body} from "./bodies.js" */
import { circle } from "./sketch.js";

/** Flat marks on the ground: outlines, paths, links and the selection's ring. They are one mesh, rebuilt when drawn. */
export class Marks {
    mesh = new THREE.Mesh(
        new THREE.BufferGeometry(),
        new THREE.MeshBasicMaterial({
            vertexColors: THREE.VertexColors,
            side: THREE.DoubleSide,
            transparent: true,
            opacity: 0.8,
            depthWrite: false,
        }),
    );
    /** @type {number[]} */
    #positions = [];
    /** @type {number[]} */
    #colours = [];
    #axes;
    #outlineWidth;

    /**
     * @param {Axes} axes
     * @param {number} outlineWidth
     */
    constructor(axes, outlineWidth) {
        this.#outlineWidth = outlineWidth;
        this.#axes = axes;
        this.mesh.frustumCulled = false;
        this.mesh.renderOrder = 1;
    }

    /**
     * @param {Bodies} bodies
     * @param {string | undefined} selected
     */
    show(bodies, selected) {
        this.#positions = [];
        this.#colours = [];
        for (const body of bodies.byName.values()) {
            const { name, outline, path, link } = body.entity;
            if (outline || path || link !== undefined || name === selected) {
                this.#mark(body, bodies, name === selected);
            }
        }
        this.mesh.geometry.dispose();
        const geometry = new THREE.BufferGeometry();
        geometry.setAttribute("position", new THREE.Float32BufferAttribute(this.#positions, 3));
        geometry.setAttribute("color", new THREE.Float32BufferAttribute(this.#colours, 3));
        this.mesh.geometry = geometry;
        this.mesh.visible = this.#positions.length > 0;
    }

    /**
     * @param {Body} body
     * @param {Bodies} bodies
     * @param {boolean} selected
     */
    #mark(body, bodies, selected) {
        const { entity, position, look } = body;
        const colour = new THREE.Color(body.colour);
        const girth = Math.min(look.size[0], look.size[1]);
        if (entity.outline) {
            const points = entity.outline.map((point) => this.#axes.toView(point));
            this.#ribbon(points, this.#outlineWidth, colour);
        }
        if (entity.path) {
            const points = [position, ...entity.path.map((point) => this.#axes.toView(point))];
            this.#ribbon(points, girth * (selected ? 0.5 : 0.28), colour);
        }
        const linked = entity.link === undefined ? undefined : bodies.byName.get(entity.link);
        if (linked && !bodies.bearerOf(body)) {
            this.#ribbon([position, linked.position], girth * 0.1, colour);
        }
        if (selected) {
            const ring = circle(position, Math.max(look.size[0], look.size[1]));
            this.#ribbon(ring, girth * 0.2, new THREE.Color(0xffffff));
        }
    }

    /**
     * WebGL draws lines one pixel wide, so a wider one is made of triangles.
     * @param {Vector3[]} points
     * @param {number} width
     * @param {Color} colour
     */
    #ribbon(points, width, colour) {
        for (let i = 1; i < points.length; i++) {
            const [from, to] = [points[i - 1], points[i]];
            const side = new THREE.Vector3(from.z - to.z, 0, to.x - from.x).setLength(width / 2);
            for (const corner of [0, 1, 2, 1, 3, 2]) {
                const end = corner & 2 ? to : from;
                const sign = corner & 1 ? 1 : -1;
                this.#positions.push(end.x + sign * side.x, end.y + width / 3, end.z + sign * side.z);
                this.#colours.push(colour.r, colour.g, colour.b);
            }
        }
    }
}
