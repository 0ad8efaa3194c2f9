// A trace of the testbed, several windows of the page long.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useBrowser } from "./support.js";

describe("a trace", () => {
    const newTab = useBrowser();
    let tab, page;

    async function scrub(tick) {
        await page.fill("#timeline", String(tick));
        await tab.reaches(tick);
        return { digest: await tab.text("#digest"), place: await tab.place("red-runner-2") };
    }

    test("the timeline scrubs both ways", async () => {
        tab = await newTab();
        page = tab.page;
        await tab.open();
        const early = await scrub(40);
        const late = await scrub(580);
        assert.notEqual(late.digest, early.digest);
        assert.notDeepEqual(late.place, early.place);
        assert.deepEqual(await scrub(40), early);
        await page.click("#back");
        await tab.reaches(39);
        await page.keyboard.press(".");
        await tab.reaches(40);
    });

    test("the inspector and the diagram follow the timeline", async () => {
        await page.getByRole("button", { name: "red-runner-2", exact: true }).click();
        await tab.shows("#memory", "beliefs");
        const early = await tab.text("#memory");
        const latestRow = async () => Number((await tab.texts(".row .when")).at(-1));
        await scrub(300);
        await tab.until("later beliefs", async () => (await tab.text("#memory")) !== early);
        await tab.until("later messages", async () => (await latestRow()) > 270);
        await scrub(40);
        await tab.until("the same beliefs", async () => (await tab.text("#memory")) === early);
        await tab.until("earlier messages", async () => (await latestRow()) <= 40);
    });

    test("routine messages come on request, and a message leads to its tick", async () => {
        assert.ok(!(await tab.texts(".row")).some((row) => row.includes("inform sight")));
        await page.getByText("+ Routine").click();
        await tab.shows(".row", "inform sight");
        const tick = Number((await tab.texts(".row .when")).at(-40));
        await page.locator(".row").nth(-40).click();
        await page.getByText("Go to its tick").click();
        await tab.reaches(tick);
        assert.ok(tick < 40);
        await page.getByText("All", { exact: true }).click();
    });

    test("playing stops at the end", async () => {
        const last = Number(await page.getAttribute("#timeline", "max"));
        await scrub(last - 3);
        await page.click("#play");
        await tab.reaches(last);
        await tab.shows("#state", "Paused");
    });

    test("a server that goes away is reported", async () => {
        assert.deepEqual(tab.errors, []);
        await page.route("**/api/ticks*", (route) => route.abort());
        await page.fill("#timeline", "0");
        await tab.shows("#state", "Disconnected");
        await page.unroute("**/api/ticks*");
        await tab.reaches(0);
        tab.forgiveFailedFetches();
    });

    test("a wrong token is explained", async () => {
        tab = await newTab();
        await tab.page.goto(`${process.env.VIEWER_URL}0`);
        await tab.shows("#obstacle", "token");
        tab.forgiveFailedFetches();
    });
});
