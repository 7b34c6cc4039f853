import { Icon, ScrollView } from "@getpaseo/plugin/client/react-native";
import { type ReactNode, useState } from "react";
import { View } from "react-native";
import { type Confirmation, costOf, obstacleText, remarksOf, useTurn, writeBadges } from "turnback/view";
import { Conflicts } from "./conflicts.js";
import { useAgentUi, useDescription, useUi } from "./context.js";
import { Badges, Button, Field, Label, LineCounts, ListRow, Note, PathLabel, Row } from "./controls.js";
import { TurnNotices } from "./notices.js";

const LISTED = 12;

export function Confirm({ confirmation, scrolls }: { confirmation: Confirmation; scrolls: boolean }) {
  const { t, words, colors } = useUi();
  const { store } = useAgentUi();
  const { flow } = store;
  const { intent, outcome, obstacles, remedies, choices, busy, renewed, error, errorKind } = confirmation;
  const ready = outcome.verdict === "done";
  const isUntold = useDescription().value?.hasHooks === false;
  const scope = "target" in intent ? intent.target.scope : undefined;
  const prompt = useTurn(store, scope && "turn" in scope ? { turn: scope.turn } : undefined)?.prompt;
  const Body = scrolls ? ScrollView : View;
  return (
    <Body style={{ paddingVertical: 4 }}>
      {!!prompt && <Note>{`“${prompt.slice(0, 300)}”`}</Note>}
      {error !== undefined && <Note warns>{t.failed(error, errorKind)}</Note>}
      {renewed && <Note warns>{t.renewed}</Note>}
      {outcome.running.length > 0 && <Note warns>{t.agentRunning}</Note>}
      <TurnNotices notices={outcome.notices} />
      {remarksOf(confirmation, t).map((remark) => (
        <Note key={remark}>{remark}</Note>
      ))}
      {obstacles.length > 0 && (
        <Listing heading={t.needsAttention(obstacles.length)} items={obstacles}>
          {(obstacle) => (
            <>
              <Row>
                <PathLabel path={obstacle.path} />
              </Row>
              <Label tone="neutral">{obstacleText(obstacle, t)}</Label>
            </>
          )}
        </Listing>
      )}
      <Conflicts {...confirmation} />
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
          <Label style={{ flex: 1 }}>
            {t.remedy[remedy]} <Label tone="neutral">{costOf(remedy, confirmation, t)}</Label>
          </Label>
        </ListRow>
      ))}
      {scope && !isUntold && <Field label={t.reason} onChangeText={flow.explain} style={{ margin: 12 }} />}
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
