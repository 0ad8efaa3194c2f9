/** @import {Color, Mesh, MeshPhongMaterial} from "three" */
/** @import {Body} from "./bodies.js" */
import { buildShapes } from "./shapes.js";

/**
 * A black fixture reads as a hole only while it has no shine and no shadow.
 * @param {Color} colour
 */
function isHole({ r, g, b }) {
    return Math.max(r, g, b) < 0.1;
}

/** Draws bodies as lit shapes, with a mesh for each. */
export class Solids {
    group = new THREE.Group();
    /** @type {Map<string, Mesh>} */
    #meshes = new Map();
    #shapes = buildShapes();
    #span;
    #castShadows;

    /**
     * @param {number} span
     * @param {boolean} castShadows
     */
    constructor(span, castShadows) {
        this.#span = span;
        this.#castShadows = castShadows;
    }

    /** @param {Body[]} bodies */
    show(bodies) {
        const old = this.#meshes;
        this.#meshes = new Map();
        for (const body of bodies) {
            const mesh = old.get(body.entity.name) ?? this.#newMesh();
            old.delete(body.entity.name);
            this.#meshes.set(body.entity.name, mesh);
            this.#dress(mesh, body);
            this.#place(mesh, body);
        }
        for (const mesh of old.values()) {
            this.group.remove(mesh);
            /** @type {MeshPhongMaterial} */ (mesh.material).dispose();
        }
    }

    #newMesh() {
        const mesh = new THREE.Mesh(this.#shapes.get("sphere"), new THREE.MeshPhongMaterial({ shininess: 50 }));
        this.group.add(mesh);
        return mesh;
    }

    /**
     * @param {Mesh} mesh
     * @param {Body} body
     */
    #dress(mesh, { entity, look, colour }) {
        const material = /** @type {MeshPhongMaterial} */ (mesh.material);
        material.color.set(colour);
        material.emissive.copy(material.color).multiplyScalar(entity.fixture ? 0 : 0.22);
        const isPost = entity.fixture === true && look.shape === "cylinder" && !isHole(material.color);
        const gloss = isPost || look.shape === "sphere" ? 0.4 : entity.fixture ? 0 : 0.067;
        material.specular.setScalar(gloss);
        material.transparent = entity.faded === true;
        material.opacity = entity.faded ? 0.35 : 1;
        mesh.castShadow = this.#castShadows && !entity.faded && (isPost || !entity.fixture);
        mesh.receiveShadow = entity.fixture === true && !isPost;
        mesh.name = entity.name;
        mesh.visible = !entity.outline;
        mesh.geometry = this.#shapes.get(isPost ? "turned" : look.shape) ?? mesh.geometry;
    }

    /**
     * @param {Mesh} mesh
     * @param {Body} body
     */
    #place(mesh, { look, position, turn }) {
        const [length, width, height] = look.size.map((size) => Math.max(size, this.#span * 1e-5));
        mesh.scale.set(length, height, width);
        mesh.position.copy(position);
        mesh.rotation.y = turn;
    }
}
