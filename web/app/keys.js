// Divides the keys between the app and the browser. Left to itself, the canvas would take them all.

import { canvas } from "./elements.js";
import { send } from "./messages.js";
import { isEmbedded } from "./view.js";

/** With Ctrl, or Cmd on a Mac, only these are the app's: editing, finding, saving and opening. */
const WITH_COMMAND = /^([acgkosvxyz]|Arrow.*|Backspace|Delete|Home|End|Control|Meta|Shift)$/i;
const WITH_COMMAND_AND_SHIFT = /^([vz]|Arrow.*|Home|End|Control|Meta|Shift)$/i;
const BROWSER_ALONE = /^(F[13567]|F1\d|Browser.*|Media.*|Audio.*|ContextMenu)$/;
/** Where `bevy_egui` reads its hidden field. */
const HAS_SOFT_KEYBOARD = /Android|iPhone|iPad|iPod/;

export const isMac = () => /Mac|iPhone|iPad/.test(navigator.userAgent);

/**
 * @param {string} key
 * @param {boolean} hasCommand
 * @param {boolean} hasShift
 */
export function isAppKey(key, hasCommand, hasShift) {
  if (isEmbedded() && (hasCommand || key === "Tab")) return false;
  if (hasCommand) return (hasShift ? WITH_COMMAND_AND_SHIFT : WITH_COMMAND).test(key);
  return !BROWSER_ALONE.test(key);
}

/** @param {KeyboardEvent} event */
function route(event) {
  if (event.target !== canvas) return;
  const hasCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  // A layout with no Latin letters goes by where the key is, as the browser's shortcuts do.
  const key = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace(/^Key/, "");
  const isAltShortcut = event.altKey && !isMac() && !event.getModifierState("AltGraph");
  // Only the browser's own paste brings the clipboard without asking, so the app waits for that.
  const isPaste = hasCommand && key.toLowerCase() === "v";
  if (isAltShortcut || isPaste || !isAppKey(key, hasCommand, event.shiftKey)) {
    event.stopPropagation();
  } else if (hasCommand && /^[cx]$/i.test(key)) {
    // A text field goes by the browser's copy and cut, which the canvas would prevent.
    event.preventDefault = () => {};
  }
}

/** Whether the last press was a finger's, and whether a text field has the focus. */
let isTouched = false;
let isTyping = false;

/**
 * Brings up a phone's keyboard, or puts it away, through the hidden field that `bevy_egui` listens to.
 * @param {boolean} isWanted
 */
export function showKeyboard(isWanted) {
  isTyping = isWanted;
  const field = document.getElementById("egui_text_agent");
  if (!field || !isTouched || !HAS_SOFT_KEYBOARD.test(navigator.userAgent)) return;
  field.hidden = !isWanted;
  (isWanted ? field : canvas).focus({ preventScroll: true });
}

export function shareKeys() {
  addEventListener("pointerdown", (event) => (isTouched = event.pointerType !== "mouse"), true);
  // iOS opens its keyboard only while it is handling a touch.
  addEventListener("touchend", () => isTyping && showKeyboard(true));
  addEventListener("keydown", route, true);
  // What a phone's keyboard types does not pass through the canvas, and so would not wake the app.
  for (const kind of ["input", "keydown", "compositionupdate", "compositionend", "copy", "cut"]) {
    addEventListener(kind, () => send("wake"));
  }
}
