/** @import {Chart} from "./types.js" */
import { make, makeSvg } from "./dom.js";

/** @typedef {{name: string, colour: string, selected: boolean, points: [number, number][]}} Line Times and values. */

/**
 * How far up a chart's range a value lies, from 0 to 1.
 * @param {Chart} chart
 * @param {number} value
 */
export function shareOf({ min, max }, value) {
    return Math.max(0, Math.min(1, (value - min) / (max - min) || 0));
}

/** @param {number} value */
function spell(value) {
    return Math.abs(value) < 10 ? value.toFixed(2) : String(Number(value.toPrecision(3)));
}

/** One level's lines over time, and their latest values. */
export class Plot {
    element;
    #lines = makeSvg("g", {});
    #values = make("span", "values");
    #chart;

    /**
     * @param {Chart} chart
     * @param {string} level
     * @param {string} colour That of the level's bars.
     */
    constructor(chart, level, colour) {
        this.#chart = chart;
        const picture = makeSvg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" });
        const guides = chart.guides.map((value) => this.#y(value));
        picture.append(...guides.map((y) => makeSvg("line", { class: "guide", x2: 100, y1: y, y2: y })), this.#lines);
        const marks = [...new Set([chart.min, ...chart.guides, chart.max])].map((value) => {
            const mark = make("small", "", String(Number(value.toPrecision(3))));
            mark.style.top = `${this.#y(value)}%`;
            return mark;
        });
        const caption = make("figcaption", "", make("b", "", level), this.#values);
        this.element = make("figure", "plot", caption, make("div", "axes", picture, ...marks));
        this.element.style.setProperty("--colour", colour);
    }

    /**
     * @param {Line[]} lines
     * @param {number} from The time at the left edge.
     * @param {number} length
     */
    show(lines, from, length) {
        const x = (/** @type {number} */ time) => ((100 * (time - from)) / length).toFixed(2);
        const drawn = lines.map(({ colour, selected, points }) =>
            makeSvg("polyline", {
                class: selected ? "selected" : "mean",
                stroke: colour,
                points: points.map(([time, value]) => `${x(time)},${this.#y(value)}`).join(" "),
            }),
        );
        const values = lines.map(({ name, colour, points }) => {
            const value = make("span", "", spell(points[points.length - 1][1]));
            value.title = name;
            value.style.color = colour;
            return value;
        });
        this.#lines.replaceChildren(...drawn);
        this.#values.replaceChildren(...values);
    }

    /** @param {number} value */
    #y(value) {
        return (100 * (1 - shareOf(this.#chart, value))).toFixed(2);
    }
}
