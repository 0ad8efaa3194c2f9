// The testbed, paused at tick 0.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ball, openLive } from "./mock.js";
import { viewThroughProxy } from "./proxy.js";
import { muster, useBrowser } from "./support.js";

const WINDOWS = [
    [390, 844],
    [640, 720],
    [800, 600],
    [960, 720],
    [1440, 900],
];
const MOMENT = "white strikes the cushion next to the top left pocket";

/** A run that uses every panel, with long names and a tick of four digits. */
function busyRun() {
    const names = Array.from({ length: 12 }, (_, i) => `blue-soldier-of-the-guard-${i}`);
    const moment = { tick: 1452.5, label: MOMENT, places: {} };
    const said = { tick: 1400, round: 0, performative: "propose", subject: "bid", conversation: "c", in_reply_to: 1 };
    const content = Object.fromEntries(names.map((name) => [name, "a few words"]));
    const offer = { entity: names[0], label: "Aim and strike", to: "arm", performative: "request", subject: "push" };
    return {
        state: "paused",
        tick: 1400,
        metrics: { score: { blue: 10, green: 20, red: 30, yellow: 40 } },
        processes: ["environment", ...names].map((name) => ({ name, role: "soldier", state: "up" })),
        entities: [ball(names[0], [1, 0, 1]), { ...ball("contact", [1, 0, 1]), moment }],
        messages: names.map((sender, i) => ({ ...said, id: i + 1, sender, receiver: names[0], content })),
        offers: [{ ...offer, gesture: "aim", fields: ["angle_deg", "speed"], min: 1, max: 9 }],
        dials: [{ path: "settings.table.pocket_radius", text: "2 * ball_radius", depends_on: ["ball_radius"] }],
    };
}

/** In the page: the size of some parts, and whatever is off the screen, covered, cut short or scrolls sideways. */
function survey(ids) {
    const shown = (selector) =>
        [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility({ visibilityProperty: true }));
    const faults = [];
    const note = (it, fault) => faults.push(`${it.id || it.textContent || it.ariaLabel} ${fault}`);
    const scrolled = "#agents *, #rows *, #dials *, #moment-list *, #charts *, .scrolls *";
    for (const it of shown(`:is(button, input, select, #clock, #state):not(${scrolled})`)) {
        const { left, top, right, bottom } = it.getBoundingClientRect();
        if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) {
            note(it, "is off the screen");
        } else if (!it.disabled && !it.contains(document.elementFromPoint(right - 6, (top + bottom) / 2))) {
            note(it, "is covered");
        }
    }
    const scrollers = shown("*").filter((it) => getComputedStyle(it).overflowX === "auto");
    [...scrollers, ...shown("html, body, #transport, #clock, #inspected-tick, .agent .name, .moment .name")]
        .filter((it) => it.scrollWidth > it.clientWidth + 1)
        .forEach((it) => note(it, "is wider than its room"));
    const boxes = ids.map((id) => [id, shown(`#${id}`)[0]?.getBoundingClientRect().toJSON()]);
    return { faults, ...Object.fromEntries(boxes) };
}

describe("any window", () => {
    const newTab = useBrowser();

    test("at each width every control is within reach, and no name, tick or moment is cut", async () => {
        const tab = await newTab();
        const now = busyRun();
        await openLive(tab, now, () => [], { score: "score.*" });
        const chain = now.messages.slice(0, 3).map((message) => ({ ...message, link: "reply" }));
        await tab.page.route("**/api/why*", (route) => route.fulfill({ json: { chain, recorded: true } }));
        await tab.shows(".row", "bid");
        const moved = now.entities.map((entity) => ({ ...entity, position: [2, 0, 1] }));
        Object.assign(now, { tick: 1453, entities: moved, messages: [] });
        await tab.reaches(1453);
        // Playwright's own click waits for frames, which are dear here. survey() checks what it would.
        const click = (selector) => tab.page.locator(selector).last().dispatchEvent("click");
        await click(".row");
        await tab.shows("#letter", "a few words");

        await click("#replay");
        await tab.page.fill("#timeline", "1440");
        await tab.shows("#notice", "The page missed ticks 1401 to 1452. The scene shows tick 1400.");
        await click("#replay");
        await tab.page.locator("#move").waitFor();

        for (const [width, height] of WINDOWS) {
            await tab.page.setViewportSize({ width, height });
            const look = async (pane, ...ids) => {
                if ((await tab.page.getAttribute("body", "data-pane")) !== pane) {
                    await click(`#tabs [value=${pane}]`);
                }
                const { faults, ...boxes } = await tab.page.evaluate(survey, ids);
                assert.deepEqual(faults, [], `${pane} at ${width} px`);
                return boxes;
            };
            const atLeast = (box, wide, high) =>
                assert.ok(box?.width >= wide && box.height >= high, `at ${width} px: ${JSON.stringify(box)}`);
            const { stage, move, agents } = await look("agents", "stage", "move", "agents");
            atLeast(stage, 380, 170);
            assert.ok(move.top >= stage.bottom - 1, `the prompt covers the scene at ${width} px`);
            atLeast(agents, 190, 200);
            atLeast((await look("editor", "dials")).dials, 300, 150);
            atLeast((await look("moments", "moment-list"))["moment-list"], 200, 25);

            await click("#replay");
            await tab.page.locator("#timeline").waitFor();
            const mail = await look("mail", "timeline", "letter-body", "diagram");
            atLeast(mail.timeline, 250, 20);
            atLeast(mail["letter-body"], 300, 90);
            atLeast(mail.diagram, 300, 60);
            await click("#letter-actions button:text('Why?')");
            await tab.shows("#chain", "The chain begins there");
            atLeast((await look("mail", "chain")).chain, 300, 100);
            await click("#close-causes");
            await click("#replay");
            await tab.page.locator("#move").waitFor();
        }

        await tab.page.setViewportSize({ width: 390, height: 844 });
        await click("#tabs [value=mail]");
        assert.ok((await tab.page.evaluate(survey, ["stage"])).stage.height > 500, "the panel is put away");
        await click(".agent .name");
        await tab.page.locator("#inspector").waitFor();

        now.state = "ended";
        await tab.shows("#score .result", "yellow wins");
        await tab.page.locator("#move").waitFor({ state: "hidden" });
        const { score, stage, prompts, faults } = await tab.page.evaluate(survey, ["score", "stage", "prompts"]);
        assert.deepEqual([faults, prompts.height], [[], 0]);
        assert.ok(score.bottom <= stage.top + 1, `the result covers the scene: ${JSON.stringify([score, stage])}`);
    });

    test("behind a proxy's host and path, the page shows the run and commands it", async (context) => {
        const tab = await newTab();
        await tab.open(await viewThroughProxy(context));
        await tab.page.click("#step");
        await tab.reaches(1);
        assert.equal(muster("status").tick, 1);
        await tab.stopRun();
    });
});
