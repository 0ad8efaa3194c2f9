/** @import {Body} from "./bodies.js" */
/** @import {Entity} from "./types.js" */
import { cssColour } from "./colours.js";
import { byId, make } from "./dom.js";

const MOST_GROUPS = 12;

/** @typedef {{label: string, paint: string, note: string, isRamp: boolean}} Row */

/**
 * A row for each team and kind, with its number of bodies and the colour of the first.
 * @param {Body[]} bodies
 * @returns {Row[]}
 */
function groupsOf(bodies) {
    /** @type {Map<string, {paint: string, count: number}>} */
    const groups = new Map();
    for (const { entity, colour } of bodies.filter((body) => !body.entity.fixture)) {
        const label = entity.team ? `${entity.team} ${entity.kind}` : entity.kind;
        const group = groups.get(label) ?? { paint: colour, count: 0 };
        groups.set(label, group);
        group.count++;
    }
    return [...groups]
        .sort(([a], [b]) => a.localeCompare(b))
        .slice(0, MOST_GROUPS)
        .map(([label, { paint, count }]) => ({ label, paint, note: String(count), isRamp: false }));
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
    return [{ label: name.replace(/^layer /, ""), paint, note, isRamp: true }];
}

/** Says what the colours of the bodies and the rasters mean. */
export class Legend {
    #shown = "";

    constructor() {
        byId("key").hidden = false;
    }

    /**
     * @param {Body[]} bodies
     * @param {Entity[]} backdrops
     */
    show(bodies, backdrops) {
        const rows = [...groupsOf(bodies), ...backdrops.flatMap(rampOf)];
        const text = JSON.stringify(rows);
        if (text === this.#shown) {
            return;
        }
        this.#shown = text;
        const items = rows.map(({ label, paint, note, isRamp }) => {
            const parts = [make("i"), make("span", "", label), make("span", "hint", note)];
            const item = make("li", isRamp ? "ramp" : "", ...parts);
            item.style.setProperty("--colour", paint);
            return item;
        });
        byId("key").replaceChildren(...items);
    }
}
