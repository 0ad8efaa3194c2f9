// The shipped table with a person playing white, and then the trace of that game. Each test goes on from the last.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { muster, useBrowser } from "../../../tests/viewer/support.js";

const DIAMETER = 0.0525;
const DECAY_PER_S = -Math.log(0.5);
const SPEED = 1.5;

// The red is put halfway from the white to a corner pocket, so a full hit pots it.
const WHITE = [0.737, -0.146];
const POCKET = [0, -1.778 / 2];
const RED = WHITE.map((value, axis) => (value + POCKET[axis]) / 2);
const ANGLE_DEG = (Math.atan2(RED[1] - WHITE[1], RED[0] - WHITE[0]) * 180) / Math.PI;
const GAP = Math.hypot(RED[0] - WHITE[0], RED[1] - WHITE[1]) - DIAMETER;
const CONTACT_S = -Math.log(1 - (DECAY_PER_S * GAP) / SPEED) / DECAY_PER_S;

function inView([x, y]) {
    return { x, y: 0, z: -y };
}

function distance(a, b) {
    return Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}

describe("billiards", () => {
    const newTab = useBrowser();
    let tab, page, struck;

    const dial = (path) => `.dial[title="settings.${path}"]`;

    async function define(path, text) {
        await page.fill("#dial-path", `settings.${path}`);
        await page.fill("#dial-text", text);
        await page.keyboard.press("Enter");
    }

    async function showsTheContact() {
        await page.getByRole("button", { name: "white meets red", exact: true }).click();
        await tab.frame();
        await tab.shows(".moment.selected", "white meets red");
        await tab.shows("#markers", "white meets red");
        const [white, red] = [await tab.body("white"), await tab.body("red")];
        assert.equal(white.width, DIAMETER);
        assert.ok(Math.abs(distance(white, red) - DIAMETER) < 1e-6, `${distance(white, red)} apart`);
        assert.ok(distance(red, inView(RED)) < 1e-6);
        const seconds = parseFloat(await tab.text(".moment.selected .hint"));
        assert.ok(Math.abs(seconds - struck - CONTACT_S) < 0.001, `at ${seconds} s`);
    }

    test("a bad definition is refused at its position, and the old one stands", async () => {
        tab = await newTab();
        page = tab.page;
        await tab.open();
        await page.fill("#find-dial", "red_points");
        await tab.shows(dial("scoring.pot_points"), /depends on.*red_points/);
        await page.click(dial("scoring.red_points"));
        await define("scoring.red_points", "1 + canon_points");
        await tab.shows("#dial-verdict .refusal", 'did you mean "cannon_points"');
        assert.equal(await tab.text("#dial-verdict mark"), "canon_points");
        assert.equal(muster("status").dials.find(({ path }) => path.endsWith(".red_points")).text, "3");
        assert.equal(await tab.text(dial("scoring.red_points")), "red_points3");
        assert.match(tab.errors.shift(), /status of 400/, "the browser logs every refused request");
    });

    test("definitions are added, changed and removed, and one that nothing reads says so", async () => {
        await page.fill("#find-dial", "");
        await define("scoring.jackpot", "target_score + 7");
        await tab.shows("#dial-verdict", "nothing reads it");
        await define("table.pocket_size", "0.2");
        await tab.shows(dial("table.pocket_size"), "nothing reads it");
        await page.click("#remove-dial");
        await tab.shows("#dial-verdict", "Removed");
        await page.locator(dial("table.pocket_size")).waitFor({ state: "detached" });
        await define("scoring.Cannon_points", "4");
        await tab.shows("#dial-verdict", "cannon_points: In force");
        await define("balls.red.at", `[${RED}]`);
        await tab.until("the red moves", async () => distance(await tab.body("red"), inView(RED)) < 1e-9);
    });

    test("a longer table stays in view", async () => {
        await define("table.length", "4.5");
        await tab.until("the cloth grows", async () => (await tab.body("cloth")).width === 4.5);
        const stage = await page.locator("#stage").boundingBox();
        const [x] = await tab.pixel(inView([4.5, POCKET[1]]));
        assert.ok(x < stage.x + stage.width);
        await define("table.length", "3.569");
        await tab.until("the cloth shrinks", async () => (await tab.body("cloth")).width === 3.569);
    });

    test("a drag aims, and an impossible stroke is refused", async () => {
        await page.click("#step");
        await tab.shows("#score .captions", /^white to play$/);
        muster("kill", "white");
        await tab.shows("#move-hindrance", "white is down");
        muster("restart", "white");
        await page.locator("#move-hindrance").waitFor({ state: "hidden" });
        await tab.shows("#move-label", "white");
        await tab.drag(inView(WHITE), inView(RED));
        assert.ok(Math.abs(Number(await page.inputValue("#move-first")) - ANGLE_DEG) < 2);
        await page.fill("#move-second", "1000");
        const draft = () => Promise.all(["#move-first", "#move-second", "#dial-text"].map((id) => page.inputValue(id)));
        const before = await draft();
        for (const state of ["hidden", "visible"]) {
            await page.click("#replay");
            await Promise.all(["#move", "#dial-form"].map((id) => page.locator(id).waitFor({ state })));
        }
        assert.deepEqual(await draft(), before, "a replay keeps the aim and the form");
        await page.focus("#move-second");
        await page.keyboard.press("Enter");
        await tab.shows("#move-refusal", /Refused.*speed/);
    });

    test("an exact stroke pots the red, and wins by a definition that changes in mid-shot", async () => {
        await page.fill("#move-first", String(ANGLE_DEG));
        await page.fill("#move-second", String(SPEED));
        await page.keyboard.press("Enter");
        await page.locator("#move").waitFor({ state: "hidden" });
        struck = muster("status").tick / 30;
        muster("step", "3");
        await define("scoring.red_points", "jackpot");
        await tab.shows(`${dial("scoring.red_points")} output`, "57");
        await page.click("#play");
        await tab.shows("#score.final", /^white winswhite57yellow0stroke 1 scored 57points$/);
    });

    test("the trace's slow motion shows the contact", async () => {
        const file = process.env.TRACE_URL_FILE;
        await tab.until("the trace is served", () => existsSync(file) && readFileSync(file, "utf8").endsWith("\n"));
        await tab.open(readFileSync(file, "utf8").trim());
        await showsTheContact();
        // Sampled in the page, which misses no frame however slow the machine is.
        const gaps = await page.getByLabel("Slow motion: white meets red").evaluate(async (button) => {
            const place = (name) => window.drawn.scene.getObjectByName(name).position;
            const seen = [];
            button.click();
            do {
                await new Promise(requestAnimationFrame);
                seen.push(place("white").distanceTo(place("red")));
            } while (document.body.dataset.state === "running");
            return seen;
        });
        assert.ok(gaps[0] > 3 * DIAMETER && gaps.at(-1) > 3 * DIAMETER, String(gaps));
        const nearest = Math.min(...gaps);
        assert.ok(nearest > DIAMETER - 1e-6 && nearest < 1.5 * DIAMETER, String(gaps));
    });

    test("the trace lists the definitions of its time, and lets none be changed", async () => {
        await page.fill("#find-dial", "jackpot");
        await tab.shows(".dial", /^red_points57jackpot/);
        await tab.shows("#dial-count", "read-only");
        await page.locator(".dial").first().click();
        assert.ok(await page.isHidden("#dial-form"));
    });
});
