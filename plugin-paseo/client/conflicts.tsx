/** One conflict at a time, with its three sides. Settling it leads on to the next. */
import { useState } from "react";
import { View } from "react-native";
import type { Take } from "turnback/protocol";
import {
  type Confirmation,
  type FileConflict,
  nextUnsettled,
  type Resolution,
  revealLines,
  sidesOf,
  takesOf,
} from "turnback/view";
import { useAgentUi, useUi } from "./context.js";
import { Button, Field, frameOf, Label, MONOSPACE, PathLabel, Row } from "./controls.js";

const CODE = { fontFamily: MONOSPACE, fontSize: 12 };

export function Conflicts({ conflicts, resolutions, busy }: Confirmation) {
  const { t, colors } = useUi();
  const { flow } = useAgentUi().store;
  const [shownId, setShownId] = useState<string>();
  const conflict = conflicts.find(({ id }) => id === shownId) ?? conflicts[0];
  if (!conflict) return null;
  const { id, obstacle, text } = conflict;
  const at = conflicts.indexOf(conflict);
  const heading = t.conflict.heading(at + 1, conflicts.length);
  const step = (by: number) => () =>
    setShownId(conflicts[(at + by + conflicts.length) % conflicts.length]?.id);

  async function settle(resolution: Resolution): Promise<void> {
    if (busy) return;
    await flow.resolve(resolution);
    const now = flow.confirmation.get();
    if (now && now.error === undefined)
      setShownId(nextUnsettled(now.conflicts, now.resolutions, id)?.id ?? id);
  }

  return (
    <View role="group" aria-label={heading} style={{ ...frameOf(colors), margin: 12, padding: 10, gap: 6 }}>
      <Row>
        <Label strong style={{ flex: 1 }}>
          {heading}
        </Label>
        {conflicts.length > 1 && (
          <>
            <Label tone="neutral">{t.conflict.settled(resolutions.length)}</Label>
            <Button iconOnly icon="ChevronLeft" label={t.conflict.previous} onPress={step(-1)} />
            <Button iconOnly icon="ChevronRight" label={t.conflict.next} onPress={step(1)} />
          </>
        )}
      </Row>
      <Row>
        <PathLabel path={obstacle.path} />
        {text && <Label tone="neutral">{t.span(text.lines)}</Label>}
      </Row>
      <Sides
        key={id}
        conflict={conflict}
        chosen={resolutions.find((it) => it.conflict.id === id)}
        onSettle={settle}
      />
    </View>
  );
}

interface SidesProps {
  conflict: FileConflict;
  chosen?: Resolution;
  onSettle(resolution: Resolution): void;
}

function Sides({ conflict, chosen, onSettle }: SidesProps) {
  const { t, colors } = useUi();
  const [draft, setDraft] = useState(chosen?.text);
  const sides = sidesOf(conflict, t);
  function choose(take: Take): void {
    setDraft(take === "text" ? (draft ?? conflict.text?.suggestion ?? conflict.text?.current) : undefined);
    if (take !== "text") onSettle({ conflict, take });
  }
  return (
    <>
      {sides.length === 0 && <Label tone="neutral">{t.conflict.wholeFile}</Label>}
      {sides.map(({ kind, label, text }) => (
        <View key={kind} style={{ padding: 6, borderRadius: 6, backgroundColor: colors.surface2 }}>
          <Label tone="neutral">{label}</Label>
          <Label selectable style={CODE}>
            {revealLines(text).trimEnd() || t.noText}
          </Label>
        </View>
      ))}
      {conflict.text?.cut && <Label tone="neutral">{t.conflict.cut}</Label>}
      <Row style={{ flexWrap: "wrap" }}>
        {takesOf(conflict).map((take) => (
          <Button
            key={take}
            label={t.take[take]}
            icon={chosen?.take === take ? "Check" : undefined}
            onPress={() => choose(take)}
          />
        ))}
      </Row>
      {draft !== undefined && (
        <>
          <Field
            multiline
            label={t.conflict.yours}
            value={draft}
            onChangeText={setDraft}
            style={[CODE, { minHeight: 96, textAlignVertical: "top" }]}
          />
          <Button
            primary
            label={t.conflict.useYours}
            disabled={draft === chosen?.text}
            onPress={() => onSettle({ conflict, take: "text", text: draft })}
          />
        </>
      )}
    </>
  );
}
