// Messages to the app, and its turns on the page's one thread.

/**
 * What src/window/page.rs reads. The text of "file" is its name, and that of "problem" or "crashed" the cause.
 * @typedef {"wake" | "file" | "paste" | "paste-stamp" | "navigate" | "play" | "restart" | "problem" | "controls"
 *   | "hidden" | "lost" | "crashed"} Kind
 */

/** @type {[Kind, string][]} What came before the app did. */
const early = [];
/** @type {(kind: Kind, text: string) => void} */
let deliver = (kind, text) => void early.push([kind, text]);
let hasStopped = false;

/** @param {typeof deliver} handler */
export function listen(handler) {
  deliver = handler;
  for (const [kind, text] of early.splice(0)) send(kind, text);
}

/** @param {Kind} kind */
export function send(kind, text = "") {
  if (!hasStopped) deliver(kind, text);
}

/** After a failure the app gets no more messages or turns. */
export function stop() {
  hasStopped = true;
}

const channel = new MessageChannel();
/** @type {(() => void)[]} */
const waiting = [];
/** @type {(() => void)[]} */
const resting = [];
let isResting = false;
channel.port1.onmessage = () => waiting.shift()?.();

/**
 * Settles once the browser has had its turn, and so many `milliseconds` have passed.
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function nextTurn(milliseconds) {
  return new Promise((resolve) => {
    if (hasStopped) return;
    if (isResting) resting.push(resolve);
    else if (milliseconds > 0) setTimeout(resolve, milliseconds);
    else {
      // A timer of 0 would soon be held to 4 ms.
      waiting.push(resolve);
      channel.port2.postMessage(null);
    }
  });
}

/** @param {boolean} rests Whether the app's jobs are to get no turns. */
export function setResting(rests) {
  isResting = rests;
  if (rests) return;
  for (const resolve of resting.splice(0)) resolve();
  send("wake");
}
