// Says what happened when the app can't go on.

import { canvas, element } from "./elements.js";
import { currentWork, ownAddress } from "./history.js";
import { send, stop } from "./messages.js";
import { isAllStored } from "./storage.js";

const dialog = element("failure", HTMLDialogElement);

/** @param {string} cause */
export function showFailure(cause) {
  if (dialog.open) return;
  stop();
  // Without its canvas the app gets no more input or frames.
  canvas.remove();
  window.requestAnimationFrame = () => 0;
  document.body.dataset.stage = "refused";
  element("news", HTMLElement).textContent = "";
  element("cause", HTMLElement).textContent = `${cause.charAt(0).toUpperCase()}${cause.slice(1)}.`;
  dialog.showModal();
  // The app stores the world once this has returned.
  const before = currentWork();
  setTimeout(async () => {
    const isKept = currentWork() !== before && (await isAllStored());
    element("outlook", HTMLElement).textContent = isKept
      ? "Your world is kept. Reload to go on with it."
      : "Reloading brings back the world that is in the address.";
  });
}

/** @param {unknown} error */
function onError(error) {
  // An extension's errors come here too, so only the app's own count.
  const isOurs = error instanceof Error && /wasm|cellarium\.js/.test(error.stack ?? "");
  if (dialog.open || !(isOurs || error instanceof WebAssembly.RuntimeError)) return;
  const cause = `Cellarium ran out of memory, or has a bug (${String(error)})`;
  try {
    send("crashed", cause);
  } finally {
    showFailure(cause);
  }
}

export function watchForFailure() {
  addEventListener("error", (event) => onError(event.error));
  addEventListener("unhandledrejection", (event) => onError(event.reason));
  canvas.addEventListener("webglcontextlost", () => send("lost"));
  dialog.addEventListener("cancel", (event) => event.preventDefault());
  element("reload", HTMLElement).onclick = () => location.reload();
  element("afresh", HTMLElement).onclick = () => {
    history.pushState(null, "", ownAddress() + location.search);
    location.reload();
  };
}
