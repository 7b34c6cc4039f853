import { type ReactNode, useState } from "react";
import { Pressable, View } from "react-native";
import { LANGUAGES, type Settings, SOURCES } from "../shared/contracts.js";
import { useUi } from "./context.js";
import { Button, Field, frameOf, Label, Note, Row } from "./controls.js";
import { useSettings } from "./use-settings.js";
import { onSpace } from "./web.js";

export function SettingsScreen() {
  const { t, words } = useUi();
  const { page, isSaving, stale, error, refresh, save } = useSettings();
  const [typed, setTyped] = useState("");
  const failure = error !== undefined && <Note warns>{t.failed(error)}</Note>;
  if (!page) return failure || <Note>{t.loading}</Note>;
  const { providers, defaultSource, language } = page.values;
  const entries = Object.entries(providers);
  const newId = typed.trim();
  const unlisted = page.providersInUse.filter((id) => !entries.some(([other]) => other === id));
  const setSource = (id: string, source: Settings["defaultSource"]) =>
    save((now) => ({ providers: { ...now.providers, [id]: source } }));
  const remove = (id: string) =>
    save((now) => ({
      providers: Object.fromEntries(Object.entries(now.providers).filter(([other]) => other !== id)),
    }));

  function signalOf(provider: string): string {
    const signal = page?.signals[provider];
    if (!signal?.at) return words.signal.unknown;
    return words.signal[signal.seen ? "seen" : "missing"](new Date(signal.at).toLocaleString(t.tag));
  }
  const sources = { options: SOURCES, names: words.sourceName };

  return (
    <View style={{ gap: 12, padding: 12 }}>
      <Row style={{ justifyContent: "space-between" }}>
        <Label strong role="heading">
          {words.sources}
        </Label>
        {isSaving && <Label tone="neutral">{words.saving}</Label>}
        <Button label={words.refresh} icon="RefreshCw" onPress={refresh} />
      </Row>
      <Label tone="neutral">{words.sourcesHelp}</Label>
      {failure}
      {stale && <Note warns>{words.staleSettings}</Note>}
      {entries.map(([id, source]) => (
        <Choice
          key={id}
          {...sources}
          label={id}
          detail={source === "edits" ? undefined : signalOf(id)}
          value={source}
          onChange={(next) => setSource(id, next)}
        >
          <Button iconOnly icon="X" label={words.remove} subject={id} onPress={() => remove(id)} />
        </Choice>
      ))}
      <Choice
        {...sources}
        label={words.otherProviders}
        value={defaultSource}
        onChange={(next) => save(() => ({ defaultSource: next }))}
      />
      {unlisted.length > 0 && (
        <Row style={{ flexWrap: "wrap" }}>
          <Label tone="neutral">{words.providersInUse}</Label>
          {unlisted.map((id) => (
            <Button key={id} icon="Plus" label={id} onPress={() => setSource(id, defaultSource)} />
          ))}
        </Row>
      )}
      <Row>
        <Field
          label={words.providerId}
          value={typed}
          onChangeText={setTyped}
          style={{ flex: 1, minWidth: 0 }}
        />
        <Button
          label={words.add}
          disabled={!newId || entries.some(([id]) => id === newId)}
          onPress={() => {
            setSource(newId, "auto");
            setTyped("");
          }}
        />
      </Row>
      <Choice
        options={LANGUAGES}
        names={words.languageName}
        label={words.language}
        value={language}
        onChange={(next) => save(() => ({ language: next }))}
      />
    </View>
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  detail?: string;
  options: readonly Value[];
  names: Record<Value, string>;
  value: Value;
  onChange(value: Value): void;
  children?: ReactNode;
}

function Choice<Value extends string>({
  label,
  detail,
  options,
  names,
  value,
  onChange,
  children,
}: ChoiceProps<Value>) {
  const { colors } = useUi();
  return (
    <View style={{ ...frameOf(colors), padding: 12, gap: 8 }}>
      <Row style={{ justifyContent: "space-between" }}>
        <Label strong style={{ flexShrink: 1 }}>
          {label}
        </Label>
        {children}
      </Row>
      <View role="radiogroup" aria-label={label} style={{ flexDirection: "row", flexWrap: "wrap", gap: 6 }}>
        {options.map((option) => (
          <Pressable
            key={option}
            role="radio"
            aria-checked={option === value}
            onPress={() => onChange(option)}
            {...onSpace(() => onChange(option))}
            style={{
              padding: 8,
              borderRadius: 6,
              backgroundColor: option === value ? colors.accent : colors.surface2,
            }}
          >
            <Label style={option === value && { color: colors.accentForeground }}>{names[option]}</Label>
          </Pressable>
        ))}
      </View>
      {detail && <Label tone="neutral">{detail}</Label>}
    </View>
  );
}
