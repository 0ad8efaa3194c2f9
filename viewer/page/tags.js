/** @import {Body} from "./bodies.js" */
/** @import {Pixel} from "./stage.js" */
/** @import {Chart} from "./types.js" */
import { levelColour } from "./colours.js";
import { byId, make, setChildren } from "./dom.js";
import { shareOf } from "./plot.js";

const MOST_TAGS = 80;
const MOST_BARS = 12;

/** Estimates, since measuring each tag would lay the page out again for each. */
const LETTER_PX = 6;
const LINE_PX = 19;
const BAR_PX = 4;

/** @typedef {Pixel & {half: number}} Spot The foot of something in a tag, and half its width. */

/**
 * Takes the spot if nothing is there yet.
 * @param {Spot[]} taken
 * @param {Spot} spot
 */
function claim(taken, spot) {
    const covers = (/** @type {Spot} */ { x, y, half }) =>
        Math.abs(x - spot.x) < half + spot.half && Math.abs(y - spot.y) < LINE_PX;
    return !taken.some(covers) && taken.push(spot) > 0;
}

/**
 * @param {Element} holder
 * @param {Chart} chart
 * @param {Record<string, number>} levels
 */
function showBars(holder, chart, levels) {
    const bars = Object.entries(levels)
        .slice(0, MOST_BARS)
        .map(([level, value], i) => {
            const bar = /** @type {HTMLElement} */ (holder.children[i] ?? make("i"));
            const [from, to] = [Math.min(0, value), Math.max(0, value)].map((end) => 100 * shareOf(chart, end));
            bar.style.setProperty("--colour", levelColour(level));
            bar.style.setProperty("--from", `calc(${from.toFixed(1)}% - 0.5px)`);
            bar.style.setProperty("--to", `calc(${to.toFixed(1)}% + 0.5px)`);
            return bar;
        });
    setChildren(holder, bars);
}

/** Names, gauges and levels above the bodies. A name or bars that would cover others are left out. */
export class Tags {
    /** @type {Map<string, HTMLElement>} */
    #tags = new Map();
    #chart;

    /** @param {Chart | undefined} chart */
    constructor(chart) {
        this.#chart = chart;
    }

    /**
     * @param {Map<string, Body>} bodies
     * @param {(body: Body) => Pixel | undefined} pixelAbove
     * @param {string | undefined} selected
     * @param {Set<string>} parties Those of the selected message.
     */
    show(bodies, pixelAbove, selected, parties) {
        const rank = (/** @type {Body} */ { entity }) =>
            entity.name === selected ? 3 : parties.has(entity.name) ? 2 : entity.faded ? 0 : 1;
        const hasTag = (/** @type {Body} */ { entity, look }) =>
            look.labelled || entity.gauge !== undefined || entity.levels !== undefined;
        const wanted = [...bodies.values()]
            .filter((body) => rank(body) > 1 || hasTag(body))
            .sort((a, b) => rank(b) - rank(a));
        const { clientWidth, clientHeight } = byId("stage");
        /** @type {{names: Spot[], bars: Spot[]}} */
        const taken = { names: [], bars: [] };
        const tags = new Map();
        for (const body of wanted) {
            const at = tags.size < MOST_TAGS && pixelAbove(body);
            if (!at || at.x < 0 || at.y < 0 || at.x > clientWidth || at.y > clientHeight) {
                continue;
            }
            const half = (body.entity.name.length * LETTER_PX) / 2 + 5;
            const named = (body.look.labelled || rank(body) > 1) && claim(taken.names, { ...at, half });
            const bars = Math.min(MOST_BARS, Object.keys(body.entity.levels ?? {}).length);
            const tag = this.#tag(body, at, named, body.entity.name === selected);
            tag.classList.toggle("crowded", bars > 0 && !claim(taken.bars, { ...at, half: (bars * BAR_PX) / 2 }));
            tags.set(body.entity.name, tag);
        }
        this.#tags = tags;
        setChildren(byId("tags"), [...tags.values()].reverse());
    }

    /**
     * @param {Body} body
     * @param {Pixel} at
     * @param {boolean} named
     * @param {boolean} selected
     */
    #tag({ entity, colour }, at, named, selected) {
        const parts = () => [make("span", "name", entity.name), make("span", "levels"), make("i", "gauge")];
        const tag = this.#tags.get(entity.name) ?? make("div", "tag", ...parts());
        if (this.#chart) {
            showBars(tag.children[1], this.#chart, entity.levels ?? {});
        }
        tag.style.transform = `translate(${at.x.toFixed(1)}px, ${at.y.toFixed(1)}px) translate(-50%, -100%)`;
        tag.style.setProperty("--colour", colour);
        tag.style.setProperty("--gauge", String(entity.gauge ?? 0));
        tag.classList.toggle("named", named);
        tag.classList.toggle("gauged", entity.gauge !== undefined);
        tag.classList.toggle("faded", entity.faded === true);
        tag.classList.toggle("selected", selected);
        return tag;
    }
}
