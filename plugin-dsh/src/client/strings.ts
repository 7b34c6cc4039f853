import type { Locale } from "turnback/view";

const en = {
  tools: { write: "Write", edit: "Edit" },
  /** By DSH's reason. A turn that was cancelled says so itself. */
  endings: { completed: "Completed", error: "Failed", blocked: "Stopped", "max-tokens": "Stopped" } as Record<
    string,
    string
  >,
  cannotOpen: "Open the chat once, and then DSH can open files from here.",
  totalsHint: "Review this session's changes",
  unavailable: "Turnback is off",
  remote: "This session's files are not on the machine that runs DSH, so nothing is recorded or undone.",
};

const zh: typeof en = {
  tools: { write: "写入", edit: "编辑" },
  endings: { completed: "已完成", error: "失败", blocked: "已停止", "max-tokens": "已停止" },
  cannotOpen: "请先打开一次对话，之后就能从这里打开文件。",
  totalsHint: "审查本会话的改动",
  unavailable: "Turnback 未启用",
  remote: "本会话的文件不在运行 DSH 的机器上，因此不会记录，也无法撤销。",
};

/** What only this plugin says. */
export const WORDS: Record<Locale, typeof en> = { en, zh };
