// The testbed, paused at tick 0. Each test goes on from where the one before has left it.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { MARKUP, muster, useBrowser } from "./support.js";

describe("a live run", () => {
    const newTab = useBrowser();
    let tab, page;

    test("runners move on a canvas that is not blank", async () => {
        tab = await newTab();
        page = tab.page;
        await tab.open();
        const before = await tab.picture();
        const places = () => Promise.all([1, 2].map((i) => tab.place(`red-runner-${i}`)));
        const start = await places();
        assert.ok(before.painted > 0.15 && before.colours > 200, JSON.stringify(before));
        muster("step", "60");
        await tab.reaches(60);
        assert.notEqual((await tab.picture()).hash, before.hash);
        assert.ok((await places()).some(({ x, y }, i) => Math.hypot(x - start[i].x, y - start[i].y) > 5));
        await tab.shows("#score", `red${muster("status").metrics.teams.red.done}`);
    });

    test("each camera key moves the camera its own way", async () => {
        const home = await tab.camera();
        const [yaw, pitch] = [home.yaw, home.pitch].map((degrees) => (degrees * Math.PI) / 180);
        const axes = {
            forward: [-Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), -Math.cos(yaw) * Math.cos(pitch)],
            right: [Math.cos(yaw), 0, -Math.sin(yaw)],
            up: [Math.sin(yaw) * Math.sin(pitch), Math.cos(pitch), Math.cos(yaw) * Math.sin(pitch)],
        };
        const change = (from, to) => {
            const along = ([x, y, z]) => x * (to.x - from.x) + y * (to.y - from.y) + z * (to.z - from.z);
            return [
                ...Object.entries(axes).map(([name, axis]) => [name, along(axis)]),
                ...["yaw", "pitch", "roll"].map((name) => [name, to[name] - from[name]]),
            ]
                .filter(([, amount]) => Math.abs(amount) > 0.5)
                .map(([name, amount]) => (amount > 0 ? "+" : "-") + name);
        };
        const moves = {
            w: "+forward",
            s: "-forward",
            d: "+right",
            a: "-right",
            Control: "+up",
            Shift: "+up",
            Space: "-up",
        };
        const turns = {
            ArrowLeft: "+yaw",
            ArrowRight: "-yaw",
            ArrowUp: "+pitch",
            ArrowDown: "-pitch",
            e: "-roll",
            q: "+roll",
        };
        let last = home;
        for (const [key, expected] of Object.entries({ ...moves, ...turns })) {
            await page.keyboard.press(key);
            const now = await tab.camera();
            assert.deepEqual(change(last, now), [expected], key);
            last = now;
        }
        await page.keyboard.down("q");
        await tab.until("a held key goes on turning", async () => (await tab.camera()).roll > last.roll + 5);
        await page.keyboard.up("q");
        await page.keyboard.press("t");
        assert.deepEqual(await tab.camera(), { ...last, yaw: home.yaw, pitch: home.pitch, roll: 0 });
        await page.keyboard.press("r");
        assert.deepEqual(await tab.camera(), home);
    });

    test("F1 fills the screen, and H shows the help", async () => {
        const isFull = () => page.evaluate(() => document.fullscreenElement !== null);
        await page.keyboard.press("F1");
        await tab.until("full screen", isFull);
        await page.keyboard.press("F1");
        await tab.until("a window again", async () => !(await isFull()));
        await tab.fitted();
        await page.keyboard.press("h");
        await tab.shows("#help", "Reset the orientation");
        await page.keyboard.press("Escape");
        await page.locator("#help").waitFor({ state: "hidden" });
    });

    test("the mouse orbits, pans and zooms", async () => {
        const drag = async (button) => {
            await page.mouse.move(450, 300);
            await page.mouse.down({ button });
            await page.mouse.move(500, 300);
            await page.mouse.up({ button });
            return tab.camera();
        };
        const home = await tab.camera();
        const orbited = await drag("left");
        assert.ok(orbited.yaw < home.yaw - 5 && orbited.x !== home.x && orbited.y === home.y);
        const panned = await drag("right");
        assert.ok(panned.yaw === orbited.yaw && panned.x < orbited.x - 5);
        await page.mouse.wheel(0, -300);
        await tab.until("the camera comes nearer", async () => (await tab.camera()).y < panned.y - 5);
        await page.keyboard.press("r");
        await tab.frame();
    });

    test("a click on a runner shows its beliefs", async () => {
        const runner = muster("status").entities.find(({ name }) => name === "red-runner-1");
        const stage = await page.locator("#stage").boundingBox();
        const { x, y } = await tab.place(runner.name);
        await page.mouse.click(stage.x + x, stage.y + y + 3);
        await tab.shows("#inspected", /^red-/);
        await page.getByRole("button", { name: runner.name, exact: true }).click();
        await tab.shows("#memory section", /^beliefs.*is_busy/);
        await tab.shows(".tag.selected", runner.name);
    });

    test("an auction can be followed in the diagram, and its call is shown in the scene", async () => {
        await page.fill("#filter", "cfp red-far from:red");
        await tab.until("only calls", async () => (await tab.texts(".row b")).join().match(/^cfp(,cfp)*$/));
        await page.locator(".row").first().click();
        await tab.shows("#pins .speech", "cfp task");
        assert.equal(await tab.count("#arcs path"), 2);
        await page.getByText("Follow conversation").click();
        await tab.shows(".row b", /^propose$/);
        const words = await tab.texts(".row b");
        assert.equal(words[0], "cfp");
        assert.equal(words.filter((word) => word === "propose" || word === "refuse").length, 2);
        assert.ok(words.includes("reject-proposal"));
        assert.ok((await tab.texts("#heads span")).every((name) => !name.startsWith("blue")));
        await page.locator(".row", { hasText: "reject-proposal" }).first().click();
        await page.getByText("Why?").click();
        await tab.shows("#chain .hint", "--record");
        assert.deepEqual(await tab.texts("#chain b"), ["reject-proposal", "propose", "cfp"]);
        await page.keyboard.press("Escape");
        await tab.until("the arrows go", async () => (await tab.count("#arcs path")) === 0);
    });

    test("markup in a message stays text", async () => {
        await page.fill("#filter", "ping");
        const ping = ["--to", "red-steward", "--performative", "request", "--subject", "ping"];
        muster("send", ...ping, "--content", JSON.stringify({ text: MARKUP }));
        await tab.shows(".row", "inform ping"); // or its coming could move the request from under the mouse
        await page.locator(".row", { hasText: "request ping" }).click();
        await tab.shows("#letter-body", MARKUP);
        assert.equal(await tab.count(".injected"), 0);
    });

    test("an agent can be killed and restarted", async () => {
        const row = () => muster("ps").find(({ name }) => name === "blue-runner-2");
        const { pid } = row();
        await page.getByLabel("Kill blue-runner-2").click();
        await tab.shows(".agent[data-state=down]", "blue-runner-2");
        await page.locator(".tag.faded", { hasText: "blue-runner-2" }).waitFor({ state: "attached" });
        assert.equal(row().state, "down");
        await page.getByLabel("Restart blue-runner-2").click();
        await tab.shows(".agent[data-state=up]", "blue-runner-2");
        assert.ok(row().state === "up" && row().pid !== pid);
    });

    test("the clock steps, resumes, changes speed and pauses", async () => {
        const start = muster("status").tick;
        await page.click("#step");
        await tab.reaches(start + 1);
        const answered = page.waitForResponse(async (r) => r.url().includes("/now") && (await r.json()).speed === 0.25);
        await page.selectOption("#speed", "0.25");
        await answered;
        await page.keyboard.press("u");
        await tab.until("the run goes on", async () => (await tab.tick()) > start + 3);
        await page.keyboard.press("p");
        await tab.shows("#state", "Paused");
        assert.equal(muster("status").paused, true);
        await page.click("#play");
        await tab.shows("#state", "Live");
        await page.click("#play");
        await tab.shows("#state", "Paused");
    });

    test("an agent that is added appears in the list, also after a reload", async () => {
        muster("add", "recruit", "--role", "runner", "--team", "red");
        await tab.shows("#agents", "recruit");
        await tab.open();
        await tab.shows("#agents", "recruit");
    });

    test("in a replay every panel is at the replay's tick", async () => {
        await page.fill("#filter", "");
        const { tick } = muster("status");
        muster("step", "60");
        muster("add", "latecomer", "--role", "runner", "--team", "red");
        await tab.reaches(tick + 60);
        await tab.shows("#agents", "latecomer");
        await page.getByRole("button", { name: "red-runner-1", exact: true }).click();
        await tab.shows("#memory", "beliefs");
        const latestRow = async () => Number((await tab.texts(".row .when")).at(-1) ?? 0);
        await tab.until("later messages", async () => (await latestRow()) > tick);
        await page.click("#replay");
        await page.fill("#timeline", String(tick));
        await tab.shows("#inspected-tick", new RegExp(`^tick ${tick}$`));
        await tab.shows("#memory", "--record");
        assert.ok((await latestRow()) <= tick);
        assert.doesNotMatch(await tab.text("#agents"), /latecomer/);
        assert.ok(await page.getByLabel("Kill red-runner-1").isHidden());
        await page.click("#replay");
        await tab.shows("#memory", "beliefs");
        await tab.shows("#agents", "latecomer");
        await page.keyboard.press("Escape");
    });

    test("a recovery is shown for as long as it takes", async () => {
        const supervisor = Number(process.env.RUN_PID);
        const [{ pid }] = muster("ps");
        const { digest } = muster("status");
        process.kill(supervisor, "SIGSTOP");
        try {
            process.kill(pid, "SIGKILL");
            await tab.shows("#state", "Recovering");
            await tab.shows("#notice", "Waiting for it to come back");
            assert.ok(await page.isDisabled("#play"));
        } finally {
            process.kill(supervisor, "SIGCONT");
        }
        await tab.shows("#state", "Paused");
        assert.notEqual(muster("ps")[0].pid, pid);
        assert.equal(await tab.text("#digest"), digest);
    });

    test("a dropped connection is shown, and taken up again", async () => {
        assert.deepEqual(tab.errors, []);
        await page.route("**/api/now*", (route) => route.abort());
        await tab.shows("#notice", "The connection dropped");
        await page.locator("#play:disabled").waitFor();
        await page.unroute("**/api/now*");
        await tab.shows("#state", "Paused");
        tab.forgiveFailedFetches();
    });

    test("the final state stays when the run ends", async () => {
        const { tick } = muster("status");
        await tab.reaches(tick);
        const stopping = tab.shows("#notice", `The run ended at tick ${tick}`);
        muster("stop");
        await stopping;
        assert.equal(await tab.text("#state"), "Ended");
        assert.ok((await tab.picture()).painted > 0.15);
    });
});
