// The app's files, in the browser's storage.
//
// The app reads and writes a copy in memory at once. IndexedDB follows, and other tabs hear of each change.

import { send } from "./messages.js";

/** @typedef {{path: string, bytes: Uint8Array, changedAt: number}} Entry */

const TABLE = "files";
/** Nothing is lost with these, so a failure to keep them is not reported. */
const CACHE = "/cache/";

/** @type {Map<string, Entry>} */
const files = new Map();
/** @type {Set<string>} The paths that IndexedDB does not have as they now are. */
const unwritten = new Set();
const otherTabs = new BroadcastChannel("cellarium");
/** @type {IDBDatabase | undefined} */
let database;
let isFlushDue = false;
let hasRefusedWork = false;
/** @type {Promise<unknown>} */
let lastFlush = Promise.resolve();

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** If the browser forbids storage, that is reported when there is something to keep. */
export async function openStorage() {
  addEventListener("beforeunload", (event) => {
    send("hidden");
    if (hasRefusedWork) event.preventDefault();
  });
  try {
    const request = indexedDB.open("cellarium", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(TABLE, { keyPath: "path" });
    const opened = await answer(request);
    /** @type {Entry[]} */
    const entries = await answer(opened.transaction(TABLE).objectStore(TABLE).getAll());
    for (const entry of entries) files.set(entry.path, entry);
    opened.onclose = () => (database = undefined);
    database = opened;
  } catch {
    return;
  }
  otherTabs.onmessage = (/** @type {MessageEvent<string[]>} */ event) => event.data.forEach(reread);
}

/** @param {string} path */
async function reread(path) {
  /** @type {Entry | undefined} */
  const entry = database && (await answer(database.transaction(TABLE).objectStore(TABLE).get(path)));
  if (unwritten.has(path)) return;
  if (entry) files.set(path, entry);
  else files.delete(path);
}

/**
 * Writes all of `paths` or none, so that an old file is deleted only if the one that replaces it is kept.
 * @param {string[]} paths
 * @returns {Promise<void>}
 */
function write(paths) {
  return new Promise((resolve, reject) => {
    if (!database) throw new Error("it has been closed");
    const transaction = database.transaction(TABLE, "readwrite");
    const entries = new Map(paths.map((path) => [path, files.get(path)]));
    for (const [path, entry] of entries) {
      if (entry) transaction.objectStore(TABLE).put(entry);
      else transaction.objectStore(TABLE).delete(path);
    }
    transaction.onabort = () => reject(transaction.error);
    transaction.oncomplete = () => {
      for (const [path, entry] of entries) if (files.get(path) === entry) unwritten.delete(path);
      otherTabs.postMessage(paths);
      resolve();
    };
    // A page that is closing would not live to commit it later.
    transaction.commit();
  });
}

async function flush() {
  isFlushDue = false;
  try {
    await write([...unwritten]);
    hasRefusedWork = false;
  } catch (error) {
    hasRefusedWork = [...unwritten].some((path) => path.startsWith("/data/"));
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    const cause = isFull ? "is full" : `failed (${String(error)})`;
    send("problem", `this browser's storage ${cause}, so your changes last only until this tab is closed. Save the world as a file`);
  }
}

/** @param {string} path */
function noteChange(path) {
  if (path.startsWith(CACHE)) return void write([path]).catch(() => {});
  unwritten.add(path);
  if (!isFlushDue) lastFlush = Promise.resolve().then(flush);
  isFlushDue = true;
}

export async function isAllStored() {
  await lastFlush;
  return database !== undefined && unwritten.size === 0;
}

export const storedPaths = () => [...files.keys()].sort();

/** @param {string} path */
export const readStored = (path) => files.get(path)?.bytes;

/**
 * When it was changed, and its length.
 * @param {string} path
 */
export function storedVersion(path) {
  const entry = files.get(path);
  return entry && Float64Array.of(entry.changedAt, entry.bytes.length);
}

/**
 * @param {string} path
 * @param {Uint8Array} bytes A view of the app's memory, which is copied.
 * @returns {string | undefined} Why it can't be stored.
 */
export function store(path, bytes) {
  if (!database) {
    hasRefusedWork ||= path.startsWith("/data/");
    return "this browser does not let the page store anything";
  }
  const changedAt = Math.max(Date.now(), (files.get(path)?.changedAt ?? 0) + 1);
  files.set(path, { path, bytes: bytes.slice(), changedAt });
  noteChange(path);
  return undefined;
}

/** @param {string} path */
export function deleteStored(path) {
  if (files.delete(path)) noteChange(path);
}
