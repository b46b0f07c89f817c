// What the app is showing, for the page's title and buttons, for screen readers and for scripts.

import { canvas, element } from "./elements.js";
import { send } from "./messages.js";

/** @typedef {{name: string, x: number, y: number, width: number, height: number}} Control */

/** @type {((controls: Control[]) => void)[]} */
const askers = [];

/**
 * @param {string} title
 * @param {string} rule
 * @param {string} generation
 * @param {boolean} isPlaying
 */
export function showStatus(title, rule, generation, isPlaying) {
  const { dataset } = document.body;
  Object.assign(dataset, { rule, generation, playing: isPlaying });
  const label = `${title}. Rule ${rule}, ${isPlaying ? "playing" : `paused at generation ${generation}`}.`;
  if (canvas.getAttribute("aria-label") === label) return;
  canvas.setAttribute("aria-label", label);
  document.title = title;
  element("play", HTMLElement).textContent = isPlaying ? "Pause" : "Play";
  // The picture stays up until a frame has been drawn under it.
  if (dataset.stage === "loading") requestAnimationFrame(() => (dataset.stage = "running"));
}

/**
 * @param {string[]} names
 * @param {Float32Array} boxes Four numbers for each.
 */
export function showControls(names, boxes) {
  for (const resolve of askers.splice(0)) {
    const control = (/** @type {string} */ name, /** @type {number} */ index) => {
      const [x = 0, y = 0, width = 0, height = 0] = boxes.subarray(4 * index);
      return { name, x, y, width, height };
    };
    resolve(names.map(control));
  }
}

/**
 * The controls of the next frame. They are drawn on the canvas, where a script could not otherwise find them.
 * @returns {Promise<Control[]>}
 */
function controls() {
  return new Promise((resolve) => {
    askers.push(resolve);
    send("controls");
  });
}

Object.assign(window, { cellarium: { controls } });
