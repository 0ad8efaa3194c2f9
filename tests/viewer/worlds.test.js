// Worlds that exist only as scene descriptions.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { placesAt } from "../../viewer/page/motion.js";
import { ball, openLive, openWorld } from "./mock.js";
import { MARKUP, useBrowser } from "./support.js";

function marker(tick, label, places) {
    return { ...ball(`at ${tick}`, Object.values(places)[0]), moment: { tick, label, places } };
}

describe("motion between ticks", () => {
    const placeAt = (tick, xs, ...markers) => {
        const frames = xs.map((x, i) => ({ tick: i, entities: [ball("a", [x, 0, 0]), ...(i > 1 ? markers : [])] }));
        return placesAt(frames, tick, 1)(frames[1].entities[0]);
    };

    test("a body turns at each of its moments, in the order of time", () => {
        const turns = [marker(1.75, "", { a: [6, 2, 0] }), marker(1.25, "", { a: [4, 4, 0] })];
        const at = (tick) => placeAt(tick, [0, 0, 8, 8], ...turns, marker(1.5, "", { b: [9, 9, 9] }));
        assert.deepEqual([1.125, 1.25, 1.5, 1.875].map(at), [
            [2, 2, 0],
            [4, 4, 0],
            [5, 3, 0],
            [7, 1, 0],
        ]);
    });

    test("a fast body glides, and one that is put elsewhere jumps", () => {
        assert.deepEqual(placeAt(1.5, [0, 0, 8, 15]), [4, 0, 0]);
        assert.deepEqual(placeAt(1.5, [0, 0, 8, 8]), [0, 0, 0]);
    });

    test("a body that wraps round a torus jumps, even to and fro", () => {
        assert.deepEqual(placeAt(1.5, [17.8, 17.9, 0, 0.1]), [17.9, 0, 0]);
        assert.deepEqual(placeAt(1.5, [0, 17.9, 0, 17.9]), [17.9, 0, 0]);
    });
});

describe("other worlds", () => {
    const newTab = useBrowser();

    test("a small world with z up is drawn, and glides between ticks in slow motion", async () => {
        const tab = await newTab();
        await openWorld(tab, { tick_rate: 1, complete: false }, (tick) => ({
            entities: [ball("white", [1 + tick * 0.1, 1, 0.03]), ball("lifted", [1, 1, 0.5])],
            metrics: { score: { white: 7, yellow: 2 } },
        }));
        await tab.shows("#score", /white7yellow2/);
        await tab.shows("#notice", "cut short");
        assert.ok((await tab.picture()).painted > 0.15);
        const start = await tab.place("white");
        assert.ok((await tab.place("lifted")).y < start.y - 20);
        await tab.page.selectOption("#speed", "0.05");
        await tab.page.click("#play");
        await tab.until("the ball glides", async () => (await tab.place("white")).x > start.x);
        assert.equal(await tab.tick(), 0);
    });

    test("markup stays text wherever a run can put it", async () => {
        const tab = await newTab();
        const said = { performative: MARKUP, sender: MARKUP, receiver: `${MARKUP}2`, subject: MARKUP };
        const message = {
            ...said,
            id: 1,
            tick: 0,
            round: 0,
            conversation: MARKUP,
            content: [MARKUP],
            undelivered: MARKUP,
        };
        await openWorld(tab, { name: MARKUP, agents: [{ name: MARKUP, role: MARKUP, team: MARKUP }] }, (tick) => ({
            entities: [{ ...ball(MARKUP, [1, 1, 0]), details: { [MARKUP]: MARKUP } }],
            metrics: { score: { [MARKUP]: MARKUP } },
            messages: tick === 0 ? [message] : [],
        }));
        await tab.page.click(".agent .name");
        await tab.page.click(".row");
        await tab.page.getByText("Follow conversation").click();
        for (const part of [
            "run-name",
            "score",
            "tags",
            "pins span",
            "memory",
            "body",
            "heads",
            "followed",
            "letter-body",
        ]) {
            await tab.shows(`#${part}`, MARKUP);
        }
        await tab.page.route("**/api/why*", (route) => route.fulfill({ json: { chain: [message], recorded: true } }));
        await tab.page.getByText("Why?").click();
        await tab.shows("#chain", MARKUP);
        const typed = `${MARKUP}&#%+`;
        const place = String(new URLSearchParams({ select: typed, conversation: typed, filter: typed }));
        await tab.page.evaluate((hash) => (location.hash = hash), place);
        await tab.shows("#inspected", typed);
        await tab.shows("#followed", typed);
        assert.equal(await tab.page.inputValue("#filter"), typed);
        assert.equal(await tab.count(".injected"), 0);
    });

    test("an offered move is kept within its region, is sent in the world's words, and may be refused", async () => {
        const tab = await newTab();
        const offer = { entity: "puck", label: MARKUP, to: "arm", performative: "request" };
        const region = [1, 2, 2, 1].map((x, i) => [x, 0, i < 2 ? 0.2 : 1]);
        const offers = [
            { ...offer, gesture: "drag", subject: "put", fields: ["east", "south"], region },
            { ...offer, gesture: "aim", subject: "push", fields: ["bearing", "force"], min: 1, max: 9 },
        ];
        const dials = [{ path: MARKUP, text: MARKUP, depends_on: [MARKUP] }];
        const now = { tick: 0, entities: [ball("puck", [1.5, 0, 0.5])], offers, dials };
        const refusal = { performative: "refuse", sender: "arm", content: { why: MARKUP } };
        const commands = await openLive(tab, now, ({ subject }) => (subject === "push" ? [refusal] : []));
        await tab.page.getByRole("button", { name: "Move" }).click();
        await tab.drag(await tab.body("puck"), { x: 3, y: 0, z: 0.6 });
        await tab.shows("#move-first-name", "bearing");
        const { east, south } = commands[0].content;
        assert.ok(east <= 2 && east > 1.99 && Math.abs(south - 0.6) < 0.02, `${east}, ${south}`);

        await tab.page.fill("#move-first", "30");
        await tab.page.fill("#move-second", "8.5");
        await tab.page.locator("#move-second").blur();
        for (const key of ["j", "i", "Enter"]) {
            await tab.page.keyboard.press(key);
        }
        await tab.shows("#move-refusal", `Refused by arm: ${MARKUP}`);
        const push = { to: "arm", performative: "request", subject: "push", content: { bearing: 30.5, force: 9 } };
        assert.deepEqual(commands[1], { command: "send", ...push });
        await tab.shows("#dials", `depends on ${MARKUP}`);

        const entities = [ball("puck", [1.6, 0, 0.5]), marker(2.5, MARKUP, { puck: [2, 0, 1] })];
        Object.assign(now, { tick: 4, entities, offers: [], waiting_for: ["rival"] });
        await tab.shows("#notice", "Waiting for rival");
        await tab.page.locator("#move").waitFor({ state: "hidden" });
        await tab.page.click(".moment .name");
        await tab.until("the replay, though ticks were missed", async () => (await tab.body("puck")).x === 2);
        await tab.shows("#markers", MARKUP);
        assert.equal(await tab.count(".injected"), 0);
        await tab.page.getByText("Back to live").click();
        await tab.until("the present", async () => (await tab.body("puck")).x === 1.6);
    });

    test("a crowd of a thousand keeps the page small", async () => {
        const tab = await newTab();
        const agents = Array.from({ length: 1000 }, (_, i) => ({ name: `walker-${i}`, role: "walker" }));
        const look = { shape: "cone", size: [1, 1, 1], labelled: true };
        const call = { tick: 0, round: 0, performative: "inform", receiver: "all", subject: "ping", content: {} };
        await openWorld(tab, { agents, last_tick: 0, scenery: { up: "y", meshes: [], looks: { ball: look } } }, () => ({
            entities: agents.map(({ name }, i) => ball(name, [2 * (i % 40), 0, 2 * Math.floor(i / 40)])),
            messages: agents.map(({ name }, id) => ({ ...call, id, sender: name })),
        }));
        await tab.page.fill("#find-agent", "walker-999");
        await tab.shows("#agent-count", "1 of 1000");
        await tab.shows("#heads", "(others)");
        assert.ok((await tab.picture()).painted > 0.02);
        assert.ok((await tab.count("*")) < 6000);
    });

    test("without WebGL the panels still work", async () => {
        const tab = await newTab();
        await tab.page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
        await openWorld(tab, {}, () => ({ entities: [], metrics: { strokes: 12 } }));
        await tab.shows("#obstacle", "WebGL");
        await tab.shows("#metrics", "strokes12");
    });
});
