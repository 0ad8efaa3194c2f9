// The shipped ball game, paused at tick 0, and a trace of the same match.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertNear, inView, muster, useBrowser } from "../../../tests/viewer/support.js";

const TICK = 400;

/** From a height in a plot, which runs from 1 at the top to -1. */
const levelAt = ([, y]) => 1 - y / 50;

describe("the ball game", () => {
    const newTab = useBrowser();
    let tab, emotions;

    /** Each plot ends at the means of what blue's and red's players remember, and then at red-2's own. */
    async function checkEnds() {
        for (const emotion of ["joy", "pride", "appreciation"]) {
            const mean = (team) => emotions[team].reduce((sum, each) => sum + each[emotion], 0) / 6;
            const ends = (await tab.lines(emotion)).map((line) => levelAt(line.at(-1)));
            assert.equal(ends.length, 3);
            [mean("blue"), mean("red"), emotions.red[1][emotion]].forEach((end, i) => assertNear(ends[i], end, 1e-3));
        }
    }

    async function select() {
        await tab.page.getByRole("button", { name: "red-2", exact: true }).click();
        await tab.shows("#legend", "red-2");
    }

    test("players and ball move, and the chart follows the emotions that the players hold", async () => {
        tab = await newTab();
        await tab.open();
        const start = await tab.body("the ball");
        for (let tick = 100; tick <= TICK; tick += 100) {
            muster("step", "100");
            await tab.reaches(tick);
        }
        const { entities } = muster("status");
        for (const { name, position } of entities) {
            const { x, z } = await tab.body(name);
            assertNear(Math.hypot(x - inView(position).x, z - inView(position).z), 0, 1e-9);
        }
        assert.notDeepEqual(await tab.body("the ball"), start);

        const held = (team) => [1, 2, 3, 4, 5, 6].map((i) => muster("inspect", `${team}-${i}`).memory.emotions);
        emotions = { blue: held("blue"), red: held("red") };
        assert.ok(emotions.red.some(({ joy }) => joy !== 0));
        await select();
        await checkEnds();
        const [blue] = await tab.lines("joy");
        assert.ok(blue.length >= 5 && levelAt(blue[0]) === 0);
        assert.deepEqual(await tab.texts(".plot:first-child small"), ["-1", "-0.3", "0.3", "1"]);
    });

    test("each player has a bar for each emotion, from zero to its level", async () => {
        await tab.shows(".tag.selected", "red-2");
        assert.equal(await tab.count(".tag .levels i"), 12 * 3);
        const styles = await tab.page.locator(".tag.selected .levels i").evaluateAll((bars) =>
            bars.map((bar) => ["--from", "--to"].map((end) => bar.style.getPropertyValue(end))),
        );
        Object.values(emotions.red[1]).forEach((level, i) => {
            const [from, to] = styles[i].map((text) => Number(text.match(/[\d.]+/)[0]) / 50 - 1);
            assertNear(from, Math.min(0, level), 0.002);
            assertNear(to, Math.max(0, level), 0.002);
        });
        await tab.stopRun();
    });

    test("in a trace, a tick has the same chart however it is reached", async () => {
        tab = await newTab();
        await tab.open(process.env.TRACE_URL.trim());
        await select();
        const seek = async (tick, span) => {
            await tab.page.fill("#timeline", String(tick));
            await tab.shows("#chart-span", span);
            return tab.lines("joy");
        };
        const early = await seek(TICK, "0:00.0 to 0:20.0");
        await checkEnds();
        assert.equal(early[0].length, 4 * 20 + 1);
        const late = await seek(1500, "0:15.0 to 1:15.0");
        assert.equal(late[0].length, 4 * 60 + 1);
        assert.equal(late[0][4 * 5][1], early[0].at(-1)[1]);
        assert.deepEqual(await seek(TICK, "0:00.0 to 0:20.0"), early);
    });
});
