import { FileUp, X } from "lucide-react";
import { useId, useRef, useState } from "react";
import { Button, IconButton } from "../../ui/controls.js";
import { messageOf } from "../../view.js";
import { usePageStrings } from "../strings.js";

/** Typed text, or a file's exact bytes, which a text box would alter. */
export type Source = string | { name: string; bytes: Uint8Array };

const MAX_MEBIBYTES = 16;

interface SourceBoxProps {
  label: string;
  hint: string;
  source: Source;
  onChange(source: Source): void;
}

export function SourceBox({ label, hint, source, onChange }: SourceBoxProps) {
  const p = usePageStrings();
  const id = useId();
  const picker = useRef<HTMLInputElement>(null);
  const [problem, setProblem] = useState("");

  async function take(file: File | undefined): Promise<void> {
    if (!file) return;
    const { name, size } = file;
    try {
      if (size > MAX_MEBIBYTES * 2 ** 20) throw new Error(p.tooLarge(name, MAX_MEBIBYTES));
      onChange({ name, bytes: new Uint8Array(await file.arrayBuffer()) });
      setProblem("");
    } catch (error) {
      setProblem(messageOf(error));
    }
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the button inside does the same by keyboard
    <div
      className="source"
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        if (event.dataTransfer.files.length) event.preventDefault();
        void take(event.dataTransfer.files[0]);
      }}
    >
      <div className="source-head">
        <strong id={id}>{label}</strong>
        <span className="removed clipped" role="alert">
          {problem}
        </span>
        <span className="actions">
          <Button look="quiet" icon={FileUp} aria-describedby={id} onClick={() => picker.current?.click()}>
            {p.choose}
          </Button>
          <IconButton icon={X} label={p.clear} aria-describedby={id} onClick={() => onChange("")} />
        </span>
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ target }) => {
            void take(target.files?.[0]);
            target.value = "";
          }}
        />
      </div>
      {typeof source === "string" ? (
        <textarea
          aria-labelledby={id}
          placeholder={hint}
          spellCheck={false}
          wrap="off"
          value={source}
          onChange={(event) => onChange(event.target.value)}
        />
      ) : (
        <p className="empty">{p.loaded(source.name, source.bytes.length)}</p>
      )}
    </div>
  );
}
