// tests/system/browser.py starts the servers, and names them in the environment.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before } from "node:test";
import { chromium } from "playwright-core";

// Only a failing test ever waits this long.
const PATIENCE_MS = 60000;

const OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

// Each window would spend a CPU-second on an address bar that nobody sees. This list replaces Playwright's own, so it
// also has the features that would reach for the network or delay input.
const UNWANTED_FEATURES = [
    ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "SpareRendererForSitePerProcess"],
    ...["MediaRouter", "DialMediaRouteProvider", "OptimizationHints", "Translate", "HttpsUpgrades", "PaintHolding"],
];

export const MARKUP = '<img src="logo.svg" class="injected"><b class="injected">x</b>';

/** The view's axes of a point in a world whose z is up. */
export function inView([x, y, z]) {
    return { x, y: z, z: -y };
}

export function assertNear(actual, expected, slack) {
    assert.ok(Math.abs(actual - expected) <= slack, `${actual} is not within ${slack} of ${expected}`);
}

/** three.js announces each new scene to this hook, through which a test can measure what is drawn. */
function watchScene() {
    window.__THREE_DEVTOOLS__ = new EventTarget();
    window.__THREE_DEVTOOLS__.addEventListener("observe", ({ detail }) => {
        if (detail.isScene) {
            detail.onAfterRender = (renderer, scene, camera) =>
                (window.drawn = { scene, camera, calls: renderer.info.render.calls });
        }
    });
}

export function muster(...words) {
    return JSON.parse(execFileSync(process.env.MUSTER, [...words, "--json"], { encoding: "utf8" }));
}

/** One tab of the viewer, which notes every error on its console. */
class Tab {
    errors = [];

    constructor(page) {
        this.page = page;
        page.setDefaultTimeout(PATIENCE_MS);
        page.on("pageerror", (error) => this.errors.push(String(error)));
        page.on("console", (line) => line.type() === "error" && this.errors.push(line.text()));
    }

    async open(url = process.env.VIEWER_URL) {
        await this.page.addInitScript(watchScene);
        await this.page.goto(url);
        await this.page.locator("#tick:not(:empty)").waitFor();
        await this.page.locator("#digest:not(:empty)").waitFor({ state: "attached" });
        await this.fitted();
    }

    /** Resolves once the page has drawn whatever it had been asked to. */
    frame() {
        return this.page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
    }

    /** Resolves once the scene and its camera fit the stage. One frame notices a new size, and the next draws it. */
    async fitted() {
        await this.frame();
        await this.frame();
    }

    /** Tries again after each frame, and gives the first true result. */
    async until(what, condition) {
        const end = Date.now() + PATIENCE_MS;
        for (;;) {
            const result = await condition();
            if (result) {
                return result;
            }
            assert.ok(Date.now() < end, `never happened: ${what}`);
            await this.frame();
        }
    }

    text(selector) {
        return this.page.locator(selector).textContent();
    }

    texts(selector) {
        return this.page.locator(selector).allTextContents();
    }

    count(selector) {
        return this.page.locator(selector).count();
    }

    shows(selector, text) {
        return this.page.locator(selector).filter({ hasText: text }).first().waitFor();
    }

    async tick() {
        return Number(await this.text("#tick"));
    }

    reaches(tick) {
        return this.shows("#tick", new RegExp(`^${tick}$`));
    }

    /** Where a body's tag is pinned, in pixels of the stage. */
    place(name) {
        return this.page.evaluate((wanted) => {
            const tag = [...document.querySelectorAll(".tag")].find((each) => each.textContent === wanted);
            const [x, y] = tag.style.transform.match(/-?[\d.]+/g).map(Number);
            return { x, y };
        }, name);
    }

    /** A body's centre and width as last drawn, in the view's axes: y is up. */
    body(name) {
        return this.page.evaluate((wanted) => {
            const { position, scale } = window.drawn.scene.getObjectByName(wanted);
            return { x: position.x, y: position.y, z: position.z, width: scale.x };
        }, name);
    }

    /** Where a point in the view's axes is drawn, in pixels of the page. */
    pixel(point) {
        return this.page.evaluate(({ x, y, z }) => {
            const at = new window.THREE.Vector3(x, y, z).project(window.drawn.camera);
            const { left, top, width, height } = document.getElementById("canvas").getBoundingClientRect();
            return [left + ((1 + at.x) / 2) * width, top + ((1 - at.y) / 2) * height];
        }, point);
    }

    /** Drags the mouse between two points in the view's axes. */
    async drag(from, to) {
        await this.page.mouse.move(...(await this.pixel(from)));
        await this.page.mouse.down();
        await this.page.mouse.move(...(await this.pixel(to)));
        await this.page.mouse.up();
    }

    /** The share of the canvas that is painted, how many colours it has, and a hash of it. */
    picture() {
        return this.page.evaluate(() => {
            const canvas = document.getElementById("canvas");
            const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
            context.drawImage(canvas, 0, 0);
            const pixels = new Uint32Array(context.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
            return {
                painted: pixels.filter(Boolean).length / pixels.length,
                colours: new Set(pixels).size,
                hash: pixels.reduce((hash, pixel) => (Math.imul(hash, 31) + pixel) | 0, 0),
            };
        });
    }

    /** As the C key prints it. */
    async camera() {
        await this.page.keyboard.press("c");
        const [x, y, z, yaw, pitch, roll] = (await this.text(".toast")).match(/-?[\d.]+/g).map((n) => Number(n) + 0);
        return { x, y, z, yaw, pitch, roll };
    }

    /** The same for a flat world. */
    async flatCamera() {
        await this.page.keyboard.press("c");
        const [x, y, turn, height] = (await this.text(".toast")).match(/-?[\d.]+/g).map((n) => Number(n) + 0);
        return { x, y, turn, height };
    }

    /** The canvas's red, green and blue at each of some points in the view's axes. */
    coloursAt(points) {
        return this.page.evaluate((wanted) => {
            const canvas = document.getElementById("canvas");
            const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
            context.drawImage(canvas, 0, 0);
            const { data, width, height } = context.getImageData(0, 0, canvas.width, canvas.height);
            return wanted.map(({ x, y, z }) => {
                const at = new window.THREE.Vector3(x, y, z).project(window.drawn.camera);
                const index = Math.floor(((1 - at.y) / 2) * height) * width + Math.floor(((1 + at.x) / 2) * width);
                return [...data.subarray(4 * index, 4 * index + 3)];
            });
        }, points);
    }

    /** Each line of a level's plot, as points from 0 to 100 rightwards and downwards. */
    async lines(level) {
        const lines = this.page.locator(".plot", { has: this.page.getByText(level, { exact: true }) });
        const texts = await lines.locator("polyline").evaluateAll((all) => all.map((e) => e.getAttribute("points")));
        return texts.map((text) => text.split(" ").map((point) => point.split(",").map(Number)));
    }

    /** Plugs in standard gamepads, or moves them. Each is `{axes, pressed}`, where `pressed` lists buttons. */
    setGamepads(...states) {
        return this.page.evaluate((all) => {
            navigator.getGamepads = () =>
                all.map(({ axes = [0, 0, 0, 0], pressed = [] }) => ({
                    axes,
                    buttons: Array.from({ length: 17 }, (_, i) => ({ pressed: pressed.includes(i) })),
                }));
        }, states);
    }

    /** The page goes first, since an open inspector's question to a run that is ending would be refused. */
    async stopRun() {
        await this.page.close();
        muster("stop");
    }

    /** A fetch that fails is the one error that a dropped connection may log. */
    forgiveFailedFetches() {
        this.errors = this.errors.filter((error) => !error.startsWith("Failed to load resource"));
    }
}

/** Starts Chromium for the tests of a file. Gives a function that opens a tab, which must end with no errors. */
export function useBrowser() {
    let browser;
    const tabs = [];
    before(async () => {
        const args = [...OFFLINE, "--enable-unsafe-swiftshader", "--disable-gpu"];
        args.push(`--disable-features=${UNWANTED_FEATURES}`);
        browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
    });
    after(async () => {
        await browser.close();
        assert.deepEqual(
            tabs.flatMap((tab) => tab.errors),
            [],
        );
    });
    return async (options = {}) => {
        await browser.contexts()[0]?.close();
        // Every pixel is drawn by the processor, so a quarter of them saves much time.
        const usual = { viewport: { width: 1000, height: 560 }, deviceScaleFactor: 0.5, serviceWorkers: "block" };
        tabs.push(new Tab(await browser.newPage({ ...usual, ...options })));
        return tabs.at(-1);
    };
}
