// A phone.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { desktop, launch, PHONE, scratch } from "./harness.js";

let site;
before(async () => (site = await launch("webgl2")));
after(() => site.close());

/** The camera of the world in the address, once that is not `earlier`. */
async function cameraAfter(tab, earlier) {
  const { hash } = await tab.shows({ hash: (hash) => hash !== earlier.hash && hash.startsWith("#1.") });
  const path = join(scratch, "linked.ron");
  desktop("run", hash, "-o", path);
  const field = (name) => new RegExp(`${name}: (\\[.*?\\]|[^,)]*)`).exec(readFileSync(path, "utf8"))?.[1];
  return { hash, yaw: +field("yaw"), target: field("target"), distance: +field("distance") };
}

test("one finger orbits, two pan and zoom, the stick flies, and a thumb edits the rule", () =>
  site.visit("#glider-5766", async (tab) => {
    await tab.shows({});
    await tab.tap("Pause");
    await tab.shows({ playing: "false" });
    const pixels = await tab.page.evaluate(() => document.querySelector("canvas").width);
    assert.equal(pixels, 2 * 390);
    await tab.screenshot("phone");

    await tab.swipe([120, 400, 300, 400]);
    const orbited = await cameraAfter(tab, { hash: "#glider-5766" });
    assert.ok(Math.abs(orbited.yaw - 30) > 20 && orbited.distance === 26, JSON.stringify(orbited));
    await tab.swipe([170, 400, 150, 450], [230, 400, 250, 450]);
    const panned = await cameraAfter(tab, orbited);
    await tab.swipe([170, 400, 140, 400], [230, 400, 260, 400]);
    const zoomed = await cameraAfter(tab, panned);
    assert.ok(panned.target !== orbited.target && zoomed.yaw === orbited.yaw);
    assert.ok(Math.abs(panned.distance / zoomed.distance - 2) < 0.01, `${panned.distance} ${zoomed.distance}`);
    await tab.tap("Fly");
    await tab.screenshot("phone-flying");
    await tab.swipe([313, 664, 313, 600]);
    const flown = await cameraAfter(tab, zoomed);
    assert.ok(flown.yaw === zoomed.yaw && (flown.distance < zoomed.distance || flown.target !== zoomed.target));

    await tab.tap("Edit");
    const { width, height } = await tab.find("Born with 4");
    assert.ok(width >= 34 && height >= 32, `${width} by ${height}`);
    assert.ok((await tab.find("Rule")).y > 844 / 2, "the world keeps most of the screen");
    await tab.tap("Born with 4");
    await tab.shows({ rule: "5-7/4,6/2/M" });
    await tab.screenshot("phone-rule");
    for (const sheet of ["Explore", "Time", "Menu"]) {
      await tab.tap(sheet);
      await tab.screenshot(`phone-${sheet.toLowerCase()}`);
    }
  }, PHONE));

test("one finger draws, two leave no mark, and the phone's keyboard types a rule", () =>
  site.visit("#first-steps", async (tab) => {
    await tab.shows({});
    await tab.tap("Pause");
    await tab.swipe([170, 400, 150, 400], [230, 400, 250, 400]);
    await tab.shows({ hash: (hash) => hash.startsWith("#1."), title: "First Steps - Cellarium" });
    await tab.swipe([120, 330, 300, 330]);
    await tab.shows({ title: "First Steps (edited) - Cellarium" });
    await tab.screenshot("phone-drawing");

    await tab.tap("Edit", "Rule text");
    assert.equal(await tab.page.evaluate(() => document.activeElement.tagName), "INPUT");
    await tab.page.keyboard.insertText("4");
    await tab.shows({ rule: "B3/S234" });
  }, PHONE));
