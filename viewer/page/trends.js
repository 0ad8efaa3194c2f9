/** @import {TeamColours} from "./colours.js" */
/** @import {Sample} from "./metric-history.js" */
/** @import {Range} from "./trend-plot.js" */
/** @import {Feed, Run} from "./types.js" */
import { LEVEL_PALETTE } from "./colours.js";
import { button, byId, make, setChildren, setText } from "./dom.js";
import { bindCommands } from "./input.js";
import { Live } from "./live.js";
import { MetricHistory, numbersOf } from "./metric-history.js";
import { onScreen, Playback } from "./playback.js";
import { spell, TrendPlot } from "./trend-plot.js";
import { Watch } from "./watch.js";

/** So many are charted until the user chooses. */
const USUAL_LINES = 6;
/** Metrics share an axis only while each moves over at least this share of it. */
const LEAST_SHARE = 1 / 10;
const FEWEST_TICKS = 10;

/**
 * @param {Sample[]} samples
 * @param {string} name
 * @returns {Range}
 */
function rangeOf(samples, name) {
    const values = samples.flatMap((sample) => sample.values.get(name) ?? []);
    return values.length > 0 ? { low: Math.min(...values), high: Math.max(...values) } : { low: 0, high: 0 };
}

/**
 * @param {Range[]} ranges
 * @returns {Range}
 */
function union(ranges) {
    return { low: Math.min(...ranges.map(({ low }) => low)), high: Math.max(...ranges.map(({ high }) => high)) };
}

/**
 * Puts each metric with the first group in which all stay readable. Of a constant, that asks only that its size shows.
 * @param {string[]} names
 * @param {Sample[]} samples
 */
function groupByScale(names, samples) {
    /** @type {{names: string[], ranges: Range[]}[]} */
    const groups = [];
    const fit = (/** @type {Range[]} */ ranges) => {
        const whole = union(ranges);
        const least = LEAST_SHARE * (whole.high - whole.low);
        return ranges.every(({ low, high }) => (high - low || Math.abs(high) || least) >= least);
    };
    for (const name of names) {
        const range = rangeOf(samples, name);
        const group = groups.find(({ ranges }) => fit([...ranges, range]));
        if (group) {
            group.names.push(name);
            group.ranges.push(range);
        } else {
            groups.push({ names: [name], ranges: [range] });
        }
    }
    return groups;
}

/**
 * The path of the number whose row of the Metrics panel holds an element.
 * @param {EventTarget | null} target
 */
function metricAt(target) {
    const keys = [];
    const leaf = target instanceof Element ? target.closest(".leaf:has(> .number)") : null;
    for (let row = leaf; row; row = row.parentElement?.closest(".branch") ?? null) {
        keys.unshift(row.firstElementChild?.textContent);
    }
    return keys.join(".");
}

/** The metrics over the whole run, with a switch for each. */
export class Trends {
    #history = new MetricHistory(() => this.update());
    /** @type {Map<string, HTMLButtonElement>} */
    #keys = new Map();
    /** @type {Map<string, string>} The colour of each metric that is switched on. */
    #lines = new Map();
    /** @type {TrendPlot[]} */
    #plots = [];
    /** @type {number | undefined} The tick under the pointer. */
    #pointed;
    /** A metric that was asked for before the chart knew it. */
    #wanted = "";
    #drawn = new Watch();
    #run;
    #feed;
    #colours;

    /**
     * @param {Run} run
     * @param {Feed} feed
     * @param {TeamColours} colours
     */
    constructor(run, feed, colours) {
        this.#run = run;
        this.#feed = feed;
        this.#colours = colours;
        const toggle = () => this.#open(byId("trends").hidden === true);
        byId("open-trends").addEventListener("click", toggle);
        bindCommands({ m: toggle });
        // The panel's rows are replaced as the metrics change, which would swallow a click.
        byId("metrics").addEventListener("pointerdown", ({ target }) => {
            this.#wanted = metricAt(target);
            if (this.#wanted) {
                this.#open(true);
            }
        });
        new ResizeObserver(() => this.update()).observe(byId("trends"));
        this.#open(run.scenery.legend === true);
    }

    update() {
        const { frame, state } = this.#feed;
        const shown = onScreen(this.#feed).frame;
        if (byId("trends").hidden || !frame || !shown) {
            return;
        }
        const isLive = this.#run.mode === "live";
        const last = isLive ? frame.tick : (this.#run.last_tick ?? 0);
        if (this.#feed instanceof Live && this.#feed.finalHistory) {
            this.#history.finish(this.#feed.finalHistory);
        } else if (state !== "lost" && state !== "disconnected") {
            this.#history.reach(last);
        }
        this.#addKeys();
        const kept = this.#history.samples;
        const earlier = kept.filter(({ tick }) => tick < frame.tick);
        const samples = isLive ? [...earlier, { tick: frame.tick, values: numbersOf(frame.metrics) }] : kept;
        if (this.#drawn.changes([kept, isLive && frame, this.#lines, byId("trends").clientWidth])) {
            this.#draw(samples, last);
        }
        const pointed = this.#pointed === undefined ? undefined : this.#nearest(samples, this.#pointed);
        const values = pointed?.values ?? numbersOf(shown.metrics);
        const cursor = pointed?.tick ?? (onScreen(this.#feed) instanceof Playback ? shown.tick : undefined);
        this.#plots.forEach((plot) => plot.showCursor(cursor));
        for (const [name, key] of this.#keys) {
            const value = values.get(name);
            setText(key.children[1], value === undefined ? "" : spell(value));
        }
        setText(byId("trend-note"), pointed ? `tick ${pointed.tick}` : this.#note());
    }

    /** @param {boolean} isOpen */
    #open(isOpen) {
        byId("trends").hidden = !isOpen;
        byId("open-trends").ariaPressed = String(isOpen);
        this.update();
    }

    #note() {
        const { isKnown, isPartial, names } = this.#history;
        if (isKnown && names.size === 0) {
            return "The metrics have no numbers yet.";
        }
        return isPartial ? "Some metrics are left out." : "";
    }

    /**
     * @param {Sample[]} samples
     * @param {number} tick
     * @returns {Sample | undefined}
     */
    #nearest(samples, tick) {
        const distance = (/** @type {Sample} */ sample) => Math.abs(sample.tick - tick);
        return samples.reduce((best, sample) => (distance(sample) < distance(best) ? sample : best), samples[0]);
    }

    #addKeys() {
        const isFirstChoice = this.#keys.size === 0 && this.#history.names.has(this.#wanted);
        for (const name of [...this.#history.names].slice(this.#keys.size)) {
            const key = button("", "", () => {
                this.#switch(name, !this.#lines.has(name));
                this.update();
            });
            key.append(make("span", "", name), make("b"));
            key.title = name;
            this.#keys.set(name, key);
            this.#switch(name, !isFirstChoice && this.#keys.size <= USUAL_LINES);
            byId("trend-keys").append(key);
        }
        if (this.#keys.has(this.#wanted)) {
            if (!this.#lines.has(this.#wanted)) {
                this.#switch(this.#wanted, true);
            }
            this.#keys.get(this.#wanted)?.scrollIntoView({ block: "nearest" });
            this.#wanted = "";
        }
    }

    /**
     * A metric that is named after some bodies has their colour.
     * @param {string} name
     */
    #colourOfNamesake(name) {
        const body = this.#feed.frame?.entities.find((each) => (each.label ?? each.team ?? each.kind) === name);
        return body && this.#colours.ofEntity(body, body.look ?? this.#run.scenery.looks[body.kind]);
    }

    /**
     * @param {string} name
     * @param {boolean} isOn
     */
    #switch(name, isOn) {
        const lines = new Map(this.#lines);
        const taken = [...lines.values()];
        const wanted = [this.#colourOfNamesake(name) ?? [], LEVEL_PALETTE].flat();
        const colour = wanted.find((each) => !taken.includes(each)) ?? wanted[taken.length % wanted.length];
        lines.delete(name);
        this.#lines = isOn ? lines.set(name, colour) : lines;
        const key = /** @type {HTMLButtonElement} */ (this.#keys.get(name));
        key.ariaPressed = String(isOn);
        key.style.setProperty("--colour", colour);
    }

    /**
     * @param {Sample[]} samples
     * @param {number} last
     */
    #draw(samples, last) {
        const names = [...this.#keys.keys()].filter((name) => this.#lines.has(name));
        const groups = groupByScale(names, samples);
        const low = samples[0]?.tick ?? 0;
        const ticks = { low, high: Math.max(last, low + (this.#run.mode === "live" ? FEWEST_TICKS : 1)) };
        this.#plots = groups.map((_, i) => this.#plots[i] ?? this.#newPlot());
        setChildren(
            byId("trend-plots"),
            this.#plots.map(({ element }) => element),
        );
        groups.forEach((group, i) => {
            const lines = group.names.map((name) => ({ name, colour: this.#lines.get(name) ?? "" }));
            this.#plots[i].show(lines, samples, union(group.ranges), ticks);
        });
    }

    #newPlot() {
        const pointAt = (/** @type {number | undefined} */ tick) => {
            this.#pointed = tick;
            this.update();
        };
        return new TrendPlot(pointAt, (tick) => {
            const shown = onScreen(this.#feed);
            if (shown instanceof Playback) {
                shown.seek(this.#nearest(this.#history.samples, tick)?.tick ?? tick);
            }
        });
    }
}
