// The documented command, with a person playing blue who opens the page late. The run is paused, so that the game is
// always the same. Each test goes on from the last.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { describe, test } from "node:test";
import { assertNear, inView, muster, useBrowser } from "../../../tests/viewer/support.js";

const blue = () => muster("status").entities.find(({ name }) => name === "blue");

describe("G-Bots, opened late", () => {
    const newTab = useBrowser();
    let tab, page, result;

    /** Of the sight line on the screen, anticlockwise from the right. */
    async function sightDegrees() {
        const [x1, y1, x2, y2] = (await page.getAttribute("#sights .sight", "points")).split(/[ ,]/).map(Number);
        return (Math.atan2(y1 - y2, x2 - x1) * 180) / Math.PI;
    }

    const turnBetween = (a, b) => Math.abs(((a - b + 540) % 360) - 180);

    test("the game has waited, and neither pointing nor clicking starts it", async () => {
        tab = await newTab({ serviceWorkers: "allow" });
        page = tab.page;
        await tab.open();
        await tab.shows("#pad-ready:visible", "The game waits for you");
        await tab.shows("#score", "blue3green3red3yellow3");
        const [x, y] = await tab.pixel(inView(blue().position));
        await page.mouse.click(x + 60, y);
        await tab.until("the sight follows the mouse", async () => turnBetween(await sightDegrees(), 0) < 2);
        muster("step", "5");
        const { waiting_for: awaited, metrics } = muster("status");
        assert.deepEqual([awaited, metrics.throws, metrics.launches], [["blue"], 0, 0]);
    });

    test("after Start, the sight follows the keys, though the mouse rests on the scene", async () => {
        await page.click("#pad-start");
        await page.locator("#pad-ready").waitFor({ state: "hidden" });
        await page.mouse.move(500, 100);
        const turning = page.waitForResponse((response) => response.request().postDataJSON()?.content?.turn === 1);
        await page.keyboard.down("j");
        await turning;
        const before = blue().details.aim_deg;
        muster("step", "15");
        const after = blue().details.aim_deg;
        assertNear(turnBetween(after, before), 180 / Math.PI, 1); // half a second at 2 rad/s
        await page.keyboard.up("j");
        await tab.until("the sight is on the arm", async () => turnBetween(await sightDegrees(), after) < 2);
    });

    test("the card says when the agent is down, and when the bot is out", async () => {
        muster("kill", "blue");
        await tab.shows("#pad-hindrance", "blue is down");
        muster("restart", "blue");
        await page.locator("#levers").waitFor();
        while (!blue().faded) {
            muster("step", "60");
        }
        await tab.shows("#pad-hindrance", "You are out");
        assert.equal(await tab.count("#sights *"), 0);
    });

    test("the banner names the last bot left, and the inspector says that the run has ended", async () => {
        await page.getByRole("button", { name: "referee", exact: true }).click();
        await tab.shows("#memory", "kick_off");
        await tab.until("the page is kept", () => page.evaluate(async () => !!(await caches.match("main.js"))));
        await page.selectOption("#speed", "0");
        await page.click("#play");
        await tab.shows("#score.final .result", /wins$/);
        const left = (await tab.texts("#score .side")).filter((text) => !text.endsWith("0"));
        assert.deepEqual([await tab.text("#score .result")], left.map((text) => text.replace(/\d$/, " wins")));
        result = await tab.text("#score");
        await tab.shows("#memory:visible", "The run has ended");
        assert.doesNotMatch(await page.innerText("#inspector"), /does not answer/);
    });

    test("once the server has gone, a reload still shows the result, with every icon", async () => {
        await tab.until("the command has returned", () => existsSync(process.env.ENDED_FILE));
        tab.forgiveFailedFetches();
        await page.reload();
        await tab.shows("#score.final", result);
        await tab.shows("#state", "Ended");
        await page.click("#open-help");
        await tab.until("the scene", async () => (await tab.picture()).painted > 0.05);
        assert.deepEqual(tab.errors, []);
    });

    test("the browser keeps no token, and another run's URL on that port does not get this result", async () => {
        const url = new URL(page.url());
        const kept = await page.evaluate(async () => {
            const requests = await (await caches.open("muster-page")).keys();
            return JSON.stringify([sessionStorage, localStorage, requests.map((it) => [it.url, it.referrer])]);
        });
        assert.ok(kept.includes("main.js") && !kept.includes(url.searchParams.get("token")));
        url.searchParams.set("token", "another");
        await page.goto(url.href);
        await tab.shows("#obstacle", "The run cannot be opened");
        assert.ok(await page.isHidden("#score"));
        tab.forgiveFailedFetches();
    });
});
