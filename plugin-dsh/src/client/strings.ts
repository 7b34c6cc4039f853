import type { Locale } from "turnback/view";

const en = {
  tools: { write: "Write", edit: "Edit" },
  completed: "Completed",
  totalsHint: "Review this session's changes",
  unavailable: "Turnback is off",
  remote: "This session's files are not on the machine that runs DSH, so nothing is recorded or undone.",
};

const zh: typeof en = {
  tools: { write: "写入", edit: "编辑" },
  completed: "已完成",
  totalsHint: "审查本会话的改动",
  unavailable: "Turnback 未启用",
  remote: "本会话的文件不在运行 DSH 的机器上，因此不会记录，也无法撤销。",
};

/** What only this plugin says. */
export const WORDS: Record<Locale, typeof en> = { en, zh };
