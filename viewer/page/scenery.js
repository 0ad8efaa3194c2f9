/** @import {Box3, Vector3} from "three" */
/** @import {Axes} from "./axes.js" */
/** @import {Mesh, Scenery} from "./types.js" */

const DEFAULT_COLOUR = 0x8793a6;

/** The triangles of a box. Bits 0, 1 and 2 of a corner choose its high x, y and z. */
const BOX = [
    0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6,
];

/**
 * @param {Mesh} mesh
 * @param {Vector3[]} points
 */
function solid(mesh, points) {
    const numbers = mesh.triangles.flatMap((index) => points[index].toArray());
    for (let i = 0; i + 1 < mesh.boxes.length; i += 2) {
        const { min, max } = new THREE.Box3().setFromPoints([points[mesh.boxes[i]], points[mesh.boxes[i + 1]]]);
        for (const corner of BOX) {
            numbers.push((corner & 1 ? max : min).x, (corner & 2 ? max : min).y, (corner & 4 ? max : min).z);
        }
    }
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute("position", new THREE.Float32BufferAttribute(numbers, 3));
    geometry.computeVertexNormals();
    const material = new THREE.MeshLambertMaterial({ color: mesh.colour ?? DEFAULT_COLOUR, side: THREE.DoubleSide });
    // Lines that lie on a face must show above it.
    material.setValues({ polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 });
    const object = new THREE.Mesh(geometry, material);
    object.castShadow = object.receiveShadow = true;
    return object;
}

/**
 * @param {Mesh} mesh
 * @param {Vector3[]} points
 * @param {number} opacity
 */
function wires(mesh, points, opacity) {
    return new THREE.LineSegments(
        new THREE.BufferGeometry().setFromPoints(mesh.lines.map((index) => points[index])),
        new THREE.LineBasicMaterial({ color: mesh.colour ?? DEFAULT_COLOUR, transparent: true, opacity }),
    );
}

/**
 * @param {Scenery} scenery
 * @param {Axes} axes
 */
export function buildScenery(scenery, axes) {
    const isSolid = (/** @type {Mesh} */ mesh) => mesh.triangles.length + mesh.boxes.length > 0;
    const lineOpacity = scenery.meshes.some(isSolid) ? 0.25 : 0.8;
    const group = new THREE.Group();
    for (const mesh of scenery.meshes) {
        const points = mesh.points.map((point) => axes.toView(point));
        const parts = [
            ...(isSolid(mesh) ? [solid(mesh, points)] : []),
            ...(mesh.lines.length > 0 ? [wires(mesh, points, mesh.overlay ? 0.8 : lineOpacity)] : []),
        ];
        for (const part of parts) {
            part.userData.overlay = mesh.overlay;
            part.castShadow &&= mesh.overlay === undefined;
            group.add(part);
        }
    }
    return group;
}

/** A dim room, and a lamp whose shadows are fine enough for small bodies. */
export class Lamp {
    #spot = new THREE.SpotLight(0xfff4e0, 0.8, 0, 0.95, 0.8);
    parts = [new THREE.HemisphereLight(0xe4ecff, 0x50505a, 0.62), this.#spot, this.#spot.target];

    constructor() {
        this.#spot.castShadow = true;
        this.#spot.shadow.mapSize.set(2048, 2048);
    }

    /** @param {Box3} bounds */
    hangOver(bounds) {
        const { center, radius } = bounds.getBoundingSphere(new THREE.Sphere());
        const { position, target, shadow } = this.#spot;
        position.set(-0.1, 1.15, -0.1).multiplyScalar(radius).add(center);
        target.position.copy(center);
        Object.assign(shadow.camera, { near: radius / 2, far: 3 * radius }).updateProjectionMatrix();
    }
}

/** Light for a flat world. It casts no shadows, and gives a level face about its own colour. */
export function buildFlatLights() {
    const sun = new THREE.DirectionalLight(0xfff6e8, 0.9);
    sun.position.set(-0.6, 0.75, -0.6);
    return [new THREE.AmbientLight(0xdfe8ff, 0.42), sun];
}

/**
 * A sky, and a sun whose shadows cover `bounds`.
 * @param {Box3} bounds
 */
export function buildLights(bounds) {
    const { center, radius } = bounds.getBoundingSphere(new THREE.Sphere());
    const sun = new THREE.DirectionalLight(0xfff0dc, 0.7);
    sun.position
        .set(-0.9, 1.4, 0.5)
        .setLength(2 * radius)
        .add(center);
    sun.target.position.copy(center);
    sun.castShadow = true;
    sun.shadow.mapSize.set(2048, 2048);
    sun.shadow.bias = -0.008;
    const reach = { left: -radius, right: radius, top: radius, bottom: -radius, near: radius, far: 3 * radius };
    Object.assign(sun.shadow.camera, reach);
    return [new THREE.HemisphereLight(0xcfe0ff, 0x4a4a58, 0.66), sun, sun.target];
}
