import type { PanelProps } from "@getpaseo/plugin/client";
import { useEffect, useState } from "react";
import { View } from "react-native";
import type { Change } from "turnback/protocol";
import {
  badgesOf,
  type Location,
  scopeTitle,
  totalsOf,
  useCell,
  useQuery,
  useReview,
  useTurn,
} from "turnback/view";
import { canEdit } from "../shared/contracts.js";
import { CommentForm, CopyComments } from "./comments.js";
import { useAgentUi, useUi } from "./context.js";
import { Badges, Bar, Button, Label, LineCounts, Note, PathLabel, Row } from "./controls.js";
import { ChangeDecisions, TurnDecisions } from "./decisions.js";
import { Diff } from "./diff.js";
import { isUnsaved } from "./drafts.js";
import { Editor } from "./editor.js";
import { FileTree } from "./file-tree.js";
import { History } from "./history.js";

/** From this width the tree stands beside the diff. Below it, they take turns. */
const WIDE = 680;
const TREE_WIDTH = 250;

export function ReviewPanel({ tab }: Pick<PanelProps, "tab">) {
  const { store, drafts } = useAgentUi();
  const location = useCell(store.location);
  const draft = useCell(drafts.current);
  const unsaved = isUnsaved(draft);
  const [wide, setWide] = useState(false);
  useEffect(() => void tab?.setModified(unsaved), [tab, unsaved]);
  return (
    <>
      {draft && <Editor draft={draft} />}
      <View
        style={{ flex: 1, minHeight: 0, display: draft ? "none" : "flex" }}
        onLayout={({ nativeEvent: { layout } }) => layout.width > 0 && setWide(layout.width >= WIDE)}
      >
        {location ? <Review key={JSON.stringify(location.scope)} {...{ location, wide }} /> : <History />}
      </View>
    </>
  );
}

function Review({ location, wide }: { location: Location; wide: boolean }) {
  const { t, words, colors } = useUi();
  const { store } = useAgentUi();
  const { scope } = location;
  const { set, error, files, filter, setFilter } = useReview(store, scope);
  const turn = useTurn(store, scope.kind === "turn" ? { turn: scope.turn } : undefined);
  const [toggled, setToggled] = useState(false);
  // It holds until a card asks for another place.
  const [wanted, setWanted] = useState({ from: location, id: "", path: location.path });
  if (wanted.from !== location) {
    setWanted({ from: location, id: "", path: location.path });
    setFilter("");
    if (!wide) setToggled(false);
  }
  const file =
    files.find(({ id }) => id === wanted.id) ?? files.find(({ path }) => path === wanted.path) ?? files[0];
  const index = file ? files.indexOf(file) : -1;
  const showsTree = wide !== toggled;

  function choose(next: { id: string; path: string } | undefined): void {
    if (next) setWanted({ from: location, id: next.id, path: next.path });
    if (!wide) setToggled(false);
  }

  return (
    <View role="region" aria-label={words.reviewPanel} style={{ flex: 1, minHeight: 0 }}>
      <Bar>
        <Row style={{ flexGrow: 1 }}>
          <Label strong>{scopeTitle(scope, t)}</Label>
          {set && <LineCounts counts={totalsOf(set, scope)} />}
        </Row>
        {turn && <TurnDecisions turn={turn} />}
        <Row style={{ gap: 2 }}>
          <Button
            label={t.fileTree}
            icon="FolderTree"
            primary={showsTree}
            onPress={() => setToggled(!toggled)}
          />
          <Button
            iconOnly
            icon="ChevronLeft"
            label={words.previousFile}
            disabled={index < 1}
            onPress={() => choose(files[index - 1])}
          />
          <Label tone="neutral">{t.position(index + 1, files.length)}</Label>
          <Button
            iconOnly
            icon="ChevronRight"
            label={words.nextFile}
            disabled={index + 1 >= files.length}
            onPress={() => choose(files[index + 1])}
          />
        </Row>
      </Bar>
      {error !== undefined && <Note warns>{t.failed(error)}</Note>}
      <View style={{ flex: 1, minHeight: 0, flexDirection: "row" }}>
        {(wide || !showsTree) && (
          <View style={{ flex: 1, minWidth: 0 }}>
            {file?.change && <FileHeader change={file.change} />}
            {file?.change && <Diff key={file.id} change={file.change} />}
            {!file && error === undefined && (
              <Note>{!set ? t.loading : filter ? t.noMatches : t.noChanges}</Note>
            )}
          </View>
        )}
        {showsTree && (
          <View
            style={wide ? { width: TREE_WIDTH, borderLeftWidth: 1, borderColor: colors.border } : { flex: 1 }}
          >
            <FileTree {...{ files, filter, setFilter }} current={file?.id} onChoose={choose} />
          </View>
        )}
      </View>
      <CommentForm />
      <CopyComments />
    </View>
  );
}

function FileHeader({ change }: { change: Change }) {
  const { t, words, app } = useUi();
  const { id: agentId, store, drafts } = useAgentUi();
  const { path } = change;
  const editable = useQuery(store, "live", ["editable", path], () =>
    app.client.rpc(canEdit, { agentId, path }),
  );
  return (
    <Bar>
      <Row style={{ flexGrow: 1, flexBasis: 130, minWidth: 0 }}>
        <PathLabel path={change.path} from={change.from} />
      </Row>
      <Badges badges={badgesOf(change, t)} />
      <LineCounts counts={change} />
      <Row style={{ gap: 2 }}>
        {editable.value && (
          <Button iconOnly icon="Pencil" label={words.openSource} onPress={() => drafts.open(path)} />
        )}
        <ChangeDecisions change={change} />
      </Row>
    </Bar>
  );
}
