import { type ReactNode, useCallback, useEffect, useState } from "react";
import { Pressable, View } from "react-native";
import { messageOf } from "turnback/view";
import {
  LANGUAGES,
  readSettings,
  type Settings,
  type Signals,
  SOURCES,
  type StoredSettings,
  saveSettings,
} from "../shared/contracts.js";
import { useUi } from "./context.js";
import { Button, Field, frameOf, Label, Note, Row } from "./controls.js";

function useSettings() {
  const { app } = useUi();
  const [stored, setStored] = useState<StoredSettings & { signals: Signals }>();
  const [state, setState] = useState<{ busy?: boolean; stale?: boolean; error?: string }>({});
  const fail = useCallback((error: unknown) => setState({ error: messageOf(error) }), []);
  const refresh = useCallback(async () => {
    const next = await app.client.rpc(readSettings, {}).catch(fail);
    if (!next) return;
    setStored(next);
    setState({});
    app.adopt(next.values);
  }, [app, fail]);
  useEffect(() => void refresh(), [refresh]);

  function save(change: Partial<Settings>): void {
    if (!stored || state.busy) return;
    setState({ busy: true });
    app.client
      .rpc(saveSettings, { revision: stored.revision, values: { ...stored.values, ...change } })
      .then((saved) => (saved ? refresh() : setState({ stale: true })), fail);
  }
  return { stored, ...state, refresh, save };
}

export function SettingsScreen() {
  const { t, words } = useUi();
  const { stored, stale, error, refresh, save } = useSettings();
  const [typed, setTyped] = useState("");
  const failure = error !== undefined && <Note warns>{t.failed(error)}</Note>;
  if (!stored) return failure || <Note>{t.loading}</Note>;
  const { providers, defaultSource, language } = stored.values;
  const entries = Object.entries(providers);
  const newId = typed.trim();

  function signalOf(provider: string): string {
    const signal = stored?.signals[provider];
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
          onChange={(next) => save({ providers: { ...providers, [id]: next } })}
        >
          <Button
            iconOnly
            icon="X"
            label={words.remove}
            subject={id}
            onPress={() => save({ providers: Object.fromEntries(entries.filter(([other]) => other !== id)) })}
          />
        </Choice>
      ))}
      <Choice
        {...sources}
        label={words.otherProviders}
        value={defaultSource}
        onChange={(next) => save({ defaultSource: next })}
      />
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
            save({ providers: { ...providers, [newId]: "auto" } });
            setTyped("");
          }}
        />
      </Row>
      <Choice
        options={LANGUAGES}
        names={words.languageName}
        label={words.language}
        value={language}
        onChange={(next) => save({ language: next })}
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
