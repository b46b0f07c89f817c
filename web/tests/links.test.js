// Links, history and embedding.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { desktop, launch, Tab, until } from "./harness.js";

const BLOG = `<link rel="icon" href="data:,"><p style="height:900px">Above</p>
  <iframe src="/some/where/?embed#r-pentomino" width="400" height="300"></iframe><p style="height:3000px">Below</p>`;

let site;
before(async () => (site = await launch("webgl2", { "/blog.html": BLOG })));
after(() => site.close());

const board = (...words) => desktop("run", ...words, "--print", "board");
const visitLink = (tab, link) => tab.page.evaluate((hash) => (location.hash = hash), link.slice(link.indexOf("#")));

test("presets step to the desktop's cells, through links made on each", () =>
  site.visit("#glider", async (tab) => {
    await tab.shows({ title: "Glider - Cellarium" });
    for (const [id, ...options] of [
      ["pyroclastic", "--size", "48x48x48"],
      ["gosper-gun"],
      ["open-squares-mobius"],
      ["bugs", "--size", "96x96"],
      ["hourglass"],
      ["campfire"],
      ["orbium"],
      ["cyclic-spirals", "--size", "40x40"],
      ["langtons-loops"],
    ]) {
      await visitLink(tab, desktop("run", id, ...options, "-n", "1", "--print", "link"));
      await tab.shows({ generation: "1", playing: "false" });
      for (let generation = 2; generation <= 6; generation++) {
        await tab.page.keyboard.press(".");
        await tab.shows({ generation: String(generation) });
      }
      const link = await tab.copied(() => tab.click("Link"));
      assert.ok(link.startsWith(`${site.address}#1.${id}.`), link);
      const [own, expected] = [board(link), board(id, ...options, "-n", "6")].map((text) => text.split(/\s+/));
      // Continuous cells agree up to the rounding of another FFT.
      const isAlike = (cell, index) => cell === expected[index] || Math.abs(cell - expected[index]) < 1e-4;
      assert.ok(own.length === expected.length && own.every(isAlike), id);
    }
  }));

test("the address follows the world, and Back and Forward go through what was opened", () =>
  site.visit("#glider", async (tab) => {
    await tab.shows({ title: "Glider - Cellarium" });
    assert.equal(await tab.copied(() => tab.click("Link")), `${site.address}#glider`);
    await tab.click("Born with 6");
    const { hash } = await tab.shows({ rule: "B36/S23", hash: (hash) => hash.startsWith("#1.glider.") });
    assert.ok(site.address.length + hash.length < 500);
    assert.equal(JSON.parse(desktop("run", hash, "--print", "json")).rule, "B36/S23");

    await visitLink(tab, "#lab/glider");
    await tab.find("All exercises");
    await tab.screenshot("lab");
    await tab.click("Library", "All presets", "Tiny universes", "Basic Forms");
    await tab.shows({ hash: "#basic-forms" });
    await tab.page.goBack();
    await tab.find("All exercises");
    await tab.page.goBack();
    await tab.shows({ rule: "B36/S23", title: "Glider (edited) - Cellarium" });
    await tab.page.evaluate(() => history.go(2));
    await tab.shows({ hash: "#basic-forms", title: "Basic Forms - Cellarium" });

    await visitLink(tab, hash.slice(0, -9));
    await tab.find(/cut off or damaged/);
    await tab.shows({ title: "Basic Forms - Cellarium" });
  }));

test("a world that is too large for a link says so, and offers the file", () =>
  site.visit(new URL(desktop("run", "--rule", "Life", "--size", "1024x1024", "--print", "link")).hash, async (tab) => {
    await tab.shows({ generation: (count) => count > 0 });
    await tab.pause();
    await tab.click("Link");
    await tab.find(/too many cells for a link/);
    await tab.screenshot("too-large");
    const file = await tab.downloaded(() => tab.click("Save the file"));
    const { generation } = await tab.status();
    assert.ok(board(file) === board("--rule", "Life", "--size", "1024x1024", "-n", generation));
  }));

test("an embedded world leaves scrolling alone until it is clicked, and rests out of view", () =>
  site.visit("/blog.html", async ({ page, graphics }) => {
    const frame = await until(() => page.frames()[1]);
    const embed = new Tab(frame, graphics);
    const scrolled = () => page.evaluate(() => scrollY);
    const restsAtOneGeneration = async () => {
      const before = (await embed.status()).generation;
      await page.waitForTimeout(1000);
      return before !== undefined && (await embed.status()).generation === before;
    };
    await until(restsAtOneGeneration);
    assert.deepEqual([await scrolled(), (await embed.status()).generation], [0, "0"]);

    await page.evaluate(() => scrollTo(0, 700));
    await embed.shows({ generation: (count) => count > 2 });
    assert.deepEqual(await embed.controls(), []);
    await page.mouse.move(200, 350);
    await page.mouse.wheel(0, 50);
    await until(async () => (await scrolled()) === 750);
    await page.mouse.click(200, 300);
    await page.mouse.wheel(0, 50);
    await embed.frames(5);
    assert.equal(await scrolled(), 750);
    await new Tab(page, graphics).screenshot("embed");

    await frame.getByRole("button", { name: "Pause" }).click();
    await embed.shows({ playing: "false" });
    await frame.getByRole("button", { name: "Restart" }).click();
    await embed.shows({ generation: "0" });
    await frame.getByRole("button", { name: "Play" }).click();
    await embed.shows({ generation: (count) => count > 0 });
    const full = await frame.getByRole("link", { name: "Open in Cellarium" }).getAttribute("href");
    assert.equal(board(full), board("r-pentomino"));
    assert.ok(full.startsWith(`${site.address}#`));

    await page.evaluate(() => scrollTo(0, 2500));
    await until(restsAtOneGeneration);
    assert.equal((await embed.status()).playing, "true");
  }));
