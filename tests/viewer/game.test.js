// What the page reads from a game's metrics and messages. These need no browser.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { captionsAt } from "../../viewer/page/captions.js";
import { resultOf } from "../../viewer/page/result.js";

test("a result is the declared winner, else a declared draw, else the highest score", () => {
    const score = { ann: 4, bob: 7, cy: 4 };
    assert.deepEqual(resultOf({ score, winner: "ann" }), { winner: "ann" });
    assert.deepEqual(resultOf({ winner: "ann" }), { winner: "ann" });
    assert.deepEqual(resultOf({ score, winner: null, draw: true }), {});
    assert.deepEqual(resultOf({ score, winner: null, draw: false }), { winner: "bob" });
    assert.deepEqual(resultOf({ score: { ...score, cy: 7 } }), {});
    assert.deepEqual(resultOf({ score, teams: { a: { n: 10 }, b: { n: 9 } } }, "teams.*.n"), { winner: "a" });
});

test("a world without two sides has no result", () => {
    for (const metrics of [{}, null, { score: 3 }, { score: { ann: 3 } }, { score: { ann: "3", bob: "4" } }]) {
        assert.equal(resultOf(metrics), undefined);
    }
});

test("captions read the metrics, or the sender's latest message up to the tick on show", () => {
    const captions = [
        { text: "{turn} has {run.length}{constructor}", when: "run.length" },
        { text: "{points} points", subject: "call", sender: "judge" },
    ];
    const call = (tick, sender, points) => ({ tick, sender, subject: "call", content: { points } });
    const messages = [call(2, "judge", 0), call(5, "judge", 0.1 + 0.2), call(6, "ann", 99), call(9, "judge", 3)];
    const at = (tick, length) => captionsAt(captions, { tick, metrics: { turn: "ann", run: { length } } }, messages);
    assert.deepEqual(at(1, 0), []);
    assert.deepEqual(at(3, 0), ["0 points"]);
    assert.deepEqual(at(8, 46), ["ann has 46", "0.3 points"]);
    const last = { tick: 9, metrics: { turn: "ann", run: { length: 46 } } };
    assert.deepEqual(captionsAt(captions, last, messages, true), ["3 points"], "a result ends the game's progress");
});

test("no style needs a file, which a server that has gone could not give", () => {
    const folder = new URL("../../viewer/page/", import.meta.url);
    const styles = readdirSync(folder).filter((name) => name.endsWith(".css"));
    assert.ok(styles.length > 0);
    styles.forEach((name) => assert.doesNotMatch(readFileSync(new URL(name, folder), "utf8"), /url\((?!"data:)/, name));
});
