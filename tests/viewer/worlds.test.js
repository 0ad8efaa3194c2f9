// Worlds that exist only as scene descriptions: the server gives the page, and the test answers its API.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { MARKUP, useBrowser } from "./support.js";

const BALL = { shape: "sphere", size: [0.0525, 0.0525, 0.0525], labelled: true };
const TABLE = {
    points: [
        [0, 0, -0.1],
        [3.569, 1.778, 0],
    ],
    boxes: [0, 1],
    triangles: [],
    lines: [],
    colour: 0x1f6b4a,
};

async function openWorld(tab, run, frameAt) {
    const scenery = { up: "z", meshes: [TABLE], looks: { ball: BALL }, score: "score.*" };
    const facts = { mode: "trace", name: "test", world: "test", seed: 1, tick_rate: 30, agents: [], routine: [] };
    const range = { first_tick: 0, last_tick: 20, complete: true };
    await tab.page.route("**/api/run*", (route) => route.fulfill({ json: { ...facts, ...range, scenery, ...run } }));
    await tab.page.route("**/api/agent*", (route) => route.fulfill({ json: { memory: { [MARKUP]: { a: MARKUP } } } }));
    await tab.page.route("**/api/ticks*", (route) => {
        const query = new URL(route.request().url()).searchParams;
        const ticks = Array.from({ length: Number(query.get("count")) }, (_, i) => {
            const tick = Number(query.get("from")) + i;
            return { tick, digest: "0", metrics: {}, agents_down: [], messages: [], ...frameAt(tick) };
        });
        return route.fulfill({ json: { ticks } });
    });
    await tab.open();
}

function ball(name, position) {
    return { name, kind: "ball", position, details: {} };
}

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
        assert.equal(await tab.count(".injected"), 0);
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
