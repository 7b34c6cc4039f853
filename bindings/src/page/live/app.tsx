/** Takes over the first screen of `turnback review`. */
import { createRoot, hydrateRoot } from "react-dom/client";
import { connect } from "../../protocol.js";
import { messageOf } from "../../view.js";
import { followSettings } from "../settings.js";
import { writeAddress } from "./address.js";
import { createLiveStore, LivePage } from "./page.js";

const { visit, container, answers, post } = globalThis.handover;

async function openFile(path: string, line?: number): Promise<void> {
  try {
    const { inTerminal } = (await post("/open", { path, line })) as { inTerminal: boolean };
    if (inTerminal) store.notify({ kind: "openedInTerminal" });
  } catch (error) {
    store.notify({ kind: "error", message: messageOf(error) });
  }
}

const service = connect((method, request) => post(`/api/${method}`, request));
const store = createLiveStore(visit, { service, answers, host: { openFile } });
followSettings(store.settings);
store.location.subscribe(() => {
  const scope = store.location.get()?.scope;
  writeAddress("turn", scope?.kind === "turn" ? String(scope.turn) : undefined);
});
const page = <LivePage store={store} visit={visit} />;
if (answers) hydrateRoot(container, page);
else createRoot(container).render(page);
