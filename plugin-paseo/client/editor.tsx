import { copyText, useToast } from "@getpaseo/plugin/client/react-native";
import { View } from "react-native";
import { messageOf, reveal } from "turnback/view";
import { useAgentUi, useUi } from "./context.js";
import { Bar, Button, Field, Label, MONOSPACE, Note } from "./controls.js";
import { type Draft, isUnsaved } from "./drafts.js";

export function Editor({ draft }: { draft: Draft }) {
  const { t, words } = useUi();
  const { drafts } = useAgentUi();
  const toast = useToast();
  const { path, place, moved, base, text, busy, refusal, error, leaving } = draft;
  const unsaved = isUnsaved(draft);
  const copy = () =>
    copyText(text).then(
      () => toast.show(words.draftCopied),
      (cause) => toast.error(t.failed(messageOf(cause))),
    );
  return (
    <View style={{ flex: 1, minHeight: 0 }}>
      <Bar>
        <Button iconOnly icon="ArrowLeft" label={words.backToDiff} onPress={() => drafts.leave()} />
        <Label tone="neutral" style={{ flex: 1 }}>
          {busy ? t.loading : base && (unsaved ? words.unsaved : words.saved)}
        </Label>
        <Button primary label={words.save} disabled={!unsaved || busy} onPress={drafts.save} />
      </Bar>
      <Note>{reveal(place ?? path)}</Note>
      {moved && <Note warns>{words.inMainRepository}</Note>}
      {error !== undefined && <Note warns>{t.failed(error)}</Note>}
      {refusal && <Note warns>{words.refused[refusal]}</Note>}
      {leaving && <Note warns>{words.leaving}</Note>}
      {leaving ? (
        <Bar>
          <Button label={words.stay} onPress={drafts.stay} />
          <Button label={words.discard} onPress={leaving} />
        </Bar>
      ) : (
        refusal &&
        base && (
          <Bar>
            <Button label={words.copyDraft} onPress={copy} />
            <Button label={words.reload} onPress={() => drafts.open(path)} />
          </Bar>
        )
      )}
      {base && (
        <Field
          multiline
          label={words.source}
          value={text}
          onChangeText={drafts.type}
          style={{
            flex: 1,
            margin: 8,
            fontFamily: MONOSPACE,
            fontSize: 12,
            lineHeight: 19,
            textAlignVertical: "top",
          }}
        />
      )}
    </View>
  );
}
