import { useUi } from "./context.js";
import { Dialog } from "./dialog.js";

const KEYS = { change: "jk", file: "np", reviewed: "v", keep: "a", undo: "u", layout: "s" };

export function ShortcutsDialog({ onClose }: { onClose(): void }) {
  const { store, t } = useUi();
  const names = Object.keys(KEYS) as (keyof typeof KEYS)[];
  return (
    <Dialog title={t.shortcuts} onClose={onClose}>
      <ul className="boxed">
        {names
          .filter((name) => !store.readOnly || (name !== "keep" && name !== "undo"))
          .map((name) => (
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
