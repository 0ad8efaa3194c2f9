// The shipped goal game, paused at tick 0.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { muster, useBrowser } from "../../../tests/viewer/support.js";

describe("the goal game", () => {
    const newTab = useBrowser();

    test("soldiers move in the fort, and each shows its beliefs and intention", async () => {
        const tab = await newTab();
        await tab.open();
        const before = await tab.picture();
        const places = () => Promise.all([1, 2, 3, 4, 5, 6].map((i) => tab.place(`red-soldier-${i}`)));
        const start = await places();
        assert.ok(before.painted > 0.15 && before.colours > 200, JSON.stringify(before));
        muster("step", "60");
        await tab.reaches(60);
        assert.ok((await places()).some(({ x, y }, i) => Math.hypot(x - start[i].x, y - start[i].y) > 5));
        await tab.shows("#score", "red0");

        const soldier = muster("status").entities.find(({ details }) => details.goal === "flag" && details.alive);
        await tab.page.getByRole("button", { name: soldier.name, exact: true }).click();
        await tab.shows("#memory section", /^intention.*goalflag/);
        await tab.shows("#memory section", /^beliefs.*health\d/);
        await tab.shows(".row", /propose bid · flag · distance \d/);
        await tab.shows(".row", /reject-proposal \S+ wins with \d+\.\d m/);

        await tab.page.click("#replay");
        await tab.page.fill("#timeline", "0");
        await tab.shows("#inspected-tick", /^tick 0$/);
        await tab.shows("#memory section", /^memory/);
        assert.doesNotMatch(await tab.text("#memory"), /intention/);
        await tab.stopRun();
    });
});
