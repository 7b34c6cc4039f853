import packed from "turnback:engine";
import init, * as engine from "../../../generated/page.js";

export { engine };

/** The diffs that the page keeps. It is there once the engine is. */
export let comparisons: engine.Comparisons;

export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

export async function toBase64(bytes: Uint8Array): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([bytes as Uint8Array<ArrayBuffer>]));
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return String(reader.result).split(",")[1] ?? "";
}

/** Starts the engine that the build embedded in this page. */
export async function loadEngine(): Promise<void> {
  const stream = new Blob([fromBase64(packed)]).stream().pipeThrough(new DecompressionStream("gzip"));
  await init({ module_or_path: await new Response(stream).arrayBuffer() });
  comparisons = new engine.Comparisons();
}
