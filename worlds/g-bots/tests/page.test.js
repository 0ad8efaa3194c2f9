// The shipped G-Bots with four human players, paused. The test steps the clock, so a key is held for exact ticks.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertNear, inView, muster, useBrowser } from "../../../tests/viewer/support.js";

const [BUTTON_A, BUTTON_X, RIGHT_TRIGGER] = [0, 2, 7];

const bot = (name) => muster("status").entities.find((entity) => entity.name === name);
const tally = (name) => muster("status").metrics.bots[name];
const step = (ticks) => muster("step", String(ticks));

/** How far a bot has gone in a direction. */
const along = (way, from, to) => way.reduce((sum, share, i) => sum + share * (to.position[i] - from.position[i]), 0);

function driveOntoRock(name) {
    for (let tries = 0; !bot(name).details.holding; tries++) {
        assert.ok(tries < 40, `${name} finds no rock`);
        step(15);
    }
}

describe("G-Bots", () => {
    const newTab = useBrowser();
    let tab, page;

    /** Resolves once the run has answered a steering with these fields. */
    async function steer(action, fields) {
        const hasFields = ({ content }) => Object.entries(fields).every(([key, value]) => content[key] === value);
        const isIt = (request) => request.method() === "POST" && hasFields(request.postDataJSON());
        const answered = page.waitForResponse((response) => isIt(response.request()));
        await action();
        await answered;
    }

    const down = (key, fields) => steer(() => page.keyboard.down(key), fields);
    const up = (key, fields) => steer(() => page.keyboard.up(key), fields);

    async function catchUp() {
        await tab.reaches(muster("status").tick);
    }

    test("by keyboard, a bot drives, picks up and throws, and the camera keeps still", async () => {
        tab = await newTab();
        page = tab.page;
        await tab.open();
        await tab.shows("#pad", /You steer blue.*ADDrive.*SpaceHold to launch/s);
        const camera = await tab.flatCamera();
        for (const name of ["green", "red", "yellow"]) {
            muster("send", "--to", name, "--performative", "request", "--subject", "steering", "--content", "{}");
        }
        await steer(() => page.keyboard.press("Enter"), {});
        step(10);
        const start = bot("blue");
        await down("d", { drive: 1 });
        step(15);
        assert.ok(along(start.heading, start, bot("blue")) > 0.5);
        await tab.shows("#levers .moved", "Drive");
        await down("g", { pick_up: 1 });
        driveOntoRock("blue");
        await up("g", { pick_up: 0 });
        await up("d", { drive: 0 });

        await down("k", { throw: 1 });
        step(15);
        assertNear(bot("blue").details.throw_charge, 0.5, 1e-6);
        await up("k", { throw: 0 });
        step(1);
        assert.deepEqual([tally("blue").throws, bot("blue").details.holding], [1, false]);
        assert.deepEqual(await tab.flatCamera(), camera);
    });

    test("the mouse aims a launch, which Space charges and fires", async () => {
        step(30);
        await catchUp();
        const start = bot("blue");
        const above = start.position.map((value, axis) => value + 5 * start.up[axis]);
        await steer(async () => page.mouse.move(...(await tab.pixel(inView(above)))), {});
        // A mouse that stayed over the scene would aim anew at the bot's next place, whenever the page came to draw it.
        await page.mouse.move(0, 0);
        await down("Space", { launch: 1 });
        step(30);
        await up("Space", { launch: 0 });
        step(10);
        const flying = bot("blue");
        const upward = (Math.atan2(start.up[1], start.up[0]) * 180) / Math.PI;
        assertNear(Math.cos(((flying.details.aim_deg - upward) * Math.PI) / 180), 1, 0.002);
        assert.ok(tally("blue").launches === 1 && !flying.details.grounded && along(start.up, start, flying) > 1);
    });

    test("the overlays show the gravity field and a flight's trajectory", async () => {
        await catchUp();
        const hasTrajectory = () => page.evaluate(() => !!window.drawn.scene.getObjectByName("blue:trajectory"));
        const plain = await tab.picture();
        assert.equal(await hasTrajectory(), false);
        await page.getByRole("button", { name: "gravity" }).click();
        await tab.until("arrows", async () => (await tab.picture()).painted > plain.painted + 0.01);
        await page.keyboard.press("1");
        await tab.until("no arrows", async () => (await tab.picture()).hash === plain.hash);
        await page.keyboard.press("2");
        await tab.until("the trajectory", hasTrajectory);
    });

    test("the second gamepad drives, picks up, aims, throws and launches the second bot", async () => {
        const hold = (state, fields) => steer(() => tab.setGamepads({}, state), fields);
        const start = bot("green");
        await hold({ axes: [-1, 0, 0, 0], pressed: [BUTTON_X] }, { drive: -1, pick_up: 1 });
        step(15);
        assert.ok(along(start.heading, start, bot("green")) < -0.5);
        driveOntoRock("green");
        await hold({ axes: [0, 0, 0.7, -0.7], pressed: [RIGHT_TRIGGER] }, { drive: 0, throw: 1, aim_deg: 45 });
        step(30);
        assertNear(bot("green").details.aim_deg, 45, 1e-6);
        await hold({}, { throw: 0 });
        step(1);
        assert.equal(tally("green").throws, 1);

        const standing = bot("green");
        await hold({ axes: [0, 0, standing.up[0], -standing.up[1]], pressed: [BUTTON_A] }, { launch: 1 });
        step(30);
        await hold({}, { launch: 0 });
        step(10);
        assert.ok(tally("green").launches === 1 && along(standing.up, standing, bot("green")) > 1);
    });

    test("the camera pans, rotates and zooms, by mouse and by keys", async () => {
        const drag = async (button) => {
            await page.mouse.move(560, 250);
            await page.mouse.down({ button });
            await page.mouse.move(610, 250);
            await page.mouse.up({ button });
            return tab.flatCamera();
        };
        const home = await tab.flatCamera();
        await page.keyboard.down("Shift");
        const panned = await drag("left");
        await page.keyboard.up("Shift");
        const { height } = await page.locator("#canvas").boundingBox();
        assertNear(panned.x, home.x - (50 / height) * home.height, 0.02);
        assert.deepEqual({ ...panned, x: home.x }, home);
        const turned = await drag("right");
        assert.ok(turned.turn > 10 && turned.x === panned.x);
        await page.mouse.wheel(0, -500);
        await tab.until("it zooms in", async () => (await tab.flatCamera()).height < 0.7 * home.height);
        for (const [key, part] of Object.entries({ ArrowRight: "x", ArrowUp: "y", q: "turn", Minus: "height" })) {
            await page.keyboard.press("r");
            await page.keyboard.press(key);
            const moved = await tab.flatCamera();
            assert.ok(moved[part] > home[part], key);
            assert.deepEqual({ ...moved, [part]: home[part] }, home);
        }
    });

    test("the camera follows a bot with its ground below it", async () => {
        await catchUp();
        await page.getByRole("button", { name: "red", exact: true }).click();
        await tab.shows("#pad-entity", "red");
        await page.keyboard.press("f");
        const { position, up: way } = bot("red");
        const { x, y, width, height } = await page.locator("#canvas").boundingBox();
        await tab.until("it is upright in the middle", async () => {
            const at = await tab.pixel(inView(position));
            const above = await tab.pixel(inView(position.map((value, axis) => value + 10 * way[axis])));
            const offsets = [at[0] - x - width / 2, at[1] - y - height / 2, above[0] - at[0]];
            return Math.hypot(...offsets) < 0.5 && above[1] < at[1];
        });
        await tab.stopRun();
    });
});
