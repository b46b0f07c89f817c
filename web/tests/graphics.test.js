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

describe("stepping on the device", () => {
  let site;
  before(async () => (site = await launch("webgpu")));
  after(() => site.close());
  const board = (...words) => desktop("run", ...words, "--print", "board");
  const linkTo = (...words) => new URL(desktop("run", ...words, "--print", "link")).hash;

  /** Opens a world, and has the device step it while playing. Returns the file that it is then saved as. */
  async function stepOnDevice(tab, world) {
    await tab.page.evaluate((hash) => (location.hash = hash), linkTo(...world, "-n", "1"));
    const { rule } = JSON.parse(desktop("run", ...world, "--print", "json"));
    await tab.shows({ rule, generation: "1", playing: "false" });
    await tab.page.keyboard.press("Space");
    await tab.find("It steps on the graphics device.");
    await tab.shows({ generation: (count) => count > 3 });
    return tab.downloaded(() => tab.page.keyboard.press("Control+s"));
  }

  test("every kernel compiles, and a save in mid-run has the desktop's cells", () =>
    site.visit(linkTo("--rule", "B3/S238", "--size", "20x20", "-n", "1"), async (tab) => {
      await tab.shows({ generation: "1" });
      await tab.click("Rule", "World", "GPU");
      const worlds = [
        ["4-7/6-8/10/M", "20x9x9", "box-2"],
        ["B2-a3/S12", "70x20", "klein"],
        ["Bosco", "40x40", "torus"],
        ["smoothlife R=4 b=0.2..0.4 d=0.3..0.6 dt=0.01", "30x23", "box"],
        ["lenia R=3 T=100 m=0.2 s=0.1", "12x12x12", "torus"],
      ];
      for (const [rule, size, boundary] of worlds) {
        const world = ["--rule", rule, "--size", size, "--boundary", boundary, "--random", "0.4", "--seed", "1"];
        const saved = await stepOnDevice(tab, world);
        const { generation, mass } = JSON.parse(desktop("run", saved, "--print", "json"));
        const later = [...world, "-n", String(generation), "--device", "cpu"];
        if (mass === undefined) assert.equal(board(saved), board(...later), rule);
        else assert.ok(Math.abs(mass / JSON.parse(desktop("run", ...later, "--print", "json")).mass - 1) < 1e-3, rule);
        await tab.screenshot("device");
      }
      const formula = ["cyclic-spirals", "--size", "48x40"];
      const saved = await stepOnDevice(tab, formula);
      const { generation } = JSON.parse(desktop("run", saved, "--print", "json"));
      assert.equal(board(saved), board(...formula, "-n", String(generation), "--device", "cpu"));
    }));
});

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
