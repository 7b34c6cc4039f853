/** The page of `turnback review`, as both the server and the browser draw it. */
import { Redo2 } from "lucide-react";
import { useEffect } from "react";
import type { Scope } from "../../protocol.js";
import { ExpectedRoom, useUi } from "../../ui/context.js";
import { Button } from "../../ui/controls.js";
import { Root } from "../../ui/root.js";
import { createReviewStore, type ReviewStore, type StoreOptions, useStatus } from "../../view.js";
import { Frame } from "../frame.js";
import { usePageStrings } from "../strings.js";
import { Workspace } from "../workspace.js";
import type { Visit } from "./visit.js";

export const scopeOf = ({ turn }: Visit): Scope => (turn ? { kind: "turn", turn } : { kind: "pending" });

export function createLiveStore(visit: Visit, options: StoreOptions): ReviewStore {
  const store = createReviewStore({ ...visit.settings, ...options });
  if (visit.turn) store.open({ scope: scopeOf(visit) });
  return store;
}

export function LivePage({ store, visit }: { store: ReviewStore; visit: Visit }) {
  return (
    <ExpectedRoom.Provider value={visit.room}>
      <Root store={store}>
        <Frame bar={<Bar />}>
          <Workspace changesFirst={!!visit.turn} />
        </Frame>
      </Root>
    </ExpectedRoom.Provider>
  );
}

function Bar() {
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
      {value?.canRedo && (
        <Button className="latest-redo" icon={Redo2} onClick={() => store.redo()}>
          {t.redo}
        </Button>
      )}
    </>
  );
}
