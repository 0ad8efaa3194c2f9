/** @import {BufferGeometry, InterleavedBufferAttribute} from "three" */
/** @import {Body} from "./bodies.js" */

/** How many numbers each corner of a disc has in each attribute. */
const ATTRIBUTES = { centre: 3, pose: 4, tint: 4 };
const STRIDE = Object.values(ATTRIBUTES).reduce((sum, size) => sum + size);
const CORNERS = [-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0];
const TRIANGLES = [0, 1, 2, 2, 1, 3];

/** The shader's number for each shape. A disc that shows its heading is 1. */
const FORMS = new Map(Object.entries({ cylinder: 0, box: 2, cone: 3, diamond: 4, ring: 5 }));

// `pose` is length, width, turn and form. `spot` runs from -1 to 1, with x ahead.
const VERTEX_SHADER = `
    attribute vec3 centre;
    attribute vec4 pose, tint;
    varying vec2 spot;
    varying vec4 paint;
    varying float form;
    void main() {
        spot = position.xy;
        paint = tint;
        form = pose.w;
        vec2 arm = 0.5 * spot * pose.xy, way = vec2(cos(pose.z), sin(pose.z));
        vec3 corner = centre + vec3(arm.x * way.x - arm.y * way.y, 0.0, -arm.x * way.y - arm.y * way.x);
        gl_Position = projectionMatrix * modelViewMatrix * vec4(corner, 1.0);
    }`;

// The arrowhead fades out on a disc of a few pixels, where it would only darken the colour.
const FRAGMENT_SHADER = `
    varying vec2 spot;
    varying vec4 paint;
    varying float form;
    void main() {
        float pixel = length(dFdx(spot));
        float side = abs(spot.y), radius = length(spot);
        float depth = form < 1.5 ? 1.0 - radius
            : form < 2.5 ? 1.0
            : form < 3.5 ? min(0.316 * (1.0 - spot.x) - 0.949 * side, spot.x + 0.8)
            : form < 4.5 ? 0.71 * (1.0 - abs(spot.x) - side)
            : 0.2 - abs(radius - 0.8);
        float cover = clamp(depth / pixel + 0.5, 0.0, 1.0);
        float marked = step(abs(form - 1.0), 0.5);
        float within = min(0.36 * (0.78 - spot.x) - 0.93 * side, 0.85 * (spot.x + 0.2) + 0.53 * side);
        float arrow = marked * clamp(within / pixel + 0.5, 0.0, 1.0) * smoothstep(0.6, 0.25, pixel);
        gl_FragColor = vec4(paint.rgb * (1.0 - 0.75 * arrow), paint.a * cover);
    }`;

/**
 * Each disc has corners of its own. Instances would be smaller, but a browser without a GPU draws them one by one.
 * @param {number} capacity
 */
function newGeometry(capacity) {
    const geometry = new THREE.BufferGeometry();
    const corners = new Float32Array(CORNERS.length * capacity).map((_, i) => CORNERS[i % CORNERS.length]);
    geometry.setIndex(Array.from({ length: 6 * capacity }, (_, i) => 4 * Math.floor(i / 6) + TRIANGLES[i % 6]));
    geometry.setAttribute("position", new THREE.BufferAttribute(corners, 3));
    const numbers = new THREE.InterleavedBuffer(new Float32Array(4 * STRIDE * capacity), STRIDE);
    let offset = 0;
    for (const [name, size] of Object.entries(ATTRIBUTES)) {
        geometry.setAttribute(name, new THREE.InterleavedBufferAttribute(numbers, size, offset));
        offset += size;
    }
    return geometry;
}

/**
 * Whether a flat world's body is one that Discs draws.
 * @param {Body} body
 */
export function isDisc({ look, entity }) {
    return !entity.outline && (look.shape === "cylinder" || (look.size[2] === 0 && FORMS.has(look.shape)));
}

/** Draws a flat world's cylinders as discs, and its shapes without height, all in one call, so there can be a crowd. */
export class Discs {
    mesh = new THREE.Mesh(
        newGeometry(0),
        new THREE.ShaderMaterial({
            vertexShader: VERTEX_SHADER,
            fragmentShader: FRAGMENT_SHADER,
            extensions: { derivatives: true },
            transparent: true,
            depthWrite: false,
        }),
    );
    #capacity = 0;

    constructor() {
        this.mesh.name = "(discs)";
        this.mesh.frustumCulled = false;
    }

    /** @param {Body[]} bodies */
    show(bodies) {
        if (bodies.length > this.#capacity) {
            this.#capacity = Math.max(bodies.length, 2 * this.#capacity);
            this.mesh.geometry.dispose();
            this.mesh.geometry = newGeometry(this.#capacity);
        }
        const geometry = /** @type {BufferGeometry} */ (this.mesh.geometry);
        const [centre, pose, tint] = Object.keys(ATTRIBUTES).map(
            (name) => /** @type {InterleavedBufferAttribute} */ (geometry.getAttribute(name)),
        );
        const paint = new THREE.Color();
        bodies.forEach(({ entity, look, colour, top, turn }, i) => {
            const form = FORMS.get(look.shape);
            const isUpright = !entity.heading && (look.shape === "box" || look.shape === "diamond");
            paint.setHex(parseInt(colour.slice(1), 16));
            for (let at = 4 * i; at < 4 * i + 4; at++) {
                centre.setXYZ(at, top.x, top.y + (look.size[2] ? 0 : look.size[0] / 8), top.z);
                pose.setXYZW(at, look.size[0], look.size[1], isUpright ? 0 : turn, form || (entity.heading ? 1 : 0));
                tint.setXYZW(at, paint.r, paint.g, paint.b, entity.faded ? 0.35 : 1);
            }
        });
        centre.data.needsUpdate = true;
        geometry.setDrawRange(0, TRIANGLES.length * bodies.length);
        this.mesh.visible = bodies.length > 0;
    }
}
