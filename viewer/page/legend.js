/** @import {Body} from "./bodies.js" */
/** @import {TeamColours} from "./colours.js" */
/** @import {Entity, Scenery} from "./types.js" */
import { cssColour } from "./colours.js";
import { byId, make } from "./dom.js";
import { byName } from "./order.js";

const MOST_GROUPS = 12;
const MOST_SWATCHES = 4;

/** @typedef {{label: string, swatches: {paint: string, shape: string}[], note: string}} Row */

/**
 * A row for each label, with its number of bodies and its commonest looks.
 * @param {Body[]} bodies
 * @param {(body: Body) => string} labelOf
 * @returns {Row[]}
 */
function groupsOf(bodies, labelOf) {
    /** @type {Map<string, Map<string, number>>} */
    const groups = new Map();
    for (const body of bodies.filter(({ entity }) => !entity.fixture && !entity.moment)) {
        const { colour, look } = body;
        const label = labelOf(body);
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
 * @param {Body[]} bodies
 * @param {TeamColours} colours
 * @returns {Row[]}
 */
function teamsOf(bodies, colours) {
    const teams = [...new Set(bodies.map(({ entity }) => entity.team ?? ""))].filter(Boolean).sort(byName);
    return teams
        .slice(0, MOST_GROUPS)
        .map((label) => ({ label, swatches: [{ paint: colours.of(label), shape: "box" }], note: "" }));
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
    /** Whether each team's kinds are counted apart. Otherwise the teams come first, and then the kinds. */
    #isByTeam;
    #colours;

    /**
     * @param {Scenery} scenery
     * @param {TeamColours} colours
     */
    constructor({ legend, colour_names: colourNames = {} }, colours) {
        this.#isByTeam = legend === true;
        this.#colours = colours;
        this.#meanings = new Map(Object.entries(colourNames).map(([name, colour]) => [cssColour(colour), name]));
        byId("key").hidden = false;
    }

    /**
     * @param {Body[]} bodies
     * @param {Entity[]} backdrops
     */
    show(bodies, backdrops) {
        const labelOf = (/** @type {Body} */ { entity: { label, team, kind }, colour }) =>
            label ?? this.#meanings.get(colour) ?? (team && this.#isByTeam ? `${team} ${kind}` : kind);
        const teams = this.#isByTeam ? [] : teamsOf(bodies, this.#colours);
        const rows = [...teams, ...groupsOf(bodies, labelOf), ...backdrops.flatMap(rampOf)];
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
