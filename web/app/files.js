// Files that come in by picker or drop, and go out as downloads.

import { send } from "./messages.js";

/** As `FILE_LIMIT` in crates/formats. */
const LIMIT_MIB = 512;

/** @type {Map<string, Uint8Array>} */
const opened = new Map();

/** @param {File} file */
export async function open(file) {
  if (file.size > LIMIT_MIB * 2 ** 20) {
    return send("problem", `${file.name}: the file is past the limit of ${LIMIT_MIB} MiB`);
  }
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    opened.set(file.name, bytes);
  } catch {
    return send("problem", `${file.name}: this could not be read. A page opens files, and not folders`);
  }
  send("file", file.name);
}

/** @param {string} name */
export function takeOpened(name) {
  const bytes = opened.get(name);
  opened.delete(name);
  return bytes;
}

export function chooseFile() {
  const picker = Object.assign(document.createElement("input"), { type: "file" });
  picker.onchange = () => void (picker.files?.[0] && open(picker.files[0]));
  picker.click();
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  // With no type, a browser may add an extension of its own.
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function watchDrops() {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    const [file] = event.dataTransfer?.files ?? [];
    const text = event.dataTransfer?.getData("text/plain");
    if (file) void open(file);
    else if (text) send("paste", text);
  });
}
