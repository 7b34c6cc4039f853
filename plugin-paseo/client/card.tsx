import { Icon } from "@getpaseo/plugin/client/react-native";
import { type ReactNode, useState } from "react";
import { View } from "react-native";
import type { FileSummary, TurnSummary } from "turnback/protocol";
import { badgesOf, CARD_FILES, cardGroups, statusBadges, turnFacts, useTurns } from "turnback/view";
import type { CardData } from "../shared/contracts.js";
import { useAgentUi, useUi } from "./context.js";
import { Badges, Button, frameOf, Label, LineCounts, ListRow, Note, PathLabel, Row } from "./controls.js";
import { TurnDecisions } from "./decisions.js";
import { fetchAhead, useFetchAhead } from "./fetch-ahead.js";
import { TurnNotices } from "./notices.js";

/** Files that one press adds, so that a huge turn cannot freeze the conversation. */
const MORE_FILES = 100;

export function TurnCard({ data }: { data: CardData }) {
  const { t, words } = useUi();
  const { store } = useAgentUi();
  const { value, error } = useTurns(store, "turn" in data ? data : undefined);
  useFetchAhead("turn" in data ? data.turn : undefined, value?.[0]);
  if ("error" in data) return <Note warns>{words.notRecorded(data.error)}</Note>;
  if (value?.[0]) return <Card turn={value[0]} />;
  if (error !== undefined) return <Note warns>{t.failed(error)}</Note>;
  return <Note>{value ? words.dropped(data.turn) : t.loading}</Note>;
}

export function Card({ turn, children }: { turn: TurnSummary; children?: ReactNode }) {
  const { t, colors } = useUi();
  const { show, store } = useAgentUi();
  const whole = { scope: { kind: "turn", turn: turn.turn } } as const;
  const { files, outside, gaps, notices } = turn;
  const { own, fromGit, ignored } = cardGroups(turn);
  const isAllAside = files.length === 0 && (ignored.length > 0 || !!notices?.length);
  const name = t.turn(turn.turn);
  return (
    <View role="group" aria-label={name} style={{ ...frameOf(colors), overflow: "hidden", paddingBottom: 4 }}>
      <Row style={{ flexWrap: "wrap", padding: 12, paddingBottom: 8 }}>
        <View style={{ flexGrow: 1, flexBasis: 190 }}>
          <Row style={{ flexWrap: "wrap" }}>
            <Label strong>{isAllAside ? t.noSourceEdited : t.edited(files.length)}</Label>
            <LineCounts counts={turn} />
            <Badges badges={statusBadges(turn.status, t, turn.finished)} />
          </Row>
          <Label tone="neutral">{`${name} · ${turnFacts(turn, t)}`}</Label>
        </View>
        <Row style={{ flexWrap: "wrap", flexShrink: 1 }}>
          {children}
          <TurnDecisions turn={turn} />
          {files.length + outside.length + ignored.length > 0 && (
            <Button
              label={t.review}
              subject={name}
              onPress={() => show(whole)}
              onApproach={() => fetchAhead(store, whole)}
            />
          )}
        </Row>
      </Row>
      {gaps.map((gap) => (
        <Note key={gap} warns>
          {t.gap[gap]}
        </Note>
      ))}
      <TurnNotices notices={notices} />
      <Files turn={turn.turn} files={own} />
      <FoldedFiles turn={turn.turn} files={fromGit} label={t.fromGit(fromGit.length)} />
      <FoldedFiles turn={turn.turn} files={ignored} label={t.ignoredFiles(ignored.length)} />
      {outside.length > 0 && <Note>{t.outsideHeading}</Note>}
      <Files turn={turn.turn} files={outside} />
    </View>
  );
}

function FoldedFiles({ turn, files, label }: { turn: number; files: FileSummary[]; label: string }) {
  const { colors } = useUi();
  const [open, setOpen] = useState(false);
  if (files.length === 0) return null;
  return (
    <>
      <ListRow aria-expanded={open} onPress={() => setOpen(!open)}>
        <Icon name={open ? "ChevronDown" : "ChevronRight"} size={14} color={colors.foregroundMuted} />
        <Label tone="neutral" style={{ flex: 1 }}>
          {label}
        </Label>
      </ListRow>
      {open && <Files turn={turn} files={files} />}
    </>
  );
}

function Files({ turn, files }: { turn: number; files: FileSummary[] }) {
  const { t, colors } = useUi();
  const { show } = useAgentUi();
  const [limit, setLimit] = useState(CARD_FILES);
  const hidden = files.length - limit;
  return (
    <>
      {files.slice(0, limit).map((file) => (
        <ListRow key={file.path} onPress={() => show({ scope: { kind: "turn", turn }, path: file.path })}>
          <PathLabel path={file.path} from={file.from} />
          <Badges badges={badgesOf(file, t)} />
          <LineCounts counts={file} />
        </ListRow>
      ))}
      {files.length > CARD_FILES && (
        <ListRow
          aria-expanded={hidden <= 0}
          onPress={() => setLimit(hidden > 0 ? limit + MORE_FILES : CARD_FILES)}
        >
          <Icon name={hidden > 0 ? "ChevronDown" : "ChevronUp"} size={14} color={colors.foregroundMuted} />
          <Label tone="neutral">{hidden > 0 ? t.more(hidden) : t.fewer}</Label>
        </ListRow>
      )}
    </>
  );
}
