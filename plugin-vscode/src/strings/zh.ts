import type { en } from "./en.js";

export const zh: typeof en = {
  pending: "待处理的改动",
  toReview: (files) => `${files}待审阅`,
  keepFile: "保留整个文件",
  undoFile: "撤销整个文件",
  openDiff: "打开差异",
  openAll: "在一个差异视图中打开全部",
  removed: (n) => `删除了 ${n} 行`,
  showRemoved: "显示被删除的行",
  changedSince: "之后又有改动",
  conflictNote: "智能体写入之后，这些行又被改过。撤销会先询问，再覆盖它们。",
  noHunk: "光标处没有待处理的改动。",
  noFile: "请先打开 Turnback 所记录的工作区中的文件。",
  nothingInFile: "这个文件没有待审阅的改动。",
  noHistory: "这里还没有记录任何一轮对话。",
  pickRoot: "选择工作区",
  pickTurn: "把文件恢复到哪一轮开始之前？",

  unsaved: (paths) => `${paths.join("、")} 有尚未保存的输入。`,
  unsavedNote: "需要先保存。你的输入会保留；如有冲突，会先询问你。",
  saveFirst: "保存并继续",
  notSaved: (path) => `无法保存 ${path}。`,
  notSavedNote: "你开始输入之后，磁盘上的文件可能又变了。可以只处理磁盘上的文件，你的输入仍留在编辑器里。",
  diskOnly: "只处理磁盘上的文件",
  remedy: { uncertain: "包括来源不明的改动", partial: "跳过这些", force: "覆盖" },

  typedLine: "这一行是你输入的，还没有保存。",
  olderLine: "这一行在有记录之前就已存在。",
  lineBy: (line, who) => `第 ${line} 行：${who}`,
  noRepository: "Git 扩展在这里没有打开任何仓库。",
  nothingKept: "没有已保留且尚未提交的改动。",

  pickAgent: "选择智能体",
  connected: (agent) => `已连接 ${agent}，它的下一个会话起就会被记录。`,
  needsApproval: "还差一步：启动 Codex，输入 /hooks，并信任 Turnback 的钩子。",
  disconnected: (agent) => `不再记录 ${agent}，已有的历史仍会保留。`,
};
