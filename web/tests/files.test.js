// Files, storage, keys and failures.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { desktop, launch, scratch, Tab, until } from "./harness.js";

const GLIDER = "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n";

let site;
before(async () => (site = await launch("webgl2")));
after(() => site.close());

const board = (...words) => desktop("run", ...words, "--print", "board");

test("a file goes in by picker, drop and paste, and comes out as a pattern, a picture, a GIF and a model", () =>
  site.visit("#glider", async (tab) => {
    const { page } = tab;
    const file = join(scratch, "mine.rle");
    writeFileSync(file, GLIDER);
    await tab.shows({});
    const chooser = page.waitForEvent("filechooser");
    await tab.click("File", /^Open…/);
    await (await chooser).setFiles(file);
    await tab.shows({ title: "mine.rle - Cellarium", rule: "B36/S23", generation: (count) => count > 0 });
    await tab.pause();
    const expected = board(file, "-n", (await tab.status()).generation);
    assert.equal(board(await tab.downloaded(() => page.keyboard.press("Control+s"))), expected);
    assert.equal(board(await tab.downloaded(() => page.keyboard.press("p"))), expected);
    await tab.click("Share", "3D model…");
    const model = await tab.downloaded(() => tab.click("Save…"));
    assert.equal(readFileSync(model).toString("latin1", 0, 4), "glTF");
    await tab.click("Share", /^Film…/, "15");
    assert.ok(!(await tab.controls()).some(({ name }) => name === "MP4"));
    const length = await tab.find("Length");
    await page.mouse.click(length.x + 62, length.y);
    const film = readFileSync(await tab.downloaded(() => tab.click("Save…")));
    assert.equal(film.toString("latin1", 0, 6) + film.readUInt16LE(6) + film.at(-1), "GIF89a64059");

    const drop = (name, text) =>
      page.evaluate(([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      }, [name, text]);
    await drop("<b>bad.ron", "(rule: 7)");
    await tab.find(/^<b>bad.ron:1/);
    await drop("dropped.rle", GLIDER.replace("B36", "B37"));
    await tab.shows({ title: "dropped.rle - Cellarium", rule: "B37/S23" });
    await page.evaluate((text) => navigator.clipboard.writeText(text), GLIDER.replace("B36", "B38"));
    await page.keyboard.press("Control+v");
    await tab.shows({ rule: "B38/S23" });
    assert.match(await tab.copied(() => page.keyboard.press("Control+c")), /rule = B38\/S23/);

    await page.evaluate(() => navigator.clipboard.writeText("B2/S"));
    await tab.click("Rule text");
    for (const keys of ["Control+a", "Control+v", "Enter"]) await page.keyboard.press(keys);
    await tab.shows({ rule: "B2/S" });
  }));

test("a pattern opens once its rule is pasted, and goes a trillion generations", () =>
  site.visit("#glider", async (tab) => {
    const paste = async (text) => {
      await tab.page.evaluate((text) => navigator.clipboard.writeText(text), text);
      await tab.page.keyboard.press("Control+v");
    };
    const cells = "x = 1, y = 1, rule = Drift\nA!\n";
    const rule = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0102\n0201\n1000\n2000\n";
    await tab.shows({});
    await paste(cells);
    await tab.find(/Drift\.rule/);
    await paste(rule);
    await tab.shows({ rule: "Drift" });
    await tab.click("Generation to go to");
    await tab.page.keyboard.type("10^12\n");
    await tab.shows({ generation: "1000000000000", playing: "false" });
    await tab.screenshot("far-future");
    const file = join(scratch, "drift.rle");
    writeFileSync(file, cells + rule);
    const saved = await tab.downloaded(() => tab.page.keyboard.press("Control+s"));
    assert.equal(board(saved), board(file, "-n", "10^12"));
  }));

test("a reload recovers a drawing, and a second tab's work does not replace it", () =>
  site.visit("#first-steps", async (tab) => {
    await tab.pause();
    await tab.page.mouse.click(420, 300);
    await tab.shows({ title: (title) => title.includes("(edited)") });
    const drawn = board(await tab.copied(() => tab.click("Link")));

    const second = new Tab(await tab.page.context().newPage(), tab.graphics);
    await second.page.goto(`${site.address}#glider`);
    await second.pause();
    await second.click("Born with 6");
    await second.find("Unsaved work (2)");
    await second.page.close();

    await tab.page.reload();
    await tab.shows({ playing: "false", title: (title) => title.includes("(edited)") });
    await tab.find("Unsaved work (2)");
    assert.equal(board(await tab.copied(() => tab.click("Link"))), drawn);
  }));

test("a store that is forbidden or full is reported", async () => {
  const forbid = () => (indexedDB.open = () => { throw new DOMException("", "SecurityError"); });
  await site.visit("#glider", async (tab) => {
    await tab.pause();
    await tab.click("Born with 6");
    await tab.find(/does not let the page store anything/);
  }, { prepare: (context) => context.addInitScript(forbid) });

  await site.visit("#glider", async (tab) => {
    await tab.pause();
    await tab.click("Born with 6");
    await tab.find(/storage is full/);
    await tab.screenshot("full");
  }, {
    prepare: async (context) => {
      const session = await context.newCDPSession(context.pages()[0]);
      await session.send("Storage.overrideQuotaForOrigin", { origin: site.origin, quotaSize: 1 });
    },
  });
});

test("the browser keeps its shortcuts, and a crash is explained and loses nothing", () =>
  site.visit("#r-pentomino", async (tab) => {
    await tab.shows({ generation: (count) => count > 3 });
    await tab.pause();
    const isTaken = (key, modifiers) =>
      tab.page.evaluate((init) => {
        const event = new KeyboardEvent("keydown", { ...init, bubbles: true, cancelable: true });
        return !document.querySelector("canvas").dispatchEvent(event);
      }, { key, ...modifiers });
    for (const key of "rltwfpnd+-0") assert.ok(!(await isTaken(key, { ctrlKey: true })), key);
    for (const key of ["F3", "F5", "F6", "F11", "F12"]) assert.ok(!(await isTaken(key)), key);
    assert.ok(!(await isTaken("ArrowLeft", { altKey: true })) && (await isTaken("z", { ctrlKey: true })));

    const { generation } = await tab.status();
    await tab.page.evaluate(() => reportError(new WebAssembly.RuntimeError("unreachable")));
    await tab.page.getByText("Your world is kept").waitFor();
    tab.complaints.length = 0;
    await tab.page.reload();
    await tab.shows({ generation, playing: "false" });
  }));

test("it takes input at top speed, in a long rewind and in a search", () =>
  site.visit(new URL(desktop("run", "--rule", "Life", "--size", "256x256", "--print", "link")).hash, async (tab) => {
    await tab.shows({});
    for (let press = 0; press < 12; press++) await tab.page.keyboard.press("=");
    await tab.find("flat out");
    await tab.shows({ generation: (count) => count > 3000 });
    await tab.click("Discover", "2D rules");
    await tab.find(/: [1-9].* tried/);
    await tab.click("Born with 6");
    await tab.shows({ rule: "B36/S23", playing: "true" });
    await tab.pause();
    const { generation } = await tab.status();
    const { x, y } = await tab.find("Generation");
    await tab.page.mouse.click(x - 120, y + 10);
    await tab.click("Help", /^List the keys/, "Close");
    await tab.shows({ generation: (count) => +count < +generation });
    await until(async () => (await tab.controls()).some(({ name }) => name === "Star"));
    await tab.screenshot("discover");
  }));
