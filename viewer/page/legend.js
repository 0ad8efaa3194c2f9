/** @import {Body} from "./bodies.js" */
/** @import {Entity} from "./types.js" */
import { cssColour } from "./colours.js";
import { byId, make } from "./dom.js";
import { byName } from "./order.js";

const MOST_GROUPS = 12;
const MOST_SWATCHES = 4;

/** @typedef {{label: string, swatches: {paint: string, shape: string}[], note: string}} Row */

/**
 * A row for each label or named colour, or else each team and kind, with its number of bodies and its commonest looks.
 * @param {Body[]} bodies
 * @param {Map<string, string>} meanings By colour.
 * @returns {Row[]}
 */
function groupsOf(bodies, meanings) {
    /** @type {Map<string, Map<string, number>>} */
    const groups = new Map();
    for (const { entity, colour, look } of bodies.filter((body) => !body.entity.fixture && !body.entity.moment)) {
        const { team, kind } = entity;
        const label = entity.label ?? meanings.get(colour) ?? (team ? `${team} ${kind}` : kind);
        const counts = groups.get(label) ?? new Map();
        const swatch = `${colour} ${look.shape}`;
        groups.set(label, counts.set(swatch, (counts.get(swatch) ?? 0) + 1));
    }
    const rows = [...groups]
        .sort(([a], [b]) => byName(a, b))
        .slice(0, MOST_GROUPS)
        .map(([label, counts]) => {
            const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_SWATCHES);
            const looks = commonest.map(([swatch]) => swatch.split(" ")).sort();
            const note = String([...counts.values()].reduce((sum, count) => sum + count));
            return { label, swatches: looks.map(([paint, shape]) => ({ paint, shape })), note };
        });
    const more = groups.size - MOST_GROUPS;
    return more > 0 ? [...rows, { label: "", swatches: [], note: `and ${more} more` }] : rows;
}

/**
 * @param {Entity} entity
 * @returns {Row[]}
 */
function rampOf({ name, raster }) {
    if (!raster) {
        return [];
    }
    const paint = `linear-gradient(90deg, ${raster.colours.map(cssColour)})`;
    const note = [raster.min, raster.max].map((value) => Number(value.toPrecision(3))).join(" to ");
    return [{ label: name.replace(/^layer /, ""), swatches: [{ paint, shape: "ramp" }], note }];
}

/** Says what the colours of the bodies and the rasters mean. */
export class Legend {
    #shown = "";
    #meanings;

    /** @param {Record<string, number>} colourNames */
    constructor(colourNames = {}) {
        this.#meanings = new Map(Object.entries(colourNames).map(([name, colour]) => [cssColour(colour), name]));
        byId("key").hidden = false;
    }

    /**
     * @param {Body[]} bodies
     * @param {Entity[]} backdrops
     */
    show(bodies, backdrops) {
        const rows = [...groupsOf(bodies, this.#meanings), ...backdrops.flatMap(rampOf)];
        const text = JSON.stringify(rows);
        if (text === this.#shown) {
            return;
        }
        this.#shown = text;
        const items = rows.map(({ label, swatches, note }) => {
            const marks = swatches.map(({ paint, shape }) => {
                const mark = make("i");
                mark.dataset.shape = shape;
                mark.style.setProperty("--colour", paint);
                return mark;
            });
            return make("li", "", ...marks, make("span", "", label), make("span", "hint", note));
        });
        byId("key").replaceChildren(...items);
    }
}
