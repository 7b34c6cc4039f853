import { FlatList } from "@getpaseo/plugin/client/react-native";
import { useState } from "react";
import { View } from "react-native";
import type { TurnSummary } from "turnback/protocol";
import { hasChanges, useLatest, useQuery } from "turnback/view";
import { Card } from "./card.js";
import { useAgentUi, useDescription, useUi } from "./context.js";
import { Button, Label, Note } from "./controls.js";

const PAGE = 30;

/** The agent's turns, newest first. They come from the store, so they outlive the cards that Paseo drops. */
export function History() {
  const { t, words } = useUi();
  const { store } = useAgentUi();
  const [limit, setLimit] = useState(PAGE);
  const agent = useDescription();
  const sessions = agent.value?.sessions;
  const log = useQuery(store, "live", sessions && ["turns", sessions, limit], async () => {
    const lists = await Promise.all((sessions ?? []).map((session) => store.service.log({ session, limit })));
    return lists.flat().sort((one, other) => other.turn - one.turn);
  });
  const turns = useLatest(log.value);
  const error = agent.error ?? log.error;
  if (error !== undefined) return <Note warns>{t.failed(error)}</Note>;
  if (!turns) return <Note>{t.loading}</Note>;
  const hasOlder = turns.length >= limit;
  return (
    <FlatList
      data={turns.slice(0, limit).filter(hasChanges)}
      keyExtractor={({ turn }) => String(turn)}
      renderItem={({ item }) => <Entry turn={item} gone={!!agent.value?.gone} />}
      contentContainerStyle={{ padding: 12, gap: 16 }}
      ListEmptyComponent={hasOlder ? null : <Note>{words.noTurns}</Note>}
      ListFooterComponent={
        hasOlder ? <Button label={t.older} onPress={() => setLimit(limit + PAGE)} /> : null
      }
    />
  );
}

function Entry({ turn, gone }: { turn: TurnSummary; gone: boolean }) {
  const { t } = useUi();
  const { store } = useAgentUi();
  return (
    <View style={{ gap: 4 }}>
      <Label tone="neutral">{new Date(turn.startedAt).toLocaleString(t.tag)}</Label>
      {turn.prompt !== "" && <Label numberOfLines={2}>{turn.prompt.slice(0, 400)}</Label>}
      <Card turn={turn}>
        {!gone && (
          <Button
            iconOnly
            icon="RotateCcw"
            label={t.restoreHint(turn.turn)}
            onPress={() => store.restore(turn.turn)}
          />
        )}
      </Card>
    </View>
  );
}
