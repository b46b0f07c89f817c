// How the app sits in its window, or within another page.

import { canvas, element } from "./elements.js";
import { send, setResting } from "./messages.js";

const embedded = new URLSearchParams(location.search).has("embed");
const coarsePointer = matchMedia("(pointer: coarse)");
let isInView = true;

export const isEmbedded = () => embedded;
export const isTouchScreen = () => coarsePointer.matches;
export const isResting = () => document.hidden || !isInView;

export function watchView() {
  // Chromium gives this in the wrong pixels when it emulates a phone. Without it, the app goes by the pixel ratio.
  Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
  new IntersectionObserver((changes) => {
    isInView = changes.at(-1)?.isIntersecting ?? true;
    setResting(isResting());
  }).observe(canvas);
  document.addEventListener("visibilitychange", () => {
    // A phone may end a hidden page with no other warning.
    if (document.hidden) send("hidden");
    setResting(isResting());
  });
  visualViewport?.addEventListener("resize", () => {
    const height = visualViewport?.scale === 1 ? `${visualViewport.height}px` : null;
    document.body.style.setProperty("--visible-height", height);
  });
  if (embedded) embed();
}

function embed() {
  const { classList } = document.body;
  classList.add("embedded");
  element("play", HTMLElement).onclick = () => send("play");
  element("restart", HTMLElement).onclick = () => send("restart");
  // Until the world is clicked, the wheel and a finger scroll the page around it.
  for (const kind of ["wheel", "touchstart", "pointerdown", "pointermove", "pointerup"]) {
    addEventListener(kind, withhold, { capture: true, passive: true });
  }
  canvas.addEventListener("click", () => {
    classList.add("engaged");
    canvas.focus({ preventScroll: true });
  });
  addEventListener("blur", () => classList.remove("engaged"));
}

/** @param {Event} event */
function withhold(event) {
  const isMouse = event instanceof PointerEvent && event.pointerType === "mouse";
  if (!isMouse && !document.body.classList.contains("engaged")) event.stopPropagation();
}
