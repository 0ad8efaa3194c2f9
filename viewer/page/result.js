// What a world's metrics say of its game. Tournaments read them by the same rules: see docs/tournaments.md.

const USUAL_SCORE = "score.*";

/**
 * Follows a path into the metrics. Its "*" branches, and names a side.
 * @param {unknown} value
 * @param {string[]} path
 * @param {string} side
 * @returns {[string, unknown][]}
 */
function collect(value, [step, ...rest], side) {
    if (step === undefined) {
        return typeof value === "object" ? [] : [[side, value]];
    }
    return Object.entries(Object(value))
        .filter(([key]) => step === "*" || key === step)
        .flatMap(([key, item]) => collect(item, rest, step === "*" ? key : side));
}

/**
 * Each side with its score, and what the score counts.
 * @param {unknown} metrics
 * @param {string} path As the scenery gives it.
 */
export function scoreOf(metrics, path = USUAL_SCORE) {
    const steps = path.split(".");
    return { sides: collect(metrics, steps, ""), unit: steps.filter((step) => step !== "*").at(-1) ?? "" };
}

/**
 * How a game stands that has ended with these metrics. A draw has no winner, and a world that is no game has no result.
 * @param {unknown} metrics
 * @param {string} [path]
 * @returns {{winner?: string} | undefined}
 */
export function resultOf(metrics, path) {
    const { winner, draw } = Object(metrics);
    const { sides } = scoreOf(metrics, path);
    if (typeof winner === "string" && winner !== "") {
        return { winner };
    }
    if (draw === true) {
        return {};
    }
    if (sides.length < 2 || sides.some(([, points]) => typeof points !== "number")) {
        return undefined;
    }
    const [first, second] = sides.sort((a, b) => Number(b[1]) - Number(a[1]));
    return first[1] === second[1] ? {} : { winner: first[0] };
}
