// Copying and pasting.

import { element } from "./elements.js";
import { open } from "./files.js";
import { send } from "./messages.js";

/** @param {string} text */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page that is not served securely has no clipboard at all.
    const field = element("copied", HTMLTextAreaElement);
    field.value = text;
    element("copy", HTMLDialogElement).showModal();
    field.select();
  }
}

/**
 * @param {string} text
 * @param {boolean} forStamp
 */
function paste(text, forStamp) {
  // Windows changes the ends of lines, and the app knows its own copy by its text.
  send(forStamp ? "paste-stamp" : "paste", text.replaceAll("\r\n", "\n"));
}

/**
 * For the menu. The browser may ask the person first.
 * @param {boolean} forStamp
 */
export async function requestPaste(forStamp) {
  try {
    paste(await navigator.clipboard.readText(), forStamp);
  } catch {
    send("problem", "the browser did not let Cellarium read the clipboard; paste with the keyboard instead");
  }
}

export function watchClipboard() {
  let isShifted = false;
  for (const kind of /** @type {const} */ (["keydown", "keyup"])) {
    addEventListener(kind, (event) => (isShifted = event.shiftKey && event.key !== "Insert"), true);
  }
  addEventListener("paste", ({ clipboardData }) => {
    const [file] = clipboardData?.files ?? [];
    if (file) void open(file);
    else paste(clipboardData?.getData("text/plain") ?? "", isShifted);
  });
}
