/** The page of `turnback review`. */
import { Redo2 } from "lucide-react";
import { useEffect } from "react";
import { type ChangeSet, connect } from "../protocol.js";
import { useUi } from "../ui/context.js";
import { Button } from "../ui/controls.js";
import { answerOf, fetchFirstRows } from "../view/first-screen.js";
import { changesIn, useStatus } from "../view.js";
import { Frame } from "./frame.js";
import { createPageStore, mount } from "./mount.js";
import { usePageStrings } from "./strings.js";
import { Workspace } from "./workspace.js";

// The fragment reaches no server and no log.
const address = new URLSearchParams(location.hash.slice(1));

async function post(path: string, secret: string | null, request: unknown): Promise<unknown> {
  const headers = { authorization: `Bearer ${secret}`, "content-type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(request) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function redeem(ticket: string): Promise<string> {
  const token = String(await post("/ticket", ticket, {}));
  address.delete("ticket");
  address.set("token", token);
  history.replaceState(null, "", `#${address}`);
  return token;
}

const ticket = address.get("ticket");
const token = ticket ? redeem(ticket) : address.get("token");
const nextTask = () => new Promise((resolve) => setTimeout(resolve));

let firstRows: Promise<void> | undefined;
const store = createPageStore({
  service: connect(async (method, request) => {
    // Listing turns takes both the server and the page about as long as the first diff, so it comes second.
    if (method === "log") await firstScreen;
    const answer = await post(`/api/${method}`, await token, request);
    if (method === "changes" && !firstRows) {
      firstRows = fetchFirstRows(store, answer as ChangeSet);
      // That request must leave before the panel is built, for the server to work on it meanwhile.
      await nextTask();
    }
    return answer;
  }),
});
const turn = Number(address.get("turn"));
if (turn) store.open({ scope: { kind: "turn", turn } });
const changes = changesIn(store, store.location.get()?.scope ?? { kind: "pending" });
const firstScreen: Promise<unknown> = answerOf(changes)
  .then(() => firstRows)
  .then(() => new Promise(requestAnimationFrame))
  .then(nextTask);
// A new run on the same port has a new token, and pasting its address changes only the fragment.
addEventListener("hashchange", () => location.reload());

function Bar() {
  const { t } = useUi();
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

// The page is built while the server diffs the changes.
void answerOf(store.queries.status)
  .then(nextTask)
  .then(() =>
    mount(
      store,
      <Frame bar={<Bar />}>
        <Workspace />
      </Frame>,
    ),
  );
