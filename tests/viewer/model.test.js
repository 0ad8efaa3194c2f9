// Schelling's model in the page, live or as a trace. EXPECTED has what its last tick is like in a muster.Simulation.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertNear, inView, useBrowser } from "./support.js";

const { mode, side, teams, series } = JSON.parse(process.env.EXPECTED);
const LAST = series.happy.length - 1;
const COLOURS = { blue: "86,180,245", red: "255,122,61" };

/** Each line of the chart as pairs of tick and value, read off its axes. */
function readChart(figures, last) {
    return figures.flatMap((figure) => {
        const marks = [...figure.querySelectorAll(".level")].map((mark) => Number(mark.textContent));
        const [low, high] = [marks[0], marks.at(-1)];
        const names = [...figure.querySelectorAll("figcaption span")].map((name) => name.textContent);
        return [...figure.querySelectorAll("path")].map((path, i) => {
            const points = [...path.getAttribute("d").matchAll(/([\d.]+),([\d.]+)/g)];
            return [names[i], points.map(([, x, y]) => [(x * last) / 100, high - (y * (high - low)) / 100])];
        });
    });
}

describe("a model", () => {
    const newTab = useBrowser();

    test("its grid, its legend and its chart are drawn with no code of its own", async () => {
        const tab = await newTab();
        await tab.page.setViewportSize({ width: 1400, height: 900 });
        await tab.open();
        const chart = async () =>
            Object.fromEntries(await tab.page.locator(".trend").evaluateAll(readChart, LAST));
        await tab.until("the whole chart", async () => (await chart()).happy?.length === LAST + 1);
        const lines = await chart();
        assert.deepEqual(Object.keys(lines), Object.keys(series));
        for (const [name, points] of Object.entries(lines)) {
            points.forEach(([tick, value], i) => {
                assertNear(tick, i, 0.01);
                assertNear(value, series[name][i], 0.1);
            });
        }

        if (mode === "trace") {
            const area = tab.page.locator(".trend .area").first();
            await area.click({ position: { x: (await area.boundingBox()).width - 2, y: 5 } });
        }
        await tab.reaches(LAST);
        await tab.fitted();
        const cells = Array.from({ length: side * side }, (_, i) => [i % side, Math.floor(i / side)]);
        const colours = (await tab.coloursAt(cells.map(([x, y]) => inView([x, y, 0])))).map(String);
        const seen = colours.map((colour) => Object.keys(COLOURS).find((team) => COLOURS[team] === colour));
        assert.deepEqual(
            seen,
            cells.map((cell) => teams[cell]),
        );
        assert.deepEqual(await tab.texts("#key li"), ["blue resident50", "red resident50"]);

        await tab.page.locator("#trend-keys button", { hasText: "happy" }).click();
        await tab.until("one line less", async () => String(Object.keys(await chart())) === "moves");

        if (mode === "trace") {
            await tab.page.selectOption("#event-kind", "moves");
            const changes = series.moves.filter((moves, i) => i > 0 && moves !== series.moves[i - 1]).length;
            await tab.shows("#event-note", `${changes} of ${changes}`);
        }
    });
});
