// Fetches the app, and starts it if this browser can run it.

import { watchClipboard } from "./clipboard.js";
import { element } from "./elements.js";
import { watchForFailure } from "./failure.js";
import { watchDrops } from "./files.js";
import { findGraphics } from "./graphics.js";
import { watchHistory } from "./history.js";
import { shareKeys } from "./keys.js";
import { openStorage } from "./storage.js";
import { isEmbedded, watchView } from "./view.js";

const progress = element("progress", HTMLProgressElement);
const news = element("news", HTMLParagraphElement);

/** @param {number} bytes */
const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

/**
 * The app is stored with gzip and unpacked here. So it is as small from any host, and its length is known.
 * @returns {Promise<WebAssembly.Module>}
 */
async function fetchApp() {
  const response = await fetch(new URL("cellarium.bin", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  /** @type {TransformStream<Uint8Array<ArrayBuffer>, BufferSource>} */
  const counted = new TransformStream({
    transform(chunk, stream) {
      progress.value += chunk.length;
      news.textContent = `${megabytes(progress.value)} of ${megabytes(progress.max)} MB`;
      stream.enqueue(chunk);
    },
    flush: () => void (news.textContent = "Starting…"),
  });
  const unpacked = response.body.pipeThrough(counted).pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }));
}

/** @param {string} reason */
function refuse(reason) {
  document.body.dataset.stage = "refused";
  news.textContent = reason;
}

async function start() {
  watchView();
  const graphics = await findGraphics();
  if (!graphics) {
    return refuse(
      "Cellarium draws with WebGPU or WebGL2, and this browser has neither. " +
        "Turn on graphics acceleration in its settings, or try a current Chrome, Edge, Firefox or Safari.",
    );
  }
  // This came to each browser no earlier than WebAssembly's SIMD, which the app needs too.
  if (!("DecompressionStream" in window && "WebAssembly" in window)) {
    return refuse("This browser is too old for Cellarium, or has WebAssembly turned off. Try a current one.");
  }
  document.body.dataset.graphics = graphics;
  const glueAddress = new URL("cellarium.js", import.meta.url).href;
  /** @type {Promise<{default: (options: {module_or_path: WebAssembly.Module}) => Promise<unknown>}>} */
  const glue = import(glueAddress);
  let app;
  try {
    app = await Promise.all([glue, fetchApp(), isEmbedded() || openStorage()]);
  } catch (error) {
    return refuse(`Cellarium could not be loaded (${String(error)}). Check the connection, and reload.`);
  }
  watchForFailure();
  shareKeys();
  watchHistory();
  if (!isEmbedded()) {
    watchDrops();
    watchClipboard();
  }
  await app[0].default({ module_or_path: app[1] });
}

await start();
