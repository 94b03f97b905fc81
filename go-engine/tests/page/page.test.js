// The page of `analyze --html`, in headless Chromium. It runs go-engine and chromium from the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const NAME = "</script><img src=x>";
const COMMENT = '</script><script>document.body.remove()</script><!-- games --> &amp; "é"\n<b>line</b>';

// Whoever captures first wins. Black should take at G5, but passes, and White takes at D2.
const RACE = `(;CA[UTF-8]SZ[7]KM[0.5]PB[${NAME}]AB[aa:gb][ae:ge]AW[ac:gd][af:gg]AE[ba][da][fa][gc][df][ag][cg][fg]
  ;B[]C[${COMMENT}];W[df];B[];W[])`;
const OPENING = "(;SZ[9]KM[7]PB[Second];B[aa];W[ee];B[ia];W[cc];B[ai];W[gg])";

const folder = mkdtempSync(join(tmpdir(), "playout-page-"));
let browser;

before(async () => {
  writeFileSync(join(folder, "race.sgf"), RACE);
  writeFileSync(join(folder, "opening.sgf"), OPENING);
  const words = "analyze race.sgf opening.sgf --html page.html --visits 100 --threads 1 --seed 1";
  execFileSync("go-engine", words.split(" "), { cwd: folder, stdio: "pipe" });
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath });
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Runs `check` on the page, which may ask for nothing but itself and may log no error. */
async function onPage(options, check) {
  const page = await browser.newPage({ offline: true, ...options });
  const [url, faults] = [pathToFileURL(join(folder, "page.html")).href, []];
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  await page.goto(url);
  await check(page, async () => Number((await page.textContent("#standing")).match(/\d+/)[0]));
  assert.deepEqual(faults, []);
  await page.close();
}

test("names and comments stay text", () =>
  onPage({}, async (page) => {
    assert.ok((await page.textContent("h1")).startsWith(`${NAME} (Black)`));
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.textContent("#comment"), COMMENT);
    assert.equal(await page.locator("img, b").count(), 0);
  }));

test("keys, buttons, the board and the graphs step through the game", () =>
  onPage({}, async (page, move) => {
    const blackStones = () => page.locator("#board > svg > .stone.black").count();
    assert.equal(await blackStones(), 18);
    for (const [key, number] of [
      ["ArrowLeft", 0],
      ["n", 1],
      ["End", 4],
      ["ArrowRight", 4],
      ["ArrowLeft", 3],
      ["Home", 0],
    ]) {
      await page.keyboard.press(key);
      assert.equal(await move(), number, key);
    }
    await page.click("#next");
    const { width } = await page.locator("#board").boundingBox();
    await page.click("#board", { position: { x: width - 5, y: 20 } });
    assert.deepEqual([await move(), await blackStones()], [2, 11]);

    const graph = await page.locator("#rate-graph").boundingBox();
    await page.mouse.click(graph.x + 0.75 * graph.width, graph.y + 40);
    assert.equal(await move(), 3);
    const cursor = await page.locator("#score-graph .cursor").boundingBox();
    assert.ok(Math.abs(cursor.x - graph.x - 0.75 * graph.width) < 3);
  }));

test("a mistake shows the move beside the better one, and the game ends on its count", () =>
  onPage({}, async (page, move) => {
    await page.click("#mistakes button");
    assert.equal(await move(), 1);
    const [played, better] = await page.locator("figcaption").allTextContents();
    assert.match(played, /^Played: pass, W\+/);
    assert.match(better, /^Better: G5, B\+/);
    const first = page.locator("figure:last-child .number").first();
    assert.deepEqual(
      [await first.textContent(), await first.getAttribute("x"), await first.getAttribute("y")],
      ["1", "6", "2"],
    );
    await page.selectOption("#player", "white");
    assert.equal(await page.textContent("#mistakes"), "No clear mistake was found.");
    await page.click("#last");
    assert.match(await page.textContent("#standing"), /W\+20\.5, by the count/);
  }));

test("another game has its own candidates, variations and ownership", () =>
  onPage({}, async (page) => {
    await page.selectOption("#game", "1");
    assert.match(await page.title(), /^Second/);
    await page.click("#last");
    const count = (selector) => page.locator(`#board ${selector}`).count();
    assert.equal(await page.locator("#board .loss").first().textContent(), "0.0");
    await page.locator("#board .candidate").first().click();
    assert.deepEqual([await count(".candidate"), (await count(".variation .number")) > 1], [0, true]);
    assert.equal(await count(".owner"), 0);
    await page.check("#show-ownership");
    assert.ok((await count(".owner.white")) > 2 * (await count(".owner.black")));
  }));

test("on a phone it fits, follows the dark theme, and takes taps and swipes", () =>
  onPage(
    { viewport: { width: 340, height: 700 }, hasTouch: true, isMobile: true, colorScheme: "dark" },
    async (page, move) => {
      const isDark = () =>
        page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 64);
      assert.ok(await isDark());
      await page.tap("#theme");
      assert.ok(!(await isDark()));
      const { x, y, width } = await page.locator("#board").boundingBox();
      await page.touchscreen.tap(x + width - 5, y + 10);
      assert.equal(await move(), 1);
      const touch = await page.context().newCDPSession(page);
      for (const [type, ...xs] of [["touchStart", 150], ["touchMove", 100], ["touchMove", 40], ["touchEnd"]]) {
        await touch.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x) => ({ x, y: y + 100 })) });
      }
      assert.equal(await move(), 2);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
    },
  ));
