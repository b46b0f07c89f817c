// The address, and Back and Forward. src/window/address.rs decides what they hold.

import { element } from "./elements.js";
import { send } from "./messages.js";
import { isEmbedded } from "./view.js";

export const ownAddress = () => location.origin + location.pathname;

export const currentLink = () => location.hash || undefined;

/** @returns {string | undefined} The key to this entry's unsaved work. */
export const currentWork = () => history.state?.work;

/** @param {string | undefined} work */
export function rememberWork(work) {
  if (!isEmbedded()) history.replaceState({ work }, "");
}

/** @param {string} hash */
function offerFullApp(hash) {
  element("full", HTMLAnchorElement).href = ownAddress() + hash;
}

/**
 * Within another page the history is that page's, and is left alone.
 * @param {string} fragment
 * @param {boolean} isNew Whether it takes a new entry.
 */
export function showLink(fragment, isNew) {
  const hash = fragment && `#${fragment}`;
  const address = ownAddress() + location.search + hash;
  if (isEmbedded()) offerFullApp(hash || location.hash);
  else if (isNew) history.pushState(null, "", address);
  else history.replaceState(history.state, "", address);
}

export function watchHistory() {
  offerFullApp(location.hash);
  addEventListener("popstate", () => {
    offerFullApp(location.hash);
    send("navigate");
  });
}
