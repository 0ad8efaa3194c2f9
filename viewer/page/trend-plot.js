/** @import {Sample} from "./metric-history.js" */
import { make, makeSvg, setChildren } from "./dom.js";

/** @typedef {{low: number, high: number}} Range */
/** @typedef {{name: string, colour: string}} Line */

const PREFIXES = ["", "k", "M", "G", "T"];

/** @param {number} value */
export function spell(value) {
    const size = Math.abs(value);
    if (size >= 1e9 || (size > 0 && size < 1e-4)) {
        return Number(value.toPrecision(4)).toExponential();
    }
    return String(size >= 1000 ? Math.round(value) : Number(value.toPrecision(4)));
}

/** @param {number} value */
function spellMark(value) {
    const size = Math.abs(value);
    const power = size >= 1e4 ? Math.floor(Math.log10(size) / 3) : 0;
    const rounded = (/** @type {number} */ number) => Number(number.toPrecision(12));
    if (power >= PREFIXES.length || (size > 0 && size < 1e-4)) {
        return rounded(value).toExponential();
    }
    return `${rounded(value / 1000 ** power)}${PREFIXES[power]}`;
}

/**
 * The least of 1, 2 or 5 times a power of ten that divides a length into at most so many parts.
 * @param {number} length
 * @param {number} parts
 */
function stepFor(length, parts) {
    const power = 10 ** Math.floor(Math.log10(length / parts));
    return power * ([1, 2, 5].find((factor) => factor * power * parts >= length) ?? 10);
}

/**
 * Round values that enclose a range. They reach to zero if that costs little of the height.
 * @param {Range} range
 */
export function marksFor({ low, high }) {
    const near = Math.max(0, low, -high);
    const length = Math.min(high - low, Number.MAX_VALUE);
    const isFlat = length <= 1e-12 * near || length < 1e-300;
    const [from, to] = isFlat || near <= length ? [Math.min(0, low), Math.max(0, high)] : [low, high];
    const step = stepFor(to / 2 - from / 2 > 1e-300 ? to / 2 - from / 2 : 0.5, 2);
    const first = Math.floor(from / step + 1e-9);
    const count = Math.max(Math.ceil(to / step - 1e-9) - first, to - from > 1e-300 ? 1 : 2);
    return Array.from({ length: count + 1 }, (_, i) => (first + i) * step).filter(Number.isFinite);
}

/** Some metrics over the ticks, against one axis. */
export class TrendPlot {
    element;
    #picture = makeSvg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" });
    #caption = make("figcaption");
    #cursor = make("i", "cursor");
    #area = make("div", "area");
    #ticks = { low: 0, high: 1 };

    /**
     * @param {(tick: number | undefined) => void} pointAt
     * @param {(tick: number) => void} goTo
     */
    constructor(pointAt, goTo) {
        this.element = make("figure", "trend", this.#caption, this.#area);
        this.#area.addEventListener("pointermove", (event) => pointAt(this.#tickAt(event)));
        this.#area.addEventListener("pointerleave", () => pointAt(undefined));
        this.#area.addEventListener("click", (event) => goTo(this.#tickAt(event)));
    }

    /**
     * @param {Line[]} lines
     * @param {Sample[]} samples
     * @param {Range} values
     * @param {Range} ticks
     */
    show(lines, samples, values, ticks) {
        this.#ticks = ticks;
        const marks = marksFor(values);
        const [bottom, top] = [marks[0] / 2, marks[marks.length - 1] / 2];
        const y = (/** @type {number} */ value) => (100 * ((top - value / 2) / (top - bottom))).toFixed(2);
        const paths = lines.map(({ name, colour }) => {
            const steps = samples.map(({ tick, values: now }, i) => {
                const value = now.get(name);
                const at = value === undefined ? "" : `${this.#x(tick)},${y(value)}`;
                return !at ? "" : samples[i - 1]?.values.has(name) ? `L${at}` : `M${at}h0`;
            });
            return makeSvg("path", { stroke: colour, d: steps.join("") });
        });
        const rules = marks.map((value) => makeSvg("line", { x2: 100, y1: y(value), y2: y(value) }));
        this.#picture.replaceChildren(...rules, ...paths);
        const sideLabels = marks.map((value) => {
            const label = make("small", "level", spellMark(value));
            label.style.top = `${y(value)}%`;
            return label;
        });
        this.element.style.setProperty("--letters", String(Math.max(...marks.map((v) => spellMark(v).length))));
        setChildren(this.#area, [this.#picture, this.#cursor, ...sideLabels, ...this.#tickLabels()]);
        const names = lines.map(({ name, colour }) => {
            const label = make("span", "", name);
            label.style.color = colour;
            return label;
        });
        this.#caption.replaceChildren(...names);
    }

    /** @param {number | undefined} tick */
    showCursor(tick) {
        this.#cursor.hidden = tick === undefined;
        this.#cursor.style.left = `${this.#x(tick ?? 0)}%`;
    }

    #tickLabels() {
        const { low, high } = this.#ticks;
        const step = Math.max(1, stepFor(high - low, Math.max(2, Math.floor(this.#area.clientWidth / 60))));
        const first = Math.ceil(low / step);
        return Array.from({ length: Math.floor(high / step) + 1 - first }, (_, i) => {
            const tick = (first + i) * step;
            const label = make("small", "tick", `${i === 0 ? "tick " : ""}${spellMark(tick)}`);
            label.style.left = `${this.#x(tick)}%`;
            return label;
        });
    }

    /** @param {number} tick */
    #x(tick) {
        return ((100 * (tick - this.#ticks.low)) / (this.#ticks.high - this.#ticks.low)).toFixed(2);
    }

    /** @param {MouseEvent} event */
    #tickAt({ clientX }) {
        const { left, width } = this.#area.getBoundingClientRect();
        const { low, high } = this.#ticks;
        return Math.round(low + Math.max(0, Math.min(1, (clientX - left) / width)) * (high - low));
    }
}
