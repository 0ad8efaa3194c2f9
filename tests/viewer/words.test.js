// A model whose label, layers and metric are all called MARKUP.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { MARKUP, useBrowser } from "./support.js";

describe("a model's words", () => {
    const newTab = useBrowser();

    test("stay text in the legend, the switches and the chart", async () => {
        const tab = await newTab();
        await tab.open();
        for (const place of ["#key li", "#trend-keys button", ".trend figcaption"]) {
            await tab.shows(place, MARKUP);
        }
        assert.deepEqual(await tab.texts("#key li"), [`${MARKUP}1`, `${MARKUP}0 to 1`]);
        assert.equal(await tab.count(".injected"), 0);
    });
});
