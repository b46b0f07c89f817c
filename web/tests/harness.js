// Serves target/web from a sub-path with no special headers, and drives it in Chromium.
// CHROMIUM names the browser, and CELLARIUM the desktop program. Screenshots go to target/web-tests.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const SUB_PATH = "/some/where/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const PATIENCE = 1000 * Number(process.env.PATIENCE_SECONDS ?? 180);
const FLAGS = {
  webgpu: ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"],
  webgl2: ["--disable-gpu"],
  neither: ["--disable-gpu", "--disable-3d-apis"],
};
/** What Chromium says of a screenshot, and of any page that asks for WebGPU where there is none. */
const BROWSERS_OWN = /GPU stall due to ReadPixels|^No available adapters/;
export const PHONE = {
  viewport: { width: 390, height: 844 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
  userAgent: "Mozilla/5.0 (Linux; Android 14) AppleWebKit/537.36 Chrome/156.0 Mobile Safari/537.36",
};

export const scratch = mkdtempSync(join(tmpdir(), "cellarium-"));

/** What the desktop program prints. */
export function desktop(...words) {
  const program = process.env.CELLARIUM ?? join(ROOT, "target/ci/cellarium");
  const env = { ...process.env, XDG_CONFIG_HOME: scratch, XDG_RUNTIME_DIR: scratch };
  return execFileSync(program, words, { env, encoding: "utf8", maxBuffer: 1 << 28 }).trim();
}

/** The first truthy value that `probe` gives. */
export async function until(probe, what = String(probe)) {
  for (const began = Date.now(); Date.now() - began < PATIENCE; await setTimeout(50)) {
    const found = await probe();
    if (found) return found;
  }
  assert.fail(`it never happened: ${what}`);
}

/** A server and a browser. `pages` has the HTML of any other paths. */
export async function launch(graphics, pages = {}) {
  const server = createServer(async ({ url }, response) => {
    const path = new URL(url, "http://localhost").pathname;
    const file = path.replace(SUB_PATH, "") || "index.html";
    const body = pages[path] ?? (await readFile(join(ROOT, "target/web", file)).catch(() => null));
    const type = TYPES[extname(file)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "Content-Type": type }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: FLAGS[graphics] });
  const site = { origin, address: origin + SUB_PATH };

  /** Runs `use` on a new visitor's tab, which must end with a clean console and have asked no other host. */
  site.visit = async (tail, use, { prepare, ...options } = {}) => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ viewport: { width: 1024, height: 720 }, permissions, ...options });
    context.setDefaultTimeout(PATIENCE);
    const complaints = [];
    context.on("weberror", (error) => complaints.push(error.error().stack));
    context.on("request", (request) => new URL(request.url()).origin === origin || complaints.push(request.url()));
    context.on("console", (message) => {
      const isOurs = !BROWSERS_OWN.test(message.text());
      if (["error", "warning"].includes(message.type()) && isOurs) complaints.push(message.text());
    });
    const tab = new Tab(await context.newPage(), graphics, complaints);
    try {
      await prepare?.(context);
      await tab.page.goto(new URL(tail, site.address).href);
      await use(tab);
      assert.deepEqual(complaints, []);
    } catch (error) {
      console.error(complaints.slice(0, 10));
      await tab.screenshot("failure").catch(() => {});
      throw error;
    } finally {
      await context.close();
    }
  };
  site.close = async () => {
    await browser.close();
    server.close();
  };
  return site;
}

export class Tab {
  constructor(page, graphics, complaints = []) {
    Object.assign(this, { page, graphics, complaints });
  }

  /** The stage of loading, the graphics, the rule, the generation, and whether it is playing. */
  status() {
    return this.page.evaluate(() => ({ ...document.body.dataset, title: document.title, hash: location.hash }));
  }

  /** Waits until the status has all of `wanted`. Each is a text or a test. */
  async shows(wanted) {
    let status;
    const has = ([key, value]) => (typeof value === "function" ? value(status[key]) : status[key] === value);
    const probe = async () => {
      status = await this.status();
      assert.ok(status.stage !== "refused" || wanted.stage === "refused", await this.page.innerText("body"));
      return Object.entries({ stage: "running", ...wanted }).every(has);
    };
    await until(probe, "").catch((error) => assert.fail(`${error.message}${Object.values(wanted)} ${JSON.stringify(status)}`));
    return status;
  }

  controls() {
    return this.page.evaluate(() => window.cellarium.controls());
  }

  /** The middle of the last control with this name, once it has come to rest. */
  async find(name) {
    const isNamed = (control) => (name instanceof RegExp ? name.test(control.name) : control.name === name);
    const place = async () => (await this.controls()).findLast(isNamed);
    const { x, y, width, height } = await until(async () => {
      const [first, second] = [await place(), await place()];
      return first && first.x === second?.x && first.y === second?.y && second;
    }, `a control named ${name}`);
    return { x: x + width / 2, y: y + height / 2, width, height };
  }

  async click(...names) {
    for (const name of names) {
      const { x, y } = await this.find(name);
      await this.page.mouse.click(x, y);
      await this.frames(2);
    }
  }

  async tap(...names) {
    for (const name of names) {
      const { x, y } = await this.find(name);
      await this.page.touchscreen.tap(x, y);
      await this.frames(3);
    }
  }

  /** Moves a finger along each of `strokes`, which is [x, y, toX, toY], all at once. */
  async swipe(...strokes) {
    const session = await this.page.context().newCDPSession(this.page);
    const at = (share) => strokes.map(([x, y, u, v], id) => ({ id, x: x + share * (u - x), y: y + share * (v - y) }));
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
    for (const share of [0.3, 0.6, 1]) {
      await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(share) });
      await this.frames(2);
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await this.frames(2);
  }

  async frames(count) {
    for (let frame = 0; frame < count; frame++) await this.controls();
  }

  async pause() {
    if ((await this.shows({})).playing === "true") await this.page.keyboard.press("Space");
    await this.shows({ playing: "false" });
    await this.frames(3);
  }

  /** What `action` puts on the clipboard. */
  async copied(action) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await action();
    return until(() => this.page.evaluate(() => navigator.clipboard.readText()));
  }

  /** The path of the file that `action` downloads. */
  async downloaded(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    const path = join(scratch, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  async screenshot(name, clip) {
    const folder = join(ROOT, "target/web-tests");
    mkdirSync(folder, { recursive: true });
    return PNG.sync.read(await this.page.screenshot({ clip, path: join(folder, `${this.graphics}-${name}.png`) }));
  }
}

/** The mean difference of two pictures' bytes. */
export function difference(a, b) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  return a.data.reduce((sum, byte, index) => sum + Math.abs(byte - b.data[index]), 0) / a.data.length;
}
