import { FlatList, Icon } from "@getpaseo/plugin/client/react-native";
import type { Change } from "turnback/protocol";
import { type DiffFile, type Review, reveal, type TreeNode, useFileTree } from "turnback/view";
import { useUi } from "./context.js";
import { Field, Label, LineCounts, ListRow, Note } from "./controls.js";

const INDENT = 12;
const ICONS = { created: "FilePlus", deleted: "FileMinus", renamed: "FileSymlink", modified: "File" };

/** What has been decided says so, so that what is left stands out. */
function iconOf(change: Change | undefined): string {
  if (change?.status === "kept") return "Check";
  return change?.status === "undone" ? "Undo2" : ICONS[change?.kind ?? "modified"];
}

interface Props extends Pick<Review, "files" | "filter" | "setFilter"> {
  current: string | undefined;
  onChoose(file: DiffFile): void;
}

export function FileTree({ files, filter, setFilter, current, onChoose }: Props) {
  const { t, colors } = useUi();
  const { nodes, toggle } = useFileTree(files);

  function renderNode({ item: node }: { item: TreeNode<DiffFile> }) {
    const change = node.kind === "file" ? node.file.change : undefined;
    const { icon, ...props } =
      node.kind === "folder"
        ? {
            icon: node.open ? "ChevronDown" : "ChevronRight",
            "aria-expanded": node.open,
            onPress: () => toggle(node.key),
          }
        : {
            icon: iconOf(change),
            "aria-selected": node.key === current,
            onPress: () => onChoose(node.file),
          };
    return (
      <ListRow role="treeitem" chosen={node.key === current} indent={node.depth * INDENT} {...props}>
        <Icon
          name={icon}
          size={14}
          color={change?.author === "uncertain" ? colors.statusWarning : colors.foregroundMuted}
        />
        <Label numberOfLines={1} tone={change ? undefined : "neutral"} style={{ flex: 1 }}>
          {reveal(node.name)}
        </Label>
        {change && <LineCounts counts={change} />}
      </ListRow>
    );
  }

  return (
    <>
      <Field label={t.filter} value={filter} onChangeText={setFilter} style={{ margin: 8 }} />
      <FlatList
        role="tree"
        aria-label={t.fileTree}
        style={{ flex: 1, minHeight: 0 }}
        data={nodes}
        extraData={current}
        initialNumToRender={30}
        keyboardShouldPersistTaps="handled"
        keyExtractor={({ key }) => key}
        renderItem={renderNode}
        ListEmptyComponent={filter ? <Note>{t.noMatches}</Note> : null}
      />
    </>
  );
}
