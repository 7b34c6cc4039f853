/** Comments for the agent: under their lines, in a form below the diff, and copied, since Paseo cannot tell it. */
import { copyText, useToast } from "@getpaseo/plugin/client/react-native";
import { useState } from "react";
import { View } from "react-native";
import type { Comment } from "turnback/protocol";
import { commentActions, commentBadges, errorNotice, useCell, useComments } from "turnback/view";
import { useAgentUi, useUi } from "./context.js";
import { Badges, Button, Field, frameOf, Label, Note, PathLabel, Row } from "./controls.js";

export function CommentView({ comment }: { comment: Comment }) {
  const { t, colors } = useUi();
  const { store, commentDraft } = useAgentUi();
  return (
    <View role="note" style={{ ...frameOf(colors), margin: 8, paddingHorizontal: 10, paddingBottom: 8 }}>
      <Row style={{ flexWrap: "wrap" }}>
        {comment.lines.count > 0 && <Label tone="neutral">{t.span(comment.lines)}</Label>}
        <Badges badges={commentBadges(comment, t)} />
        <Row style={{ gap: 2, marginLeft: "auto" }}>
          <Button iconOnly icon="Pencil" label={t.comments.edit} onPress={() => commentDraft.edit(comment)} />
          <Button
            iconOnly
            icon="Trash"
            label={t.comments.remove}
            onPress={() => commentActions(store).remove(comment)}
          />
        </Row>
      </Row>
      <Label selectable>{comment.text}</Label>
    </View>
  );
}

export function CommentForm() {
  const { t, words, colors } = useUi();
  const { commentDraft } = useAgentUi();
  const draft = useCell(commentDraft.current);
  if (!draft) return null;
  const { about, text, busy } = draft;
  return (
    <View
      role="form"
      aria-label={t.comments.add}
      style={{ padding: 10, gap: 8, borderTopWidth: 1, borderColor: colors.border }}
    >
      <Row>
        <PathLabel path={about.path} />
        <Label tone="neutral">{t.span(about.lines)}</Label>
      </Row>
      <Field
        multiline
        autoFocus
        label={t.comments.field}
        placeholder={t.comments.placeholder}
        value={text}
        onChangeText={commentDraft.type}
        style={{ minHeight: 64, textAlignVertical: "top" }}
      />
      <Row>
        <Label tone="neutral" style={{ flex: 1, fontSize: 12 }}>
          {"version" in about && words.extendRange}
        </Label>
        <Button label={t.cancel} onPress={commentDraft.close} />
        <Button primary label={t.comments.save} disabled={busy || !text.trim()} onPress={commentDraft.save} />
      </Row>
    </View>
  );
}

export function CopyComments() {
  const { t } = useUi();
  const { store } = useAgentUi();
  const toast = useToast();
  const untold = (useComments(store).value ?? []).filter(({ told }) => !told).length;
  /** They count as told by now, so they must reach the user even where the clipboard is denied. */
  const [uncopied, setUncopied] = useState<string>();

  async function copy(): Promise<void> {
    const text = await store.service.takeComments({}).catch((cause) => store.notify(errorNotice(cause)));
    if (!text) return;
    await copyText(text).then(
      () => toast.show(t.notice.commentsCopied),
      () => setUncopied(text),
    );
    await store.queries.refresh();
  }

  return (
    <>
      {untold > 0 && (
        <View style={{ padding: 8 }}>
          <Button icon="ClipboardCopy" label={t.comments.copy(untold)} onPress={copy} />
        </View>
      )}
      {uncopied !== undefined && (
        <View style={{ padding: 8, gap: 8 }}>
          <Note warns>{t.comments.copyByHand}</Note>
          <Field
            multiline
            readOnly
            selectTextOnFocus
            label={t.comments.field}
            value={uncopied}
            style={{ height: 96 }}
          />
          <Button label={t.close} onPress={() => setUncopied(undefined)} />
        </View>
      )}
    </>
  );
}
