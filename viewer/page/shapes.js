/** @import {BufferGeometry} from "three" */

/** @param {BufferGeometry[]} parts */
function join(...parts) {
    const flat = parts.map((part) => (part.index ? part.toNonIndexed() : part));
    const whole = new THREE.BufferGeometry();
    for (const name of ["position", "normal"]) {
        const numbers = flat.flatMap((part) => Array.from(part.getAttribute(name).array));
        whole.setAttribute(name, new THREE.Float32BufferAttribute(numbers, 3));
    }
    return whole;
}

function figure() {
    const outline = [
        [0, 0],
        [0.46, 0],
        [0.48, 0.06],
        [0.3, 0.2],
        [0.4, 0.5],
        [0.36, 0.6],
        [0.12, 0.68],
        [0, 0.68],
    ];
    return join(
        new THREE.LatheBufferGeometry(
            outline.map(([radius, height]) => new THREE.Vector2(radius, height)),
            14,
        ),
        new THREE.SphereBufferGeometry(0.32, 14, 10).scale(1, 0.53, 1).translate(0, 0.83, 0),
        new THREE.BoxBufferGeometry(0.3, 0.05, 0.4).translate(0.28, 0.86, 0),
    );
}

function flag() {
    return join(
        new THREE.CylinderBufferGeometry(0.05, 0.05, 1, 6).translate(0, 0.5, 0),
        new THREE.CylinderBufferGeometry(0.3, 0.36, 0.04, 16).translate(0, 0.02, 0),
        new THREE.ConeBufferGeometry(0.16, 0.85, 4)
            .scale(1, 1, 0.4)
            .rotateZ(-Math.PI / 2)
            .translate(0.42, 0.83, 0),
    );
}

function ring() {
    return new THREE.TorusBufferGeometry(0.46, 0.04, 6, 40)
        .rotateX(Math.PI / 2)
        .scale(1, 12.5, 1)
        .translate(0, 0.5, 0);
}

/** A cylinder with a rounded rim and a shallow groove inside it, which catch the light. */
function turned() {
    const outline = [
        [0.5, 0],
        [0.5, 0.72],
        [0.49, 0.9],
        [0.46, 1],
        [0.4, 1],
        [0.36, 0.8],
        [0.3, 0.8],
        [0.24, 1],
        [0, 1],
    ];
    const points = outline.map(([radius, height]) => new THREE.Vector2(radius, height));
    return new THREE.LatheBufferGeometry(points, 40);
}

/**
 * Each is about one unit every way, and faces along x.
 * @returns {Map<string, BufferGeometry>}
 */
export function buildShapes() {
    return new Map([
        ["sphere", new THREE.SphereBufferGeometry(0.5, 28, 18)],
        ["box", new THREE.BoxBufferGeometry(1, 1, 1).translate(0, 0.5, 0)],
        ["cylinder", new THREE.CylinderBufferGeometry(0.5, 0.5, 1, 40).translate(0, 0.5, 0)],
        ["turned", turned()],
        ["cone", new THREE.ConeBufferGeometry(0.5, 1, 16).rotateZ(-Math.PI / 2).translate(0, 0.5, 0)],
        ["diamond", new THREE.OctahedronBufferGeometry(0.5).translate(0, 0.5, 0)],
        ["ring", ring()],
        ["figure", figure()],
        ["flag", flag()],
    ]);
}
