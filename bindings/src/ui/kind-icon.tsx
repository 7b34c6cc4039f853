import { FileDiff, FileInput, FileMinus, FilePlus } from "lucide-react";
import type { ChangeKind } from "../protocol.js";

const ICONS = { created: FilePlus, modified: FileDiff, deleted: FileMinus, renamed: FileInput };

export function KindIcon({ kind }: { kind: ChangeKind }) {
  const Icon = ICONS[kind];
  return <Icon className={`kind ${kind}`} aria-hidden />;
}
