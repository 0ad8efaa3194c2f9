// Rasters, segments, the legend, and bodies that come and go, in worlds that exist only as scene descriptions.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { openLive } from "./mock.js";
import { inView, MARKUP, useBrowser } from "./support.js";

const DISC = { shape: "cylinder", size: [0.5, 0.5, 0.05], labelled: false };
const SCENERY = { up: "z", meshes: [], looks: {}, flat: true, other_look: DISC, legend: true };

function layer(name, cells, more) {
    const colours = [0x000000, 0xff0000, 0xffff00];
    const raster = { size: [3, 2], columns: 3, rows: 2, cells, colours, min: 0, max: 9 };
    return { name, kind: "layer", position: [-0.5, -0.5, 0], details: {}, fixture: true, raster, ...more };
}

function body(name, kind, x, y) {
    return { name, kind, position: [x, y, 0], details: {} };
}

function processesOf(...bodies) {
    return [{ name: "environment" }, ...bodies.map(({ name, kind }) => ({ name, role: kind, state: "up" }))];
}

describe("spaces", () => {
    const newTab = useBrowser();
    const CELLS = [0, 1, 2, 3, 4, 5].map((cell) => inView([cell % 3, Math.floor(cell / 3), 0]));

    test("a raster has its cells row after row, follows the ticks, and may be covered by an overlay", async () => {
        const tab = await newTab();
        const moss = layer(MARKUP, "ffffffffffff", { overlay: "moss" });
        const now = { tick: 0, entities: [layer("layer heat", "0033ff00cc00"), moss] };
        await openLive(tab, now, () => [], SCENERY);
        const colours = async () => (await tab.coloursAt(CELLS)).map(String);
        assert.deepEqual(await colours(), ["0,0,0", "102,0,0", "255,255,0", "0,0,0", "255,153,0", "0,0,0"]);
        assert.deepEqual(await tab.texts("#key li"), ["heat0 to 9"]);

        Object.assign(now, { tick: 1, entities: [layer("layer heat", "ff0000000000"), moss] });
        await tab.until("the next raster", async () => (await colours())[0] === "255,255,0");
        assert.equal((await colours())[2], "0,0,0");
        await tab.page.keyboard.press("1");
        await tab.until("the overlay", async () => (await colours()).every((colour) => colour === "255,255,0"));
        assert.equal(await tab.count("#key li"), 2);
        assert.equal(await tab.count(".injected"), 0);
    });

    test("bodies come and go, even the selected one, and each kind keeps its colour", async () => {
        const tab = await newTab();
        const ground = layer("layer heat", "000000000000");
        const [ann, bob, cy] = [body("ann", "ant", 0, 0), body("bob", "bee", 1, 1), body("cy", "ant", 2, 1)];
        const now = { tick: 0, entities: [ground, ann, bob], processes: processesOf(ann, bob) };
        await openLive(tab, now, () => [], SCENERY);
        const [ant, , , , bee] = (await tab.coloursAt(CELLS)).map(String);
        assert.equal(new Set([ant, bee, "0,0,0"]).size, 3);
        await tab.page.mouse.click(...(await tab.pixel(CELLS[0])));
        await tab.shows(".tag.selected", "ann");

        Object.assign(now, { tick: 1, entities: [ground, cy, bob], processes: processesOf(cy, bob) });
        await tab.shows("#agents .name", "cy");
        await tab.frame();
        assert.deepEqual(await tab.texts("#agents .name"), ["bob", "cy"]);
        assert.deepEqual((await tab.coloursAt(CELLS)).map(String), ["0,0,0", "0,0,0", "0,0,0", "0,0,0", bee, ant]);
        assert.deepEqual(await tab.texts("#key li"), ["ant1", "bee1", "heat0 to 9"]);
        assert.equal(await tab.count(".tag"), 0);
    });

    test("the chart is completed by the news of the run's end", async () => {
        const tab = await newTab();
        const now = { tick: 0, entities: [body("ann", "ant", 0, 0)], metrics: { n: 0 } };
        await openLive(tab, now, () => [], SCENERY);
        const history = { from: 0, every: 5, count: 3, partial: false, series: { n: [0, 4, 2] } };
        Object.assign(now, { state: "ended", tick: 10, metrics: { n: 2 }, history });
        await tab.page.locator('.trend path[d="M0.00,100.00h0L50.00,0.00L100.00,50.00"]').waitFor();
    });

    test("segments are separate lines, which the camera takes in", async () => {
        const tab = await newTab();
        const segments = [0, 10, 20, 30].map((x) => [x, x / 2, 0]);
        const now = { tick: 0, entities: [{ ...body("the edges", "edges", 0, 0), fixture: true, segments }] };
        await openLive(tab, now, () => [], SCENERY);
        const isCrossed = async (x) => {
            const across = Array.from({ length: 41 }, (_, i) => inView([x, x / 2 + (i - 20) / 40, 0]));
            return (await tab.coloursAt(across)).some(([, , blue]) => blue > 0);
        };
        assert.deepEqual([await isCrossed(1), await isCrossed(15), await isCrossed(29)], [true, false, true]);
    });
});
