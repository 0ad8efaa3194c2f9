/** @import {Color, Vector3} from "three" */
/** @import {Axes} from "./axes.js" */
/** @import {Bodies, Body} from "./bodies.js" */

const RING_SIDES = 24;
/** As a share of the world's span. */
const OUTLINE_WIDTH = 0.0012;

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
    #span;

    /**
     * @param {Axes} axes
     * @param {number} span
     */
    constructor(axes, span) {
        this.#span = span;
        this.#axes = axes;
        this.mesh.frustumCulled = false;
    }

    /**
     * @param {Bodies} bodies
     * @param {string | undefined} selected
     */
    show(bodies, selected) {
        this.#positions = [];
        this.#colours = [];
        for (const body of bodies.byName.values()) {
            this.#mark(body, bodies, body.entity.name === selected);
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
        const { entity, mesh, look } = body;
        const colour = new THREE.Color(body.colour);
        const girth = Math.min(look.size[0], look.size[1]);
        if (entity.outline) {
            const points = entity.outline.map((point) => this.#axes.toView(point));
            this.#ribbon(points, this.#span * OUTLINE_WIDTH, colour);
        }
        if (entity.path) {
            const points = [mesh.position, ...entity.path.map((point) => this.#axes.toView(point))];
            this.#ribbon(points, girth * (selected ? 0.5 : 0.28), colour);
        }
        const linked = entity.link === undefined ? undefined : bodies.byName.get(entity.link);
        if (linked && !bodies.bearerOf(body)) {
            this.#ribbon([mesh.position, linked.mesh.position], girth * 0.1, colour);
        }
        if (selected) {
            const radius = Math.max(look.size[0], look.size[1]);
            const points = Array.from({ length: RING_SIDES + 1 }, (_, i) =>
                new THREE.Vector3()
                    .setFromCylindricalCoords(radius, (2 * Math.PI * i) / RING_SIDES, 0)
                    .add(mesh.position),
            );
            this.#ribbon(points, girth * 0.2, new THREE.Color(0xffffff));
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
