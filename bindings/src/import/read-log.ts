import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import type { LogEntry } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import { parsers } from "../engine/parsers.js";
import { hashOf } from "../store/versions.js";

/** Small at first, since most logs are read only as far as their header. */
const FIRST_CHUNK = 16 << 10;
const CHUNK = 256 << 10;

/** What one chunk of a log said, with the texts that its edits name. */
export interface LogBatch {
  entries: LogEntry[];
  texts: Map<string, Uint8Array>;
}

function* chunksOf(path: string, onRead?: (bytes: number) => void): Generator<Uint8Array> {
  const file = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  try {
    if (!fstatSync(file).isFile()) throw new Error("it is not a file");
    for (let buffer = Buffer.allocUnsafeSlow(FIRST_CHUNK); ; ) {
      const length = readSync(file, buffer);
      if (!length) return;
      onRead?.(length);
      yield buffer.subarray(0, length);
      if (buffer.length < CHUNK) buffer = Buffer.allocUnsafeSlow(CHUNK);
    }
  } finally {
    closeSync(file);
  }
}

/** A string says why some bytes are missing. */
function* decompressed(chunks: Iterable<Uint8Array>): Generator<Uint8Array | string> {
  const frames = new (parsers().ZstdFrames)();
  function* after(chunk: Uint8Array): Generator<Uint8Array | string> {
    frames.feed(chunk);
    for (let piece = frames.take(); piece; piece = frames.take()) yield piece;
  }
  try {
    for (const chunk of chunks) yield* after(chunk);
    yield* after(new Uint8Array());
  } finally {
    frames.free();
  }
}

/** Reads a log of DSH, Claude Code or Codex, a chunk at a time. */
export function* readAgentLog(path: string, onRead?: (bytes: number) => void): Generator<LogBatch> {
  const chunks = chunksOf(path, onRead);
  const reader = new (engine().LogReader)();
  let texts = new Map<string, Uint8Array>();
  const versions = {
    read: () => undefined,
    offer(bytes: Uint8Array): string {
      const hash = hashOf(bytes);
      texts.set(hash, bytes);
      return hash;
    },
  };
  try {
    for (const piece of /\.zstd?$/.test(path) ? decompressed(chunks) : chunks) {
      yield { entries: typeof piece === "string" ? reader.gap(piece) : reader.feed(piece, versions), texts };
      texts = new Map();
    }
    yield { entries: reader.finish(versions), texts };
  } finally {
    reader.free();
  }
}
