// The reports of a study and a tournament, which are pages of their own.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useBrowser } from "./support.js";

describe("a report", () => {
    const newTab = useBrowser();

    test("nothing scrolls sideways, even with every part open", async () => {
        const { page } = await newTab();
        await page.goto(process.env.VIEWER_URL);
        await page.locator("details").evaluateAll((all) => all.forEach((each) => (each.open = true)));
        assert.ok((await page.locator(".effects").count()) > 0);
        for (const width of [360, 640, 1000]) {
            await page.setViewportSize({ width, height: 800 });
            const tooWide = await page
                .locator("html, details")
                .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.tagName));
            assert.deepEqual(tooWide, [], `at ${width} px`);
        }
    });

    test("a cross table that is too wide scrolls by itself, and keeps each record on one line", async () => {
        const { page } = await newTab({ viewport: { width: 360, height: 800 } });
        await page.goto(process.env.TOURNAMENT_URL);
        // As many columns as a class would have, without playing its matches.
        await page.locator("#cross tr").evaluateAll((rows) => {
            rows.forEach((row) => row.append(...Array.from({ length: 20 }, () => row.lastChild.cloneNode(true))));
        });
        const overflows = (selector) => page.locator(selector).evaluate((it) => it.scrollWidth > it.clientWidth);
        assert.deepEqual([await overflows("html"), await overflows(".wide")], [false, true]);
        const lines = await page.locator("#cross td.n").evaluateAll((all) =>
            all.map((cell) => {
                const range = new Range();
                range.selectNodeContents(cell);
                return range.getClientRects().length;
            }),
        );
        assert.deepEqual([...new Set(lines)], [1]);
    });
});
