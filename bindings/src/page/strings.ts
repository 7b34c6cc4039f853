import { useUi } from "../ui/context.js";
import { type Locale, useCell } from "../view.js";

const en = {
  turns: "Turns",
  noTurns: "No turns yet. They appear here as an agent works.",
  noPrompt: "(no prompt)",
  older: "Show older turns",
  dropped: (turn: number) => `Turns up to ${turn} were dropped to keep the history under its size cap.`,
  live: "Live",
  working: "Agent working",
  disconnected: "Disconnected",
  exported: "Read-only export",
  otherLanguage: "中文",
  theme: "Switch between light and dark",
  calls: "Tool calls",
  sample: "Sample session",
  compare: "Compare",
  sampleNote: "The files live in this page. Try Undo, Keep and Restore: nothing leaves your browser.",
  reset: "Start over",
  input: { texts: "Two texts or files", patch: "A patch" },
  patch: "Patch",
  textHint: "Paste text, or drop a file here",
  patchHint: "Paste a git, unified or Codex patch, or drop a file here",
  choose: "Choose a file",
  clear: "Clear",
  fileName: "File name, for syntax colours",
  loaded: (name: string, bytes: number) => `${name}, ${bytes.toLocaleString("en")} bytes`,
  tooLarge: (name: string, mebibytes: number) => `${name} is over the limit of ${mebibytes} MiB.`,
  awaiting: "The differences appear here.",
};

const zh: typeof en = {
  turns: "轮次",
  noTurns: "还没有记录。智能体开始工作后，每一轮都会出现在这里。",
  noPrompt: "（没有提示词）",
  older: "显示更早的轮次",
  dropped: (turn) => `为了不超出容量上限，第 ${turn} 轮及之前的记录已被清理。`,
  live: "实时",
  working: "智能体工作中",
  disconnected: "连接已断开",
  exported: "只读导出",
  otherLanguage: "English",
  theme: "切换浅色或深色",
  calls: "工具调用",
  sample: "示例会话",
  compare: "对比",
  sampleNote: "这些文件只存在于本页。试试撤销、保留和恢复，任何内容都不会离开浏览器。",
  reset: "重新开始",
  input: { texts: "两段文本或两个文件", patch: "补丁" },
  patch: "补丁",
  textHint: "粘贴文本，或把文件拖到这里",
  patchHint: "粘贴 git、unified 或 Codex 补丁，或把文件拖到这里",
  choose: "选择文件",
  clear: "清空",
  fileName: "文件名（用于语法高亮）",
  loaded: (name, bytes) => `${name}，${bytes} 字节`,
  tooLarge: (name, mebibytes) => `${name} 超过了 ${mebibytes} MiB 的上限。`,
  awaiting: "差异会显示在这里。",
};

const STRINGS: Record<Locale, typeof en> = { en, zh };

export const usePageStrings = () => STRINGS[useCell(useUi().store.settings).locale];
