// All that the app asks of the page. src/platform/web/page.rs imports it.

export { copyText, requestPaste } from "./clipboard.js";
export { showFailure } from "./failure.js";
export { chooseFile, download, takeOpened } from "./files.js";
export { hasWebGpu, isSoftwareAdapter, mostBufferBytes, mostTextureSide } from "./graphics.js";
export { currentLink, currentWork, ownAddress, rememberWork, showLink } from "./history.js";
export { isAppKey, isMac, showKeyboard } from "./keys.js";
export { listen, nextTurn } from "./messages.js";
export { showControls, showStatus } from "./status.js";
export { deleteStored, readStored, store, storedPaths, storedVersion } from "./storage.js";
export { isEmbedded, isResting, isTouchScreen } from "./view.js";
