import type { Colors } from "@getpaseo/plugin/client";
import { FlatList } from "@getpaseo/plugin/client/react-native";
import { Fragment, memo, useEffect, useMemo } from "react";
import { Pressable, Text, type TextStyle, View } from "react-native";
import type { Change, Span } from "turnback/protocol";
import {
  type DiffActions,
  type DiffFile,
  fileOfChange,
  hunkRange,
  notesOf,
  type Section,
  statusBadges,
  type TokenKind,
  useBlock,
  useCell,
  useCommentsOn,
  useDiffList,
  type ViewLine,
  versionOn,
} from "turnback/view";
import { CommentView } from "./comments.js";
import { useAgentUi, useUi } from "./context.js";
import { Badges, Label, MONOSPACE, Note, Row, tint } from "./controls.js";
import { ChangeDecisions } from "./decisions.js";

const LINE_HEIGHT = 19;
const DIGIT_WIDTH = 7.5;
const CODE: TextStyle = { fontFamily: MONOSPACE, fontSize: 12, lineHeight: LINE_HEIGHT };

const SYNTAX: Record<TokenKind, keyof Colors> = {
  plain: "foreground",
  name: "foreground",
  keyword: "statusDanger",
  string: "statusSuccess",
  constant: "statusWarning",
  comment: "foregroundMuted",
  invisible: "statusWarning",
};

/** With no earlier side there is no diff, but the file as the turn left it can still be read. */
function fileToShow(change: Change): DiffFile {
  const { id, path, before, after } = change;
  if (before.kind === "uncaptured" && after.kind === "file")
    return { id, path, pair: { before: { kind: "absent" }, after } };
  return fileOfChange(change);
}

export function Diff({ change }: { change: Change }) {
  const { t, words } = useUi();
  const { store } = useAgentUi();
  const files = useMemo(() => [fileToShow(change)], [change]);
  const { items, actions } = useDiffList(store, files, "unified", { startOpen: true });
  const blocks = useMemo(() => items.filter((item) => item.kind === "rows"), [items]);
  const notes = files[0]?.change ? notesOf(change, t) : [words.afterOnly];
  if (blocks.length + notes.length === 0)
    notes.push(change.content === "binary" ? t.content.binary : t.noLines);
  return (
    <FlatList
      style={{ flex: 1, minHeight: 0 }}
      data={blocks}
      initialNumToRender={2}
      maxToRenderPerBatch={2}
      windowSize={5}
      keyExtractor={({ key }) => key}
      renderItem={({ item }) => (
        <Block section={item.section} start={item.start} count={item.count} actions={actions} />
      )}
      ListHeaderComponent={
        <View>
          {notes.map((note) => (
            <Note key={note}>{note}</Note>
          ))}
        </View>
      }
    />
  );
}

interface BlockProps {
  section: Section;
  start: number;
  count: number;
  actions: DiffActions;
}

const Block = memo(function Block({ section, start, count, actions }: BlockProps) {
  const { t } = useUi();
  const { store, commentDraft } = useAgentUi();
  const { change } = section.file;
  const { rows, shape, error, errorKind } = useBlock(store, section.source, start);
  const commentsOn = useCommentsOn(store, change);
  const about = useCell(commentDraft.current)?.about;
  useEffect(() => {
    if (shape) actions.learn(section, shape);
  }, [shape, section, actions]);
  if (error !== undefined) return <Note warns>{t.failed(error, errorKind)}</Note>;
  if (!rows) return <View style={{ height: count * LINE_HEIGHT }} />;

  const last = change?.hunks[change.hunks.length - 1];
  const digits = String(Math.max(section.rows, last ? last.after.start + last.after.count : 0, 10)).length;
  return rows.map((row) => {
    if (row.kind === "bar")
      return <HunkBar key={row.row} fold={row.fold} hunk={row.hunk} {...{ section, actions }} />;
    const line = row.after ?? row.before;
    const sign = row.kind === "same" || !change ? " " : row.after ? "+" : "−";
    if (!line) return null;
    const version = change && versionOn(change, row.after ? "after" : "before");
    const chosen = about && "version" in about && about.version === version ? about.lines : undefined;
    const isChosen = !!chosen && line.number > chosen.start && line.number <= chosen.start + chosen.count;
    const onChoose = version ? () => commentDraft.choose(section.file.path, version, line.number) : undefined;
    return (
      <Fragment key={row.row}>
        <Line {...{ line, sign, digits, isChosen, onChoose }} />
        {commentsOn(row.before?.number, row.after?.number).map((comment) => (
          <CommentView key={comment.id} comment={comment} />
        ))}
      </Fragment>
    );
  });
});

interface LineProps {
  line: ViewLine;
  sign: " " | "+" | "−";
  digits: number;
  /** For a comment. */
  isChosen: boolean;
  onChoose?(): void;
}

function Line({ line, sign, digits, isChosen, onChoose }: LineProps) {
  const { t, words, colors } = useUi();
  const color = { " ": undefined, "+": colors.statusSuccess, "−": colors.statusDanger }[sign];
  const muted = { color: colors.foregroundMuted };
  const edge = { borderLeftWidth: 3, borderLeftColor: color ?? "transparent" };
  return (
    <View testID="line" style={{ flexDirection: "row", backgroundColor: color && tint(color, 0.1), ...edge }}>
      <Text
        onPress={onChoose}
        aria-label={onChoose && words.commentOn(line.number, sign === "−")}
        style={[
          CODE,
          isChosen ? { color: colors.accentForeground, backgroundColor: colors.accent } : muted,
          { minWidth: (digits + 3) * DIGIT_WIDTH, textAlign: "right", userSelect: "none" },
        ]}
      >
        {`${line.number} ${sign}`}
      </Text>
      <Text
        selectable
        style={[CODE, { flex: 1, minWidth: 0, paddingHorizontal: 8, color: colors.foreground }]}
      >
        {line.tokens.map(({ text, kind, changed }, index) =>
          SYNTAX[kind] === "foreground" && !changed ? (
            text
          ) : (
            <Text
              key={index}
              style={{
                color: colors[SYNTAX[kind]],
                backgroundColor: changed && color ? tint(color, 0.22) : undefined,
              }}
            >
              {text}
            </Text>
          ),
        )}
        {line.cut > 0 && <Text style={muted}>{` … ${t.cut(line.cut)}`}</Text>}
        {line.ending && <Text style={muted}>{`  (${t.ending[line.ending]})`}</Text>}
      </Text>
    </View>
  );
}

function HunkBar({
  fold,
  hunk,
  section,
  actions,
}: Pick<BlockProps, "section" | "actions"> & { fold?: Span; hunk?: number }) {
  const { t, colors } = useUi();
  const { file } = section;
  const { change } = file;
  // The file's own button serves its only hunk.
  const own = hunk && change && change.hunks.length > 1 ? change.hunks[hunk - 1] : undefined;
  if (!fold && !own) return null;
  return (
    <Row style={{ minHeight: 28, paddingHorizontal: 10, backgroundColor: colors.surface1 }}>
      <Pressable
        role="button"
        disabled={!fold}
        onPress={() => fold && actions.expand(file, fold)}
        style={{ flex: 1, paddingVertical: 4 }}
      >
        <Label tone="neutral" numberOfLines={1} style={{ fontSize: 12 }}>
          {fold ? `⋯ ${t.unchangedLines(fold.count)}` : own && hunkRange(own)}
        </Label>
      </Pressable>
      {own && change && own.status !== change.status && <Badges badges={statusBadges(own.status, t)} />}
      {own && change && <ChangeDecisions change={change} hunk={hunk} />}
    </Row>
  );
}
