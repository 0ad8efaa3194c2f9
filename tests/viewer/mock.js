// The server gives the page, and these answer its API.
import { createHash } from "node:crypto";
import { MARKUP } from "./support.js";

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

export async function openWorld(tab, run, frameAt) {
    const scenery = { up: "z", meshes: [TABLE], looks: { ball: BALL }, score: "score.*" };
    const facts = { mode: "trace", name: "test", world: "test", seed: 1, tick_rate: 30, agents: [], routine: [] };
    const range = { first_tick: 0, last_tick: 20, complete: true };
    await tab.page.route("**/api/run*", (route) => route.fulfill({ json: { ...facts, ...range, scenery, ...run } }));
    await tab.page.route("**/api/agent*", (route) => route.fulfill({ json: { memory: { [MARKUP]: { a: MARKUP } } } }));
    const noMetrics = { from: 0, every: 1, count: 0, partial: false, series: {} };
    await tab.page.route("**/api/metrics*", (route) => route.fulfill({ json: noMetrics }));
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

export function ball(name, position) {
    return { name, kind: "ball", position, details: {} };
}

function column(values) {
    return values && { id: createHash("md5").update(JSON.stringify(values)).digest("hex"), values };
}

/** Shows `now`, which the test may change, as a live run with y up. Gives the commands that the page sends. */
export async function openLive(tab, now, answer, scenery = {}) {
    const commands = [];
    const status = { state: "running", digest: "0", metrics: {}, agents_down: [] };
    const floor = { ...TABLE, points: TABLE.points.map(([x, y, z]) => [x, z, y]) };
    await tab.page.route("**/api/now*", (route) => {
        const lists = { entities: column(now.entities), processes: column(now.processes) };
        return route.fulfill({ json: { ...status, ...now, ...lists } });
    });
    await tab.page.route("**/api/control", async (route) => {
        commands.push(route.request().postDataJSON());
        return route.fulfill({ json: await answer(commands.at(-1)) });
    });
    await openWorld(tab, { mode: "live", scenery: { up: "y", meshes: [floor], looks: { ball: BALL }, ...scenery } });
    return commands;
}
