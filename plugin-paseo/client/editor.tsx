import { copyText, useToast } from "@getpaseo/plugin/client/react-native";
import { useEffect, useState } from "react";
import { type TextStyle, View } from "react-native";
import { messageOf, reveal, useStatus } from "turnback/view";
import { useAgentUi, useUi } from "./context.js";
import { Bar, Button, Field, Label, MONOSPACE, Note } from "./controls.js";
import { type Draft, isUnsaved } from "./drafts.js";

const SOURCE: TextStyle = {
  flex: 1,
  margin: 8,
  fontFamily: MONOSPACE,
  fontSize: 12,
  lineHeight: 19,
  textAlignVertical: "top",
};

export function Editor({ draft }: { draft: Draft }) {
  const { t, words } = useUi();
  const { drafts, store } = useAgentUi();
  const { path, place, moved, base, text, newer, conflicts, busy, refusal, error, leaving } = draft;
  const [showsNewer, setShowsNewer] = useState(false);
  const revision = useStatus(store).value?.revision;
  useEffect(() => drafts.refresh(), [drafts, revision]);
  const unsaved = isUnsaved(draft);
  const state = unsaved ? words.unsaved : base && !refusal && words.saved;
  return (
    <View style={{ flex: 1, minHeight: 0 }}>
      <Bar>
        <Button iconOnly icon="ArrowLeft" label={words.backToDiff} onPress={() => drafts.leave()} />
        <Label tone="neutral" style={{ flex: 1 }}>
          {busy ? t.loading : state}
        </Label>
        <Button primary label={words.save} disabled={!unsaved || busy} onPress={drafts.save} />
      </Bar>
      <Note>{reveal(place ?? path)}</Note>
      {moved && <Note warns>{words.inMainRepository}</Note>}
      {error !== undefined && <Note warns>{t.failed(error)}</Note>}
      {refusal ? (
        <Note warns>{words.refused[refusal]}</Note>
      ) : (
        newer && <Note warns>{words.changedUnder}</Note>
      )}
      {!!conflicts && <Note warns>{words.markers(conflicts)}</Note>}
      {leaving && <Note warns>{words.leaving}</Note>}
      {leaving && (
        <Bar>
          <Button label={words.stay} onPress={drafts.stay} />
          <Button label={words.discard} onPress={leaving} />
        </Bar>
      )}
      {!leaving && base && (refusal || newer) && (
        <Bar>
          {newer && <Button primary label={words.merge} disabled={busy} onPress={drafts.merge} />}
          {newer && (
            <Button
              label={showsNewer ? words.hideNewer : words.showNewer}
              onPress={() => setShowsNewer(!showsNewer)}
            />
          )}
          <CopyDraft text={text} />
          <Button label={words.reload} onPress={() => drafts.open(path)} />
        </Bar>
      )}
      {base && (
        <Field
          multiline
          label={words.source}
          value={text}
          readOnly={busy && !!newer}
          onChangeText={drafts.type}
          style={SOURCE}
        />
      )}
      {newer && showsNewer && <Note>{words.newer}</Note>}
      {newer && showsNewer && (
        <Field multiline readOnly label={words.newer} value={newer.text} style={SOURCE} />
      )}
    </View>
  );
}

function CopyDraft({ text }: { text: string }) {
  const { t, words } = useUi();
  const toast = useToast();
  const copy = () =>
    copyText(text).then(
      () => toast.show(words.draftCopied),
      (cause) => toast.error(t.failed(messageOf(cause))),
    );
  return <Button label={words.copyDraft} onPress={copy} />;
}
