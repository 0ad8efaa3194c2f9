/** @import {TeamColours} from "./colours.js" */
import { byId, make } from "./dom.js";
import { tree } from "./tree.js";

/**
 * Follows a path into the metrics. Its "*" branches, and names a side.
 * @param {unknown} value
 * @param {string[]} path
 * @param {string} side
 * @returns {[string, unknown][]}
 */
function collect(value, [step, ...rest], side) {
    if (step === undefined) {
        return [[side, value]];
    }
    return Object.entries(Object(value))
        .filter(([key]) => step === "*" || key === step)
        .flatMap(([key, item]) => collect(item, rest, step === "*" ? key : side));
}

/** The score above the scene, and the other metrics. */
export class Score {
    #shown = "";
    #path;
    #colours;

    /**
     * @param {string | undefined} path
     * @param {TeamColours} colours
     */
    constructor(path, colours) {
        this.#path = path?.split(".");
        this.#colours = colours;
    }

    /**
     * @param {unknown} metrics
     * @param {boolean} final
     */
    show(metrics, final) {
        byId("score").classList.toggle("final", final);
        const text = JSON.stringify(metrics);
        if (text === this.#shown) {
            return;
        }
        this.#shown = text;
        byId("metrics").replaceChildren(tree(metrics));
        const sides = (this.#path ? collect(metrics, this.#path, "") : []).map(([name, points]) => {
            const side = make("div", "side", make("span", "", name), make("b", "", tree(points)));
            side.style.setProperty("--colour", this.#colours.of(name));
            return side;
        });
        const unit = this.#path?.filter((step) => step !== "*").at(-1) ?? "";
        byId("score").replaceChildren(...sides, make("small", "", unit));
        byId("score").hidden = sides.length === 0;
    }
}
