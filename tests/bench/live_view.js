// live_view.js URL SECONDS: opens a live viewer, and says "open". After a line on its input, it watches for SECONDS
// and prints what it counted, as JSON. It ends when its input does.
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";

const [url, seconds] = process.argv.slice(2);
const lines = createInterface(process.stdin)[Symbol.asyncIterator]();
const args = ["--enable-unsafe-swiftshader", "--disable-gpu", "--disable-background-networking"];
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
await page.goto(url, { timeout: 0 });
await page.locator("#digest:not(:empty)").waitFor({ timeout: 0 });
console.log("open");

await lines.next();
await page.evaluate(() => {
    const clock = document.getElementById("tick");
    const counts = (window.counts = { frames: 0, bytes: 0, ticks: 0, first: Number(clock.textContent) });
    new MutationObserver(() => {
        counts.frames++;
        counts.ticks = Number(clock.textContent) - counts.first;
    }).observe(clock, { childList: true });
    new PerformanceObserver((list) =>
        list.getEntries().forEach(({ encodedBodySize }) => (counts.bytes += encodedBodySize)),
    ).observe({ type: "resource" });
});
await setTimeout(1000 * seconds);
console.log(JSON.stringify(await page.evaluate(() => window.counts)));
await lines.next();
await browser.close();
