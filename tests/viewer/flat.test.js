// Charts, pads and crowds in worlds that exist only as scene descriptions.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Outbox } from "../../viewer/page/outbox.js";
import { ball, openLive, openWorld } from "./mock.js";
import { assertNear, inView, MARKUP, useBrowser } from "./support.js";

describe("a pad's outbox", () => {
    /** Posts numbers, whose gist is their sign, all at once, and gives those that are sent. */
    async function sentOf(...bursts) {
        const sent = [];
        const outbox = new Outbox(0, async (state) => sent.push(state) && state !== 13, async () => {});
        for (const states of bursts) {
            states.forEach((state) => outbox.post(state, String(Math.sign(state))));
            await new Promise(setImmediate);
        }
        return sent;
    }

    test("it sends only changes, and keeps each press and release in order", async () => {
        assert.deepEqual(await sentOf([0, 1, 1, 0, -1, 0], [0]), [1, 0, -1, 0]);
    });

    test("of a stick's positions that wait, only the latest goes", async () => {
        assert.deepEqual(await sentOf([0.1, 0.2, 0.3, 0.4, 0]), [0.1, 0.4, 0]);
    });

    test("a backlog is short, and ends with the latest state", async () => {
        const sent = await sentOf([...Array.from({ length: 100 }, (_, i) => i % 2), -1]);
        assert.ok(sent.length < 10 && sent.at(-1) === -1);
    });

    test("a state that did not arrive goes again", async () => {
        assert.deepEqual(await sentOf([13], [13], [1], [1]), [13, 13, 1]);
    });
});

describe("flat worlds", () => {
    const newTab = useBrowser();
    const lever = { more: [], less: [], inverted: false, click: false };
    const levers = [
        { ...lever, field: "go", label: MARKUP, more: ["KeyP"], less: ["KeyW"], axis: 1, inverted: true },
        { ...lever, field: "fire", label: "Fire", click: true },
    ];
    const pad = { entity: "puck", to: "arm", performative: "request", subject: "hold", levers };
    let tab, page, commands, now;

    async function expectSent(...states) {
        await tab.until(`${states.length} messages`, () => commands.length >= states.length);
        const message = { command: "send", to: "arm", performative: "request", subject: "hold" };
        assert.deepEqual(
            commands.splice(0),
            states.map(([go, fire]) => ({ ...message, content: { go, fire } })),
        );
    }

    test("a pad has its keys before the page's shortcuts, but not while the user types", async () => {
        tab = await newTab();
        page = tab.page;
        const levels = Object.fromEntries([MARKUP, ..."abcdefgh"].map((name, i) => [name, i]));
        now = { tick: 0, entities: [{ ...ball("puck", [1.5, 0, 0.5]), levels }], pads: [pad] };
        const refusal = { performative: "refuse", sender: "arm", content: { why: MARKUP } };
        const scenery = { flat: true, chart: { title: MARKUP, min: 0, max: 8, guides: [] } };
        commands = await openLive(tab, now, ({ content }) => (content.fire ? [refusal] : []), scenery);
        const camera = await tab.flatCamera();
        await page.locator("#filter").pressSequentially("pw");
        await page.locator("#filter").blur();
        await page.keyboard.type("wp");
        await expectSent([-1, 0], [0, 0], [1, 0], [0, 0]);
        assert.deepEqual(await tab.flatCamera(), camera);
    });

    test("what is held is let go when the window loses the focus, and a refusal is shown", async () => {
        await page.keyboard.down("p");
        await page.keyboard.down("p");
        await page.mouse.move(500, 100);
        await page.mouse.down();
        await tab.shows("#pad-refusal", `Refused by arm: ${MARKUP}`);
        await page.evaluate(() => dispatchEvent(new Event("blur")));
        await expectSent([1, 0], [1, 1], [0, 0]);
        await page.keyboard.up("p");
        await page.mouse.up();
        await page.evaluate(() => dispatchEvent(new Event("focus")));
    });

    test("a stick has a dead zone, and an unplugged gamepad lets go", async () => {
        await tab.setGamepads({ axes: [0, 0.1, 0, 0] });
        await page.locator("#pad.with-gamepad").waitFor();
        await tab.setGamepads({ axes: [0, -0.575, 0, 0] });
        await expectSent([0.5, 0]);
        await tab.setGamepads();
        await expectSent([0, 0]);
    });

    test("any number of levels is charted, and names stay text", async () => {
        now.entities.push({ ...ball("ghost", [1, 0, 1]), overlay: MARKUP });
        assert.deepEqual(await tab.lines("f"), [[[0, 25]]]);
        assert.equal(await tab.count(".plot"), 9);
        for (const part of ["#chart-title", ".plot b", "#levers", "#overlays"]) {
            await tab.shows(part, "injected");
        }
        assert.equal(await tab.count(".injected"), 0);
    });

    test("two fingers zoom and rotate, and the wheel zooms about the pointer", async () => {
        now.pads = [];
        await page.locator("#pad").waitFor({ state: "hidden" });
        const home = await tab.flatCamera();
        const screen = await page.context().newCDPSession(page);
        const touch = (type, ...points) =>
            screen.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
        await touch("touchStart", [400, 150], [450, 150]);
        await touch("touchMove", [400, 150], [400, 250]);
        await touch("touchEnd");
        await tab.until("a quarter turn", async () => (await tab.flatCamera()).turn === 90);
        assertNear((await tab.flatCamera()).height, home.height / 2, 0.01);

        await page.keyboard.press("r");
        await tab.frame();
        const puck = await tab.body("puck");
        const before = await tab.pixel(puck);
        await page.mouse.move(...before);
        await page.mouse.wheel(0, -700);
        await tab.until("it zooms", async () => (await tab.flatCamera()).height < 0.6 * home.height);
        await tab.frame();
        (await tab.pixel(puck)).forEach((value, i) => assertNear(value, before[i], 2));
    });

    test("ten thousand discs are one mesh, keep the page small, and can be picked", async () => {
        tab = await newTab();
        const agents = Array.from({ length: 10000 }, (_, i) => ({ name: `walker-${i}`, role: "walker" }));
        const looks = { ball: { shape: "cylinder", size: [1, 1, 0.1], colour: 0x00ff00 } };
        const entities = agents.map(({ name }, i) => ball(name, [i % 100, Math.floor(i / 100), 0]));
        const scenery = { up: "z", flat: true, meshes: [], looks };
        await openWorld(tab, { agents, last_tick: 0, scenery }, () => ({ entities }));
        await tab.shows("#agent-count", "200 of 10000");
        const colours = await tab.coloursAt(entities.map(({ position }) => inView(position)));
        assert.ok(colours.every(([red, green]) => red === 0 && green === 255));
        assert.ok((await tab.page.evaluate(() => window.drawn.calls)) === 1 && (await tab.count("*")) < 2000);
        await tab.page.mouse.click(...(await tab.pixel(inView([42, 17, 0]))));
        await tab.shows("#inspected", "walker-1742");
    });

    test("a link to a later tick has the camera of the first", async () => {
        tab = await newTab();
        const scenery = { up: "z", flat: true, meshes: [], looks: {} };
        await openWorld(tab, { scenery, last_tick: 200 }, (tick) => ({
            entities: [ball("still", [0, 0, 0]), ball("leaving", [10 + tick, 10, 0])],
        }));
        const home = await tab.flatCamera();
        await tab.page.evaluate(() => history.replaceState(null, "", "#tick=200"));
        await tab.page.reload();
        await tab.reaches(200);
        await tab.fitted();
        assert.deepEqual(await tab.flatCamera(), home);
    });

    test("the list of agents follows a trace's births and removals, forwards and back", async () => {
        tab = await newTab();
        const agents = ["ant-1", "ant-2"].map((name) => ({ name, role: "worker", team: "red" }));
        const entries = [{ name: "ant", role: "worker", team: "red", count: 2 }];
        await openWorld(tab, { agents, entries }, (tick) => ({
            entities: [],
            spawned: tick < 3 ? [] : [`ant-${tick}`],
            removed: tick < 5 ? [] : ["ant-1"],
        }));
        for (const [tick, names] of [
            [4, "ant-1,ant-2,ant-4"],
            [9, "ant-2,ant-9"],
            [0, "ant-1,ant-2"],
            [3, "ant-1,ant-2,ant-3"],
        ]) {
            await tab.page.fill("#timeline", String(tick));
            await tab.until(names, async () => (await tab.texts("#agents .name")).join() === names);
        }
        assert.equal(await tab.page.getAttribute("#agents li:last-child .name", "title"), "ant-3: worker of team red");
        assert.equal(await tab.text("#agent-count"), "3");
    });
});
