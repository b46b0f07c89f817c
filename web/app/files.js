// Files that come in by picker or drop, and go out as downloads.

import { send } from "./messages.js";

/** As `FILE_LIMIT` in crates/formats. */
const LIMIT_MIB = 512;

/** @type {Map<string, Uint8Array>} */
const opened = new Map();

/** The pattern that was last read. It is kept, in case it can't open until its rule's file comes. */
let lastRead = "";

/** @param {string} name */
const isRule = (name) => /\.(rule|table|tree)$/i.test(name);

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
  if (isRule(name)) opened.delete(name);
  else if (name !== lastRead) {
    opened.delete(lastRead);
    lastRead = name;
  }
  return bytes;
}

/** Opens the rules among `files`, and then the first of the others. @param {File[]} files */
async function openAll(files) {
  const pattern = files.filter((file) => !isRule(file.name)).slice(0, 1);
  for (const file of [...files.filter((file) => isRule(file.name)), ...pattern]) await open(file);
}

export function chooseFile() {
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  picker.onchange = () => void openAll([...(picker.files ?? [])]);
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
    const files = [...(event.dataTransfer?.files ?? [])];
    const text = event.dataTransfer?.getData("text/plain");
    if (files.length > 0) void openAll(files);
    else if (text) send("paste", text);
  });
}
