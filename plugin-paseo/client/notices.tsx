import { copyText, useToast } from "@getpaseo/plugin/client/react-native";
import { useState } from "react";
import { View } from "react-native";
import type { Notice } from "turnback/protocol";
import { messageOf, reveal, turnNoticeText } from "turnback/view";
import { useUi } from "./context.js";
import { Button, Label, MONOSPACE, Row, tint } from "./controls.js";

const SHOWN = 4;

/** What a turn did that no undo takes back, each with the command that does, if there is one. */
export function TurnNotices({ notices = [] }: { notices?: Notice[] }) {
  const { t, colors } = useUi();
  const toast = useToast();
  const [limit, setLimit] = useState(SHOWN);
  if (notices.length === 0) return null;
  const copy = (command: string) =>
    copyText(command).then(
      () => toast.show(t.notice.commandCopied),
      (cause) => toast.error(t.failed(messageOf(cause))),
    );
  const backgroundColor = tint(colors.statusWarning, 0.14);
  return (
    <View style={{ paddingHorizontal: 12, paddingVertical: 8, gap: 4, backgroundColor }}>
      <Label strong>{t.beyondUndo}</Label>
      {notices.slice(0, limit).map(({ command, ...notice }) => (
        <View key={`${notice.kind} ${notice.subject} ${command}`}>
          <Label>{turnNoticeText(notice, t)}</Label>
          {!!command && (
            <Row>
              <Label selectable style={{ flexShrink: 1, fontFamily: MONOSPACE, fontSize: 12 }}>
                {reveal(command)}
              </Label>
              <Button iconOnly icon="Copy" label={t.copyCommand} onPress={() => copy(command)} />
            </Row>
          )}
        </View>
      ))}
      {notices.length > limit && (
        <Button label={t.more(notices.length - limit)} onPress={() => setLimit(limit * 5)} />
      )}
    </View>
  );
}
