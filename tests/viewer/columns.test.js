// A live model of 200 bodies, paused at tick 0. It needs no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Columns } from "../../viewer/page/columns.js";
import { muster } from "./support.js";

const { origin, searchParams } = new URL(process.env.VIEWER_URL);

test("a crowd arrives exactly as the run describes it, and only what has changed is sent", async () => {
    const columns = new Columns();
    const ask = async () => {
        const headers = { "X-Muster-Token": searchParams.get("token") };
        const text = await (await fetch(`${origin}/api/now?known=${columns.known}`, { headers })).text();
        const answer = JSON.parse(text);
        if (answer.state !== "paused") {
            return ask(); // A busy machine made the server give up on the run.
        }
        const now = columns.unpack(answer);
        // As text, so that the order of the keys counts.
        assert.equal(JSON.stringify(now.entities), JSON.stringify(muster("status").entities));
        const rows = muster("ps");
        rows.forEach((row) => delete row.cpu_s);
        assert.deepEqual(now.processes, rows);
        return { ...now, sent: JSON.stringify([answer.entities, answer.processes]).length };
    };
    const first = await ask();
    const again = await ask();
    assert.ok(first.entities.length >= 200 && again.entities === first.entities && again.sent < 100);

    muster("step");
    const moved = await ask();
    assert.notDeepEqual(moved.entities, first.entities);
    assert.equal(moved.processes, first.processes);
    // Two coordinates of 8 bytes each, in base64, both as position and as place.
    assert.ok(moved.sent < 200 * 4 * 11 + 3000, `${moved.sent} bytes`);

    muster("step");
    assert.equal((await ask()).entities.length, first.entities.length - 1);
    muster("stop");
});
