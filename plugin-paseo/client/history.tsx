import { FlatList } from "@getpaseo/plugin/client/react-native";
import { useState } from "react";
import { View } from "react-native";
import type { ReviewService, TurnSummary } from "turnback/protocol";
import { hasChanges, useLatest, useQuery } from "turnback/view";
import { Card } from "./card.js";
import { useAgentUi, useDescription, useUi } from "./context.js";
import { Button, Label, Note } from "./controls.js";

const PAGE = 30;

/** The latest turns that changed something: one more than `count`, if there are more. */
async function turnsWithChanges(service: ReviewService, session: string, count: number) {
  const turns: TurnSummary[] = [];
  for (let before: number | undefined; turns.length <= count; ) {
    const page = await service.log({ session, before, limit: count + 1 });
    turns.push(...page.filter(hasChanges));
    if (page.length <= count) break;
    before = page[0]?.turn;
  }
  return turns;
}

/** The agent's turns, newest first. They come from the store, so they outlive the cards that Paseo drops. */
export function History() {
  const { t, words } = useUi();
  const { store } = useAgentUi();
  const [limit, setLimit] = useState(PAGE);
  const agent = useDescription();
  const sessions = agent.value?.sessions;
  const log = useQuery(store, "live", sessions && ["turns", sessions, limit], async () => {
    const lists = await Promise.all(
      (sessions ?? []).map((session) => turnsWithChanges(store.service, session, limit)),
    );
    return lists.flat().sort((one, other) => other.turn - one.turn);
  });
  const turns = useLatest(log.value);
  const error = agent.error ?? log.error;
  if (error !== undefined) return <Note warns>{t.failed(error)}</Note>;
  if (!turns) return <Note>{t.loading}</Note>;
  const hasOlder = turns.length > limit;
  return (
    <FlatList
      data={turns.slice(0, limit)}
      keyExtractor={({ turn }) => String(turn)}
      renderItem={({ item }) => <Entry turn={item} gone={!!agent.value?.gone} />}
      contentContainerStyle={{ padding: 12, gap: 16 }}
      ListEmptyComponent={<Note>{words.noTurns}</Note>}
      ListFooterComponent={
        hasOlder ? <Button label={t.older} onPress={() => setLimit(limit + PAGE)} /> : null
      }
    />
  );
}

function Entry({ turn, gone }: { turn: TurnSummary; gone: boolean }) {
  const { t, words } = useUi();
  const { store } = useAgentUi();
  return (
    <View style={{ gap: 4 }}>
      <Label tone="neutral">{new Date(turn.startedAt).toLocaleString(t.tag)}</Label>
      {turn.prompt !== "" && <Label numberOfLines={2}>{turn.prompt.slice(0, 400)}</Label>}
      <Card turn={turn}>
        {!gone && (
          <Button
            icon="RotateCcw"
            label={t.confirm.restore}
            subject={words.toBefore(turn.turn)}
            onPress={() => store.restore(turn.turn)}
          />
        )}
      </Card>
    </View>
  );
}
