import { Redo2 } from "lucide-react";
import { useEffect } from "react";
import { useUi } from "../../ui/context.js";
import { Button } from "../../ui/controls.js";
import { useStatus } from "../../view.js";
import { usePageStrings } from "../strings.js";
import { CheckpointsButton } from "./checkpoints.js";

export function Bar() {
  const { store, t } = useUi();
  const p = usePageStrings();
  const { value, error } = useStatus(store);
  const name = value?.root.split(/[\\/]/).findLast(Boolean);
  useEffect(() => {
    if (name) document.title = `${name} · Turnback`;
  }, [name]);
  const state = error !== undefined ? "disconnected" : value?.running.length ? "working" : "live";
  return (
    <>
      <strong className="clipped" title={value?.root}>
        {name}
      </strong>
      <span className={`pulse ${state}`}>{p[state]}</span>
      <CheckpointsButton />
      {value?.canRedo && (
        <Button className="shrinking" icon={Redo2} onClick={() => store.redo()}>
          {t.redo}
        </Button>
      )}
    </>
  );
}
