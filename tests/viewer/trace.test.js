// A trace of the testbed, several windows of the page long.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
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

    test("a diagram that was scrolled back follows a jump", async () => {
        await scrub(580);
        const latestRow = async () => Number((await tab.texts(".row .when")).at(-1));
        await tab.until("later messages", async () => (await latestRow()) > 500);
        await page.locator("#scroller").evaluate((scroller) => (scroller.scrollTop = 0));
        await tab.shows("#latest", "Held at tick 580");
        await page.fill("#wanted-tick", "100");
        await page.keyboard.press("Enter");
        await tab.reaches(100);
        await tab.until("earlier messages", async () => (await latestRow()) <= 100);
    });

    test("the inspector leaves a slow agent at once, and asks again after a failure", async () => {
        const held = [];
        const choose = (name) => page.getByRole("button", { name, exact: true }).click();
        await page.route("**/api/agent?name=red-runner-1*", (route) => held.push(route));
        await page.route("**/api/agent?name=red-steward*", (route) => route.abort(), { times: 1 });
        await choose("red-runner-1");
        await tab.until("the slow request", () => held.length > 0);
        await choose("red-steward");
        await tab.shows("#inspected", "red-steward");
        await tab.shows("#memory", "agenda");
        await page.unrouteAll({ behavior: "ignoreErrors" });
        await page.keyboard.press("Escape");
        tab.forgiveFailedFetches();
    });

    test("events are marked, and next and previous go to the ticks at which the score changes", async () => {
        const score = async () => (await tab.texts("#score b")).reduce((sum, text) => sum + Number(text), 0);
        await scrub(0);
        await tab.shows("#event-note", /^0 of [1-9]/);
        await page.click("#next-event");
        await tab.shows("#event-note", "0 → 1");
        const first = await tab.tick();
        assert.ok((await score()) > 0);
        assert.match(await page.getAttribute("#event-marks i", "title"), new RegExp(`^tick ${first}:`));
        await scrub(first - 1);
        await tab.until("no score a tick earlier", async () => (await score()) === 0);
        await scrub(first + 1);
        await page.keyboard.press("b");
        await tab.reaches(first);
    });

    test("a click on a metric charts it, and the legend names the colours", async () => {
        await page.locator("#metrics .branch .branch", { hasText: /^red/ }).getByText("done").click();
        await tab.shows(".trend figcaption", "teams.red.done");
        assert.equal(await tab.count("#trend-keys [aria-pressed=true]"), 1);
        await page.keyboard.press("m");
        assert.deepEqual((await tab.texts("#key li")).slice(0, 2), ["blue", "red"]);
        await tab.shows("#key li", "runner4");
    });

    test("a message has the causes that `muster why` gives, and a reload keeps the place", async () => {
        await scrub(300);
        await page.getByRole("button", { name: "red-runner-2", exact: true }).click();
        await page.fill("#filter", "accept-proposal");
        await page.locator(".row").last().click();
        await page.getByText("Why?").click();
        await page.waitForURL(/why=/);
        await page.reload();
        await tab.reaches(300);
        await tab.shows("#inspected", "red-runner-2");
        await tab.shows("#letter-title", "accept-proposal");
        assert.equal(await page.inputValue("#filter"), "accept-proposal");
        await tab.shows("#chain", "in answer to");
        const ids = (await tab.texts("#chain small")).map((text) => parseInt(text.slice(1)));
        const words = ["why", ids[0], process.env.TRACE, "--json"];
        const lines = String(execFileSync(process.env.MUSTER, words, { stdio: "pipe" })).trim().split("\n");
        assert.ok(ids.length > 3);
        assert.deepEqual(ids, lines.map((line) => JSON.parse(line).id).reverse());
        await page.evaluate(() => (location.hash = "tick=7"));
        await tab.reaches(7);
        await page.locator("#causes").waitFor({ state: "hidden" });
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
