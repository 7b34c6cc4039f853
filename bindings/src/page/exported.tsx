/** The page of `turnback export`. */
import type { Export } from "../../generated/engine.js";
import type { Pair, ReviewService } from "../protocol.js";
import { Frame } from "./frame.js";
import { mount } from "./mount.js";
import { fromBase64, History, loadModule, serviceOf, toBytes } from "./offline/module.js";
import { usePageStrings } from "./strings.js";
import { Workspace } from "./workspace.js";

const { name, turns, views, versions }: Export = JSON.parse(
  document.getElementById("data")?.textContent ?? "",
);
const scopes = views.map(({ scope }) => scope);
const changes = new Map(views.flatMap(({ set }) => set.changes).map((change) => [change.id, change]));

/** An export holds answers and versions, but no edits. So a change is asked for by its two sides. */
function exportedService(): ReviewService {
  const history = new History();
  for (const version of Object.values(versions))
    history.addVersion("text" in version ? toBytes(version.text) : fromBase64(version.base64));
  const service = serviceOf(history);
  function sidesOf(pair: Pair): Pair {
    const change = "change" in pair && changes.get(pair.change);
    return change ? { before: change.before, after: change.after } : pair;
  }
  return {
    ...service,
    rows: (request) => service.rows({ ...request, pair: sidesOf(request.pair) }),
    content: (request) => service.content({ ...request, pair: sidesOf(request.pair) }),
    log: async ({ turn, limit = turns.length }) =>
      turns.filter((it) => !turn || it.turn === turn).slice(-limit),
    async changes({ scope }) {
      const view = views.find((it) => JSON.stringify(it.scope) === JSON.stringify(scope));
      return view?.set ?? service.changes({ scope });
    },
  };
}

function Bar() {
  return (
    <>
      <strong className="clipped">{name}</strong>
      <span className="badge neutral">{usePageStrings().exported}</span>
    </>
  );
}

void loadModule().then(() => {
  document.title = `${name} · Turnback`;
  mount(
    { service: exportedService(), readOnly: true, omit: ["history", "calls", "search"] },
    scopes[0],
    <Frame bar={<Bar />}>
      <Workspace scopes={scopes} />
    </Frame>,
  );
});
