import { memo } from "react";
import type { Side, ViewLine, ViewRow } from "../view.js";
import { useUi } from "./context.js";

interface LineProps {
  row: Exclude<ViewRow, { kind: "bar" }>;
  className: string;
}

type Tone = "ins" | "del" | "same" | "gap";

export const UnifiedRow = memo(function UnifiedRow({
  row: { row, kind, before, after },
  className,
}: LineProps) {
  const tone = kind === "same" ? kind : after ? "ins" : "del";
  return (
    <div className={className} data-row={row}>
      <span className={`number ${tone}`} data-number={before?.number} />
      <span className={`number ${tone}`} data-number={after?.number} />
      <Code line={after ?? before} tone={tone} />
    </div>
  );
});

export const SplitRow = memo(function SplitRow({ row: { row, kind, before, after }, className }: LineProps) {
  const left = kind === "same" ? kind : before ? "del" : "gap";
  const right = kind === "same" ? kind : after ? "ins" : "gap";
  return (
    <div className={className} data-row={row}>
      <span className={`number ${left}`} data-number={before?.number} />
      <Code line={before} tone={left} side="before" />
      <span className={`number ${right}`} data-number={after?.number} />
      <Code line={after} tone={right} side="after" />
    </div>
  );
});

function Code({ line, tone, side }: { line?: ViewLine; tone: Tone; side?: Side }) {
  const { t } = useUi();
  // `ins` and `del` tell a screen reader what the colour tells the eye.
  const Tag = tone === "ins" || tone === "del" ? tone : "span";
  return (
    <Tag className={`code ${tone}`} data-side={side}>
      {line?.tokens.map(({ text, kind, changed }, index) =>
        kind === "plain" && !changed ? (
          text
        ) : (
          // biome-ignore lint/suspicious/noArrayIndexKey: tokens have no identity but their place
          <span key={index} className={changed ? `t-${kind} word` : `t-${kind}`}>
            {text}
          </span>
        ),
      )}
      {!!line?.cut && <span className="mark">… {t.cut(line.cut)}</span>}
      {line?.ending && <span className="mark">{t.ending[line.ending]}</span>}
    </Tag>
  );
}
