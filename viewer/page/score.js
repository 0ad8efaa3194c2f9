/** @import {TeamColours} from "./colours.js" */
/** @import {Feed, Frame, Run} from "./types.js" */
import { captionsAt } from "./captions.js";
import { cssColour } from "./colours.js";
import { byId, make } from "./dom.js";
import { resultOf, scoreOf } from "./result.js";
import { tree } from "./tree.js";

/** A narrow page keeps this much room above the scene, over however many lines the score wraps. */
function measure() {
    byId("stage").style.setProperty("--score-height", `${byId("score").offsetHeight}px`);
}

/** The score above the scene with its captions, at the end the result, and the other metrics. */
export class Score {
    #shown = "";
    #run;
    #colours;

    /**
     * @param {Run} run
     * @param {TeamColours} colours
     */
    constructor(run, colours) {
        this.#run = run;
        this.#colours = colours;
        addEventListener("resize", measure);
    }

    /** @param {Feed} feed The one on the screen. */
    show({ frame, state, messages }) {
        if (!frame) {
            return;
        }
        const { scenery, complete, last_tick: lastTick } = this.#run;
        const final = state === "ended" || (complete === true && frame.tick === lastTick);
        const result = final ? resultOf(frame.metrics, scenery.score) : undefined;
        const captions = captionsAt(scenery.captions ?? [], frame, messages, result !== undefined);
        const text = JSON.stringify([frame.metrics, final, captions]);
        if (text === this.#shown) {
            return;
        }
        this.#shown = text;
        byId("metrics").replaceChildren(tree(frame.metrics));
        const { sides, unit } = scoreOf(frame.metrics, scenery.score);
        const parts = [
            ...(result ? [make("h2", "result", result.winner === undefined ? "Draw" : `${result.winner} wins`)] : []),
            ...sides.map(([name, points]) => this.#side(frame, name, points)),
            ...(captions.length > 0 ? [make("p", "captions", captions.join(" · "))] : []),
        ];
        byId("score").replaceChildren(...parts, make("small", "", sides.length > 0 ? unit : ""));
        byId("score").classList.toggle("final", final);
        byId("score").hidden = parts.length === 0;
        measure();
    }

    /**
     * A side that is one body has that body's colour.
     * @param {Frame} frame
     * @param {string} name
     * @param {unknown} points
     */
    #side(frame, name, points) {
        const own = frame.entities.find((entity) => entity.name === name)?.look?.colour;
        const side = make("div", "side", make("span", "", name), make("b", "", tree(points)));
        side.style.setProperty("--colour", own === undefined ? this.#colours.of(name) : cssColour(own));
        return side;
    }
}
