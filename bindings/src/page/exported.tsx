/** The page of `turnback export`. */
import type { Export } from "../../generated/engine.js";
import { Frame } from "./frame.js";
import { mount } from "./mount.js";
import { fromBase64, loadEngine } from "./offline/engine.js";
import { frozenService } from "./offline/frozen.js";
import { selectTurns } from "./offline/log.js";
import { readerOf } from "./offline/versions.js";
import { usePageStrings } from "./strings.js";
import { Workspace } from "./workspace.js";

const { name, turns, views, versions }: Export = JSON.parse(
  document.getElementById("data")?.textContent ?? "",
);
const scopes = views.map(({ scope }) => scope);
const changes = new Map(views.flatMap(({ set }) => set.changes).map((change) => [change.id, change]));

function read(hash: string): Uint8Array | undefined {
  const version = versions[hash];
  return version && ("text" in version ? new TextEncoder().encode(version.text) : fromBase64(version.base64));
}

const service = frozenService({
  ...readerOf({ read, offer: () => "" }, (id) => changes.get(id)),
  log: async (request) => selectTurns(turns, request),
  async changes({ scope }) {
    const view = views.find((it) => JSON.stringify(it.scope) === JSON.stringify(scope));
    return view?.set ?? { changes: [], files: 0, added: 0, removed: 0, approximate: false };
  },
});

function Bar() {
  return (
    <>
      <strong className="clipped">{name}</strong>
      <span className="badge neutral">{usePageStrings().exported}</span>
    </>
  );
}

void loadEngine().then(() => {
  document.title = `${name} · Turnback`;
  mount(
    { service, readOnly: true, omit: ["history", "calls"] },
    scopes[0],
    <Frame bar={<Bar />}>
      <Workspace scopes={scopes} />
    </Frame>,
  );
});
