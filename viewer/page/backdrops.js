/** @import {LineSegments, Mesh, MeshBasicMaterial} from "three" */
/** @import {Axes} from "./axes.js" */
/** @import {Entity, Point, Raster} from "./types.js" */

const SEGMENT_COLOUR = 0x8793a6;

/**
 * Whether an entity is drawn behind the bodies, and is not one of them.
 * @param {Entity} entity
 */
export function isBackdrop({ raster, segments }) {
    return raster !== undefined || segments !== undefined;
}

/**
 * The red, green, blue and alpha of each of a cell's 256 values.
 * @param {number[]} colours
 */
function rampOf(colours) {
    const ramp = new Uint8ClampedArray(4 * 256).fill(255);
    for (let value = 0; value < 256; value++) {
        const along = (value / 255) * (colours.length - 1);
        const index = Math.min(Math.floor(along), colours.length - 2);
        [16, 8, 0].forEach((shift, channel) => {
            const [from, to] = [(colours[index] >> shift) & 255, (colours[index + 1] >> shift) & 255];
            ramp[4 * value + channel] = from + (along - index) * (to - from);
        });
    }
    return new Uint32Array(ramp.buffer);
}

/**
 * A cell that the raster lacks stays clear.
 * @param {Raster} raster
 */
function textureOf({ columns, rows, cells, colours }) {
    const ramp = rampOf(colours);
    const digit = (/** @type {number} */ at) => (cells.charCodeAt(at) & 15) + 9 * (cells.charCodeAt(at) >> 6);
    const pixels = new Uint32Array(columns * rows);
    for (let i = 0; i < pixels.length && 2 * i < cells.length; i++) {
        pixels[i] = ramp[16 * digit(2 * i) + digit(2 * i + 1)];
    }
    const texture = new THREE.DataTexture(new Uint8Array(pixels.buffer), columns, rows, THREE.RGBAFormat);
    texture.needsUpdate = true;
    return texture;
}

/** Draws rasters as textures on the ground, and segments as thin lines above them. */
export class Backdrops {
    group = new THREE.Group();
    /** @type {Entity[]} */
    #shown = [];
    /** @type {MeshBasicMaterial[]} Kept for the next frame, since a new one may need its shader compiled. */
    #paints = [];
    #ink = new THREE.LineBasicMaterial({ color: SEGMENT_COLOUR, transparent: true, opacity: 0.7, depthWrite: false });
    #axes;

    /** @param {Axes} axes */
    constructor(axes) {
        this.#axes = axes;
    }

    /** @param {Entity[]} entities Each covers those before it. */
    show(entities) {
        if (entities.length === this.#shown.length && entities.every((entity, i) => entity === this.#shown[i])) {
            return;
        }
        this.#shown = entities;
        for (const part of /** @type {(Mesh | LineSegments)[]} */ ([...this.group.children])) {
            part.geometry.dispose();
            this.group.remove(part);
        }
        entities.forEach(({ name, position, raster, segments }, i) => {
            const part = raster ? this.#newRaster(position, raster, i) : this.#newLines(segments ?? []);
            part.name = name;
            part.renderOrder = i - entities.length;
            this.group.add(part);
        });
    }

    /**
     * @param {Point} position
     * @param {Raster} raster
     * @param {number} number
     */
    #newRaster(position, raster, number) {
        const [width, height] = raster.size;
        const corners = [0, 1, 2, 3].map((corner) => [corner & 1, corner >> 1]);
        const origin = this.#axes.toView(position);
        const points = corners.map(([u, v]) => this.#axes.fromGround(u * width, v * height).add(origin));
        const geometry = new THREE.BufferGeometry().setFromPoints(points);
        geometry.setIndex([0, 1, 2, 2, 1, 3]);
        geometry.setAttribute("uv", new THREE.Float32BufferAttribute(corners.flat(), 2));
        this.#paints[number] ??= new THREE.MeshBasicMaterial({
            side: THREE.DoubleSide,
            transparent: true,
            depthWrite: false,
        });
        const paint = this.#paints[number];
        paint.map?.dispose();
        paint.map = textureOf(raster);
        return new THREE.Mesh(geometry, paint);
    }

    /** @param {Point[]} ends */
    #newLines(ends) {
        const geometry = new THREE.BufferGeometry().setFromPoints(ends.map((end) => this.#axes.toView(end)));
        return new THREE.LineSegments(geometry, this.#ink);
    }
}
