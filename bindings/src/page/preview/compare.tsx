import { useDeferredValue, useMemo, useState } from "react";
import type { ReviewService } from "../../protocol.js";
import { Panel } from "../../ui/changes-panel.js";
import { UiContext, useUi } from "../../ui/context.js";
import { Button, Warning } from "../../ui/controls.js";
import { createReviewStore, messageOf, type Omission } from "../../view.js";
import { usePageStrings } from "../strings.js";
import { COMPARED, compareFiles, comparePatch } from "./comparison.js";
import { type Source, SourceBox } from "./source-box.js";

interface Inputs {
  mode: "texts" | "patch";
  name: string;
  before: Source;
  after: Source;
  patch: Source;
}

const LOCATION = { scope: COMPARED };
const bytesOf = (source: Source) =>
  typeof source === "string" ? new TextEncoder().encode(source) : source.bytes;

export function Compare() {
  const { t } = useUi();
  const p = usePageStrings();
  const [inputs, setInputs] = useState<Inputs>({ mode: "texts", name: "", before: "", after: "", patch: "" });
  const update = (changed: Partial<Inputs>) => setInputs((last) => ({ ...last, ...changed }));
  const box = (field: "before" | "after" | "patch", label: string, hint: string) => (
    <SourceBox
      {...{ label, hint }}
      source={inputs[field]}
      onChange={(source) =>
        update({
          [field]: source,
          ...(typeof source === "object" && field !== "patch" && { name: source.name }),
        })
      }
    />
  );
  return (
    <main className="compare">
      <div className="compare-bar">
        <span className="segments">
          {(["texts", "patch"] as const).map((mode) => (
            <Button
              key={mode}
              look="quiet"
              aria-pressed={inputs.mode === mode}
              onClick={() => update({ mode })}
            >
              {p.input[mode]}
            </Button>
          ))}
        </span>
        {inputs.mode === "texts" && (
          <input
            aria-label={p.fileName}
            placeholder={p.fileName}
            value={inputs.name}
            onChange={(event) => update({ name: event.target.value })}
          />
        )}
      </div>
      <div className="sources" key={inputs.mode}>
        {inputs.mode === "texts" && box("before", t.before, p.textHint)}
        {inputs.mode === "texts" && box("after", t.after, p.textHint)}
        {inputs.mode === "patch" && box("patch", p.patch, p.patchHint)}
      </div>
      <div className="result">
        <Result inputs={useDeferredValue(inputs)} />
      </div>
    </main>
  );
}

function serviceOf({ mode, name, before, after, patch }: Inputs): ReviewService | undefined {
  if (mode === "patch") return patch ? comparePatch(bytesOf(patch)) : undefined;
  return before || after ? compareFiles(name || "untitled", bytesOf(before), bytesOf(after)) : undefined;
}

function Result({ inputs }: { inputs: Inputs }) {
  const { store: page, t } = useUi();
  const p = usePageStrings();
  const { store, key, error } = useMemo(() => {
    try {
      const service = serviceOf(inputs);
      const omit: Omission[] = inputs.mode === "patch" ? ["history", "folds"] : ["history"];
      const { settings, configure, notify } = page;
      const store = service && {
        ...createReviewStore({ service, readOnly: true, omit }),
        settings,
        configure,
        notify,
      };
      return { store, key: Math.random() };
    } catch (error) {
      return { error: messageOf(error) };
    }
  }, [inputs, page]);
  if (error !== undefined) return <Warning alert>{error}</Warning>;
  if (!store) return <p className="empty">{p.awaiting}</p>;
  return (
    <UiContext.Provider key={key} value={{ store, t }}>
      <Panel location={LOCATION} title={t.changes} />
    </UiContext.Provider>
  );
}
