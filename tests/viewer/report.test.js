// A study's report, which is a page of its own.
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
});
