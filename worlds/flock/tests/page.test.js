// A small flock, paused at tick 0.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { inView, muster, useBrowser } from "../../../tests/viewer/support.js";

describe("the flock", () => {
    const newTab = useBrowser();

    test("each walker is a disc in its place and colour, with an arrowhead along its heading", async () => {
        const tab = await newTab();
        await tab.open();
        muster("step", "30");
        await tab.reaches(30);
        const { entities } = muster("status");
        const coloursAhead = (radii) =>
            tab.coloursAt(
                entities.map(({ position, heading, details }) =>
                    inView(position.map((value, axis) => value + radii * details.radius * heading[axis])),
                ),
            );
        const [behind, ahead] = [await coloursAhead(-0.55), await coloursAhead(0.2)];
        assert.ok(entities.length > 20);
        entities.forEach(({ name, look }, i) => {
            assert.deepEqual(behind[i], [look.colour >> 16, (look.colour >> 8) & 255, look.colour & 255], name);
            assert.ok(ahead[i][1] < behind[i][1] / 2, name);
        });
        const walking = entities.filter(({ look }) => look.colour === 0x56b4e9);
        await tab.shows("#key li", new RegExp(`^walking${walking.length}$`));

        const walker = entities.find(({ position: [, y] }) => y < 4);
        await tab.page.mouse.click(...(await tab.pixel(inView(walker.position))));
        await tab.shows("#inspected", new RegExp(`^${walker.name}$`));
        await tab.shows(".tag.selected", walker.name);
        assert.deepEqual(await tab.texts(".tag"), [walker.name]);
        await tab.stopRun();
    });
});
