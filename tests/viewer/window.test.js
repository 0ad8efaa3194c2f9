// The testbed, paused at tick 0.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { viewThroughProxy } from "./proxy.js";
import { muster, useBrowser } from "./support.js";

describe("any window", () => {
    const newTab = useBrowser();

    test("behind a proxy's host and path, the page shows the run and commands it", async (context) => {
        const tab = await newTab();
        await tab.open(await viewThroughProxy(context));
        await tab.page.click("#step");
        await tab.reaches(1);
        assert.equal(muster("status").tick, 1);
        await tab.stopRun();
    });
});
