import { Icon, ScrollView } from "@getpaseo/plugin/client/react-native";
import { type ReactNode, useState } from "react";
import { View } from "react-native";
import type { Obstacle } from "turnback/protocol";
import { type Confirmation, obstacleText, writeBadges } from "turnback/view";
import { useAgentUi, useDescription, useUi } from "./context.js";
import { Badges, Button, Label, LineCounts, ListRow, MONOSPACE, Note, PathLabel, Row } from "./controls.js";

const LISTED = 12;
const OVERLAPS = 3;

export function Confirm({ confirmation, scrolls }: { confirmation: Confirmation; scrolls: boolean }) {
  const { t, words, colors } = useUi();
  const { flow } = useAgentUi().store;
  const { intent, outcome, obstacles, remedies, choices, busy, renewed, error } = confirmation;
  const ready = outcome.verdict === "done";
  const isUntold = useDescription().value?.hasHooks === false;
  const Body = scrolls ? ScrollView : View;
  return (
    <Body style={{ paddingVertical: 4 }}>
      {error !== undefined && <Note warns>{t.failed(error)}</Note>}
      {renewed && <Note warns>{t.renewed}</Note>}
      {outcome.running.length > 0 && <Note warns>{t.agentRunning}</Note>}
      {obstacles.length > 0 && (
        <Listing heading={t.needsAttention(obstacles.length)} items={obstacles}>
          {(obstacle) => <ObstacleView obstacle={obstacle} />}
        </Listing>
      )}
      {(ready || outcome.files.length > 0) && (
        <Listing heading={(ready ? t.willWrite : t.couldWrite)(outcome.files.length)} items={outcome.files}>
          {(write) => (
            <Row style={{ flexWrap: "wrap" }}>
              <PathLabel path={write.path} />
              <Badges badges={writeBadges(write, t)} />
              <LineCounts counts={write} />
            </Row>
          )}
        </Listing>
      )}
      {remedies.map((remedy) => (
        <ListRow
          key={remedy}
          role="checkbox"
          aria-checked={!!choices[remedy]}
          onPress={() => flow.choose(remedy, !choices[remedy])}
        >
          <Icon name={choices[remedy] ? "SquareCheck" : "Square"} size={16} color={colors.foreground} />
          <Label style={{ flex: 1 }}>{t.remedy[remedy]}</Label>
        </ListRow>
      ))}
      {!ready && <Note>{remedies.length ? t.blocked : t.impossible}</Note>}
      {ready && intent.action !== "redo" && <Note>{t.reversible}</Note>}
      {ready && intent.action !== "redo" && isUntold && <Note>{words.untold}</Note>}
      <Row style={{ justifyContent: "flex-end", padding: 12 }}>
        <Button label={t.cancel} onPress={flow.cancel} />
        <Button primary label={t.confirm[intent.action]} disabled={!ready || busy} onPress={flow.confirm} />
      </Row>
    </Body>
  );
}

function Listing<Item extends { path: string }>(props: {
  heading: string;
  items: Item[];
  children(item: Item): ReactNode;
}) {
  const { heading, items, children } = props;
  const { t } = useUi();
  const [limit, setLimit] = useState(LISTED);
  return (
    <View style={{ paddingHorizontal: 12, paddingVertical: 8, gap: 6 }}>
      <Label strong>{heading}</Label>
      {items.slice(0, limit).map((item, index) => (
        <View key={`${index} ${item.path}`}>{children(item)}</View>
      ))}
      {items.length > limit && (
        <Button label={t.more(items.length - limit)} onPress={() => setLimit(limit * 8)} />
      )}
    </View>
  );
}

function ObstacleView({ obstacle }: { obstacle: Obstacle }) {
  const { t, colors } = useUi();
  const { overlaps } = obstacle;
  const excerpt = (label: string, text: string) => (
    <View style={{ marginTop: 4, padding: 6, borderRadius: 6, backgroundColor: colors.surface2 }}>
      <Label tone="neutral">{label}</Label>
      <Label numberOfLines={8} style={{ fontFamily: MONOSPACE, fontSize: 12 }}>
        {text.slice(0, 2000).trimEnd() || t.noText}
      </Label>
    </View>
  );
  return (
    <>
      <Row>
        <PathLabel path={obstacle.path} />
      </Row>
      <Label tone="neutral">{obstacleText(obstacle, t)}</Label>
      {overlaps.slice(0, OVERLAPS).map(({ lines, current, wanted }) => (
        <View key={lines.start}>
          {excerpt(`${t.now} · ${t.lines(lines.start + 1, lines.start + lines.count)}`, current)}
          {excerpt(t.wanted, wanted)}
        </View>
      ))}
      {overlaps.length > OVERLAPS && <Label tone="neutral">{t.more(overlaps.length - OVERLAPS)}</Label>}
    </>
  );
}
