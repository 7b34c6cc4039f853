import { MessageChannel, type MessagePort } from "node:worker_threads";

let nowhere: MessagePort | undefined;

/**
 * Frees a buffer now. V8 would let tens of megabytes of them gather first, and the allocator keeps the peak.
 * Whatever is transferred to a closed port is dropped.
 */
export function release({ buffer }: Uint8Array): void {
  if (!nowhere) {
    nowhere = new MessageChannel().port1;
    nowhere.close();
  }
  try {
    nowhere.postMessage(null, [buffer as ArrayBuffer]);
  } catch {
    // It is the pool that Node's small buffers share.
  }
}
