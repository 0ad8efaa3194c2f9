// The small scenario, paused at tick 0.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { inView, muster, useBrowser } from "../../../tests/viewer/support.js";

const SIDE = 25;
const GROWN = "47,125,67";
const COLOURS = { sheep: "242,244,248", wolf: "255,122,61" };

describe("wolves and sheep", () => {
    const newTab = useBrowser();

    test("the grown grass and the living animals are those of the run", async () => {
        const tab = await newTab();
        await tab.page.setViewportSize({ width: 1800, height: 1300 });
        await tab.open();
        muster("step", "12");
        await tab.reaches(12);
        await tab.frame();
        const { entities, metrics } = muster("status");
        const animals = entities.filter(({ kind }) => kind in COLOURS);
        assert.ok(metrics.sheep > 0 && metrics.wolves > 0 && animals.length === metrics.sheep + metrics.wolves);
        assert.deepEqual((await tab.texts("#key li")).slice(0, 2), [`sheep${metrics.sheep}`, `wolf${metrics.wolves}`]);

        const painted = await tab.coloursAt(animals.map(({ position }) => inView(position)));
        assert.deepEqual(
            painted.map(String),
            animals.map(({ kind }) => COLOURS[kind]),
        );

        const taken = new Set(animals.map(({ position: [x, y] }) => Math.round(y) * SIDE + Math.round(x)));
        const free = [...Array(SIDE * SIDE).keys()].filter((cell) => !taken.has(cell));
        const shades = Buffer.from(entities.find(({ raster }) => raster).raster.cells, "hex");
        assert.equal(shades.filter((shade) => shade === 0).length, metrics.grass);
        const ground = await tab.coloursAt(free.map((cell) => inView([cell % SIDE, Math.floor(cell / SIDE), 0])));
        assert.deepEqual(
            ground.map((colour) => String(colour) === GROWN),
            free.map((cell) => shades[cell] === 0),
        );
        await tab.stopRun();
    });
});
