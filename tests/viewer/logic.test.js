// The parts of the page that need no browser.
import assert from "node:assert/strict";
import { test } from "node:test";

globalThis.location = new URL("http://localhost/");
const page = (name) => import(`../../viewer/page/${name}.js`);
const { Refusal } = await page("api");
const { eventsIn, kindsOf } = await page("event-search");
const { History } = await page("history");
const { Inquiry } = await page("inquiry");
const { Lanes } = await page("lanes");
const { captionOf, compileFilter } = await page("messages");
const { inReadingOrder, Sorted } = await page("order");

const settled = () => new Promise(setImmediate);

test("a standstill pushes nothing out of the replay, and 30 s of motion do", () => {
    const history = new History(10);
    const ticks = () => history.frames.map(({ tick }) => tick);
    const shot = [{ name: "shot" }];
    history.add({ tick: 0, entities: [] });
    [5, 400, 1000].forEach((tick) => history.add({ tick, entities: shot }));
    history.add({ tick: 1001, entities: [] });
    assert.deepEqual(ticks(), [0, 5, 1000, 1001]);
    history.add({ tick: 1300, entities: [] });
    assert.deepEqual(ticks(), [5, 1000, 1001, 1300]);
    history.add({ tick: 1301, entities: [] });
    assert.deepEqual(ticks(), [1001, 1300, 1301]);
});

test("a new topic neither waits for the old one's answer nor shows it", async (t) => {
    t.mock.timers.enable({ apis: ["setTimeout"] });
    const inquiry = new Inquiry(() => {});
    let answerLate;
    inquiry.follow("ann", 1, () => new Promise((resolve) => (answerLate = resolve)));
    inquiry.follow("bob", 1, async () => "of bob");
    await settled();
    answerLate("of ann");
    await settled();
    assert.deepEqual(inquiry.outcome, { moment: 1, answer: "of bob" });
    inquiry.follow("cy", 1, () => new Promise(() => {}));
    assert.equal(inquiry.outcome, undefined);
});

test("a question is asked again after a failure, but not after an answer or bad input", async (t) => {
    t.mock.timers.enable({ apis: ["setTimeout"] });
    for (const [errors, times] of [
        [[new Error(), new Refusal("busy", 409)], 3],
        [[new Refusal("no such agent", 400)], 1],
    ]) {
        let asked = 0;
        const follow = () => inquiry.follow("ann", 1, async () => errors[asked++] && Promise.reject(errors[asked - 1]));
        const inquiry = new Inquiry(follow);
        follow();
        for (let i = 0; i < 5; i++) {
            await settled();
            t.mock.timers.tick(1000);
        }
        assert.equal(asked, times);
    }
});

test("to:NAME finds the mail of NAME's groups, except its own", () => {
    const agents = [
        { name: "Ann", role: "runner", team: "red" },
        { name: "bob", role: "steward", team: "blue" },
    ];
    const routes = ["x>Ann", "x>all", "x>team:red", "x>role:runner", "Ann>team:red", "x>team:blue", "x>role:steward"];
    const found = (query) =>
        routes.filter((route) => {
            const [sender, receiver] = route.split(">");
            return compileFilter(query, agents)({ performative: "inform", subject: "s", sender, receiver });
        });
    assert.deepEqual(found("to:ann"), routes.slice(0, 4));
    assert.deepEqual(found("-to:ann"), routes.slice(4));
    assert.deepEqual(found("to:team:red"), ["x>team:red", "Ann>team:red"]);
});

test("a row shows a message's first word and first number", () => {
    const bid = { subject: "bid", content: { goal: "flag", distance: 86.21973 } };
    assert.equal(captionOf(bid), "bid · flag · distance 86.22");
    assert.equal(captionOf({ subject: "bid", content: { price: 0 } }), "bid · price 0");
    assert.equal(captionOf({ subject: "reason", content: { text: "ann wins" } }), "ann wins");
});

test("names sort as 1, 2, 10", () => {
    const agents = ["a-1", "a-10", "a-2"].map((name) => ({ name }));
    const sorted = new Sorted();
    assert.deepEqual(sorted.of(agents), [agents[0], agents[2], agents[1]]);
    assert.deepEqual(sorted.of(agents.slice(1)), [agents[2], agents[1]]);
    assert.deepEqual(new Lanes(agents, [], false).names, ["environment", "a-1", "a-2", "a-10"]);
    const keys = (...names) => inReadingOrder(names.map((name) => [name, 0])).map(([name]) => name);
    assert.deepEqual(keys("a-1", "a-10", "a-2"), ["a-1", "a-2", "a-10"]);
    assert.deepEqual(keys("to", "from"), ["to", "from"]);
});

test("each change of a side's number is an event, and the score stands in for a world that names none", () => {
    const teams = [{ red: { n: 0 } }, { red: { n: 0, other: 1 } }, { red: { n: 2 }, blue: { n: 1 } }];
    const samples = teams.map((each, i) => ({ tick: 10 * i, metrics: { teams: each } }));
    assert.deepEqual(eventsIn(samples, "teams.*.n"), [
        { tick: 20, side: "red", from: 0, to: 2 },
        { tick: 20, side: "blue", from: 0, to: 1 },
    ]);
    assert.deepEqual(kindsOf({ score: "a.*" }), [["score", "a.*"]]);
    assert.deepEqual(kindsOf({ score: "a.*", events: { goal: "b" } }), [["goal", "b"]]);
});
