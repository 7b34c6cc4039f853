import { useUi } from "./context.js";
import { Dialog } from "./dialog.js";

const READING = { change: "jk", file: "np", reviewed: "v", layout: "s", whitespace: "w" };
const DECIDING = { keepHunk: "y", undoHunk: "x", keep: "a", undo: "u", takeBack: "z", comment: "c" };
const KEYS = { ...READING, ...DECIDING };

export function ShortcutsDialog({ onClose }: { onClose(): void }) {
  const { store, t } = useUi();
  const names = Object.keys(store.readOnly ? READING : KEYS) as (keyof typeof KEYS)[];
  return (
    <Dialog title={t.shortcuts} onClose={onClose}>
      <ul className="boxed">
        {names.map((name) => (
          <li key={name} className="list-row">
            <span className="clipped">{t.keys[name]}</span>
            {[...KEYS[name]].map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
