// Finds what this browser can draw with.

const found = { hasWebGpu: false, isSoftware: false, textureSide: 0, bufferBytes: 256 << 20 };

export const hasWebGpu = () => found.hasWebGpu;
export const isSoftwareAdapter = () => found.isSoftware;
export const mostTextureSide = () => found.textureSide;
export const mostBufferBytes = () => found.bufferBytes;

/** @returns {Promise<"webgpu" | "webgl2" | undefined>} */
export async function findGraphics() {
  // A browser may have `navigator.gpu` and yet no adapter.
  const gpu = new URLSearchParams(location.search).has("webgl2") ? undefined : navigator.gpu;
  const adapter = await gpu?.requestAdapter({ powerPreference: "high-performance" }).catch(() => null);
  if (adapter) {
    const { maxTextureDimension2D, maxStorageBufferBindingSize, maxBufferSize } = adapter.limits;
    found.hasWebGpu = true;
    // Older browsers have no `info`, and Chromium does not always call its own software a fallback.
    found.isSoftware = Boolean(adapter.info?.isFallbackAdapter || adapter.info?.architecture === "swiftshader");
    found.textureSide = maxTextureDimension2D;
    found.bufferBytes = Math.min(maxStorageBufferBindingSize, maxBufferSize);
    return "webgpu";
  }
  const trial = document.createElement("canvas").getContext("webgl2");
  found.textureSide = Number(trial?.getParameter(trial.MAX_TEXTURE_SIZE));
  return trial ? "webgl2" : undefined;
}
