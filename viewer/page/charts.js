/** @import {TeamColours} from "./colours.js" */
/** @import {Sample} from "./levels.js" */
/** @import {Line} from "./plot.js" */
/** @import {Selection} from "./selection.js" */
/** @import {Chart, Feed, Run} from "./types.js" */
import { levelColour } from "./colours.js";
import { byId, clock, make, setChildren, setText } from "./dom.js";
import { chartTicks, TraceLevels } from "./levels.js";
import { Live } from "./live.js";
import { onScreen } from "./playback.js";
import { Plot } from "./plot.js";

const MOST_PLOTS = 64;
const SELECTED_COLOUR = "#ffffff";
/** Early in a run the chart spans less, down to this share, so that its lines have room. */
const SHORTEST = 1 / 6;

/**
 * The mean of a level over some entities at each sample.
 * @param {Sample[]} samples
 * @param {string} level
 * @param {(entity: Sample["entities"][0]) => boolean} counts
 * @returns {Line["points"]}
 */
function meansOf(samples, level, counts) {
    return samples.flatMap(({ tick, entities }) => {
        const values = entities.map((entity) => counts(entity) && entity.levels?.[level]);
        const known = values.filter((value) => typeof value === "number");
        return known.length > 0 ? [[tick, known.reduce((sum, value) => sum + value) / known.length]] : [];
    });
}

/** A plot for each level, up to the tick on screen: each team's mean, and the selected entity's own. */
export class Charts {
    /** @type {Map<string, Plot>} */
    #plots = new Map();
    /** @type {unknown[]} */
    #shown = [];
    #chart;
    #run;
    #feed;
    #levels;
    #selection;
    #colours;

    /**
     * @param {Chart} chart
     * @param {Run} run
     * @param {Feed} feed
     * @param {Selection} selection
     * @param {TeamColours} colours
     */
    constructor(chart, run, feed, selection, colours) {
        this.#chart = chart;
        this.#run = run;
        this.#feed = feed;
        this.#levels = feed instanceof Live ? feed.levels : new TraceLevels(run, () => this.update());
        this.#selection = selection;
        this.#colours = colours;
        setText(byId("chart-title"), chart.title);
        byId("chart").hidden = false;
    }

    update() {
        const { frame } = onScreen(this.#feed);
        if (!frame || (frame === this.#shown[0] && this.#selection.name === this.#shown[1])) {
            return;
        }
        const earlier = this.#levels.between(frame.tick - chartTicks(this.#run), frame.tick);
        byId("chart").ariaBusy = String(!earlier);
        if (earlier) {
            this.#shown = [frame, this.#selection.name];
            this.#draw(earlier, { tick: frame.tick, entities: frame.entities.filter(({ levels }) => levels) });
        }
    }

    /**
     * @param {Sample[]} earlier
     * @param {Sample} now
     */
    #draw(earlier, now) {
        const samples = [...earlier, now];
        const from = samples[0].tick;
        const length = Math.max(now.tick - from, SHORTEST * chartTicks(this.#run));
        const series = this.#seriesOf(now);
        const levels = [...new Set(now.entities.flatMap((entity) => Object.keys(entity.levels ?? {})))];
        const plots = levels.slice(0, MOST_PLOTS).map((level) => {
            const plot = this.#plots.get(level) ?? new Plot(this.#chart, level, levelColour(level));
            const lines = series.map((each) => ({ ...each, points: meansOf(samples, level, each.counts) }));
            const drawable = lines.filter(({ points }) => points.length > 0);
            plot.show(drawable, from, length);
            return /** @type {const} */ ([level, plot]);
        });
        this.#plots = new Map(plots);
        setChildren(
            byId("plots"),
            plots.map(([, plot]) => plot.element),
        );
        const keys = series.map(({ name, colour }) => {
            const key = make("span", "", name);
            key.style.setProperty("--colour", colour);
            return key;
        });
        byId("legend").replaceChildren(...keys);
        const [start, end] = [from, from + length].map((tick) => clock(tick / this.#run.tick_rate));
        setText(byId("chart-span"), `${start} to ${end}`);
    }

    /** @param {Sample} now */
    #seriesOf({ entities }) {
        /** @type {(Omit<Line, "points"> & {counts: Parameters<typeof meansOf>[2]})[]} */
        const series = [...new Set(entities.map(({ team }) => team))].map((team) => ({
            name: team ? `${team} mean` : "mean",
            colour: this.#colours.of(team),
            selected: false,
            counts: (entity) => entity.team === team,
        }));
        const name = entities.find((entity) => entity.name === this.#selection.name)?.name;
        if (name !== undefined) {
            series.push({ name, colour: SELECTED_COLOUR, selected: true, counts: (entity) => entity.name === name });
        }
        return series;
    }
}
