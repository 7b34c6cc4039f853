import { readFileSync } from "node:fs";

export const fixtureBytes = (name) => readFileSync(new URL(`../fixtures/logs/${name}`, import.meta.url));

/** A captured log, as if its session had run in `root`. */
export const fixtureLog = (name, root) =>
  fixtureBytes(`${name}.jsonl`).toString().replaceAll("/home/dev/project", root.replaceAll("\\", "/"));

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** A zstd frame of blocks that are stored as they are, since Node 20 has no compressor. */
export function storedFrame(text, blockSize = 1 << 17) {
  const bytes = Buffer.from(text);
  const parts = [Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0x58)];
  for (let start = 0; start < bytes.length; start += blockSize) {
    const block = bytes.subarray(start, start + blockSize);
    const header = Buffer.alloc(3);
    header.writeUIntLE((block.length << 3) | +(start + blockSize >= bytes.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

/** Makes the rows of a Claude Code transcript, a second apart. */
export function claudeRows(cwd, sessionId, start = Date.UTC(2025, 0, 1)) {
  let [serial, promptId] = [0, ""];
  const row = (type, message, more) => ({
    type,
    message,
    uuid: `${sessionId}-${++serial}`,
    timestamp: new Date(start + serial * 1000).toISOString(),
    cwd,
    sessionId,
    ...(type === "user" && { promptId }),
    ...more,
  });
  const call = (name, input, toolUseResult, content = "Done.") => {
    const id = `toolu-${sessionId}-${serial}`;
    return [
      row("assistant", { content: [{ type: "tool_use", id, name, input }], stop_reason: "tool_use" }),
      row("user", { content: [{ type: "tool_result", tool_use_id: id, content }] }, { toolUseResult }),
    ];
  };
  return {
    call,
    prompt(content, more) {
      promptId = `prompt-${sessionId}-${serial}`;
      return [row("user", { content }, more)];
    },
    end: () => [row("assistant", { content: [{ type: "text", text: "Done." }], stop_reason: "end_turn" })],
    write: (filePath, content, originalFile = null) =>
      call(
        "Write",
        { file_path: filePath, content },
        { type: originalFile === null ? "create" : "update", filePath, content, originalFile },
      ),
    shell: (command) => call("Bash", { command }, { stdout: "" }),
  };
}
