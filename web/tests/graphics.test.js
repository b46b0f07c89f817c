// What depends on the browser's graphics, on each kind.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";

import { PNG } from "pngjs";

import { desktop, difference, launch, ROOT, scratch, until } from "./harness.js";

/** Each kind of cell, in 3D and in 2D. */
const WORLDS = ["life-3d", "life-2d", "lenia-3d", "lenia", "elements-3d", "elements-2d"];
const sample = (name) => join(ROOT, "tests/samples", `${name}.ron`);
const read = (path) => PNG.sync.read(readFileSync(path));

for (const graphics of ["webgpu", "webgl2"]) {
  describe(graphics, () => {
    let site;
    before(async () => (site = await launch(graphics)));
    after(() => site.close());

    test("it loads with a clean console, shows thumbnails, and a click edits the rule", () =>
      site.visit("", async (tab) => {
        await tab.shows({ graphics, rule: "4-7/6-8/10/M", generation: (count) => count > 1 });
        await tab.pause();
        await tab.click("Born with 12");
        await tab.shows({ rule: "4-7/6-8,12/10/M", title: "Pyroclastic (edited) - Cellarium" });
        const { x, y } = await tab.find("Pyroclastic");
        const isPictured = async () => {
          const { data } = await tab.screenshot("thumbnail", { x: x - 30, y: y - 40, width: 60, height: 60 });
          return new Set(data).size > 100;
        };
        await until(isPictured);
        await tab.screenshot("window");
      }));

    test("it draws each family as the desktop does", () =>
      site.visit("?embed#glider", async (tab) => {
        const cases = [...WORLDS.map((name) => [name, []]), ["life-2d", ["--surface"]]];
        for (const [name, options] of cases) {
          const label = [name, ...options].join("");
          const path = join(scratch, `${label}.png`);
          desktop("render", sample(name), "-n", "1", "--pixels", "320x240", ...options, "-o", path);
          await tab.page.evaluate((link) => (location.hash = new URL(link).hash), desktop("run", path, "--print", "link"));
          const { rule, generation } = JSON.parse(desktop("run", path, "--print", "json"));
          await tab.shows({ rule, generation: String(generation), playing: "false" });
          await tab.page.addStyleTag({ content: "#embed { display: none !important }" });
          await until(async () => difference(await tab.screenshot(label), read(path)) < 2, label);
        }
      }, { viewport: { width: 320, height: 240 } }));

    test("a lost device is explained, and the world is there after a reload", () =>
      site.visit("#r-pentomino", async (tab) => {
        await tab.shows({ generation: (count) => count > 3 });
        await tab.pause();
        const { generation } = await tab.status();
        await tab.page.evaluate(() => window.loseDevice());
        await tab.page.getByText("The graphics device was lost").waitFor();
        await tab.page.getByText("Your world is kept").waitFor();
        await tab.screenshot("lost");
        tab.complaints.length = 0;
        await Promise.all([tab.page.waitForEvent("load"), tab.page.getByRole("button", { name: "Reload" }).click()]);
        await tab.shows({ generation, playing: "false", title: (title) => title.startsWith("R-pentomino") });
      }, { prepare: (context) => context.addInitScript(offerLoss) }));
  });
}

function offerLoss() {
  const request = GPUAdapter.prototype.requestDevice;
  window.loseDevice = () =>
    document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await request.call(this, descriptor);
    window.loseDevice = () => device.destroy();
    return device;
  };
}

test("with neither, a plain page says so", async (t) => {
  const site = await launch("neither");
  t.after(site.close);
  await site.visit("", async (tab) => {
    await tab.page.getByText("this browser has neither").waitFor();
    await tab.screenshot("refusal");
    assert.equal(await tab.page.locator("#cover img").evaluate((image) => image.naturalWidth), 1280);
    tab.complaints.length = 0;
  });
});
