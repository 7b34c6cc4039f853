/** The page of `turnback review`. */
import { connect } from "../../protocol.js";
import { ROW_HEIGHT } from "../../ui/row-block.js";
import { failureOf, type ReviewStore } from "../../view.js";
import { Frame } from "../frame.js";
import { mount } from "../mount.js";
import { savedSettings } from "../settings.js";
import { Workspace } from "../workspace.js";
import { readScope, writeScope } from "./address.js";
import { Bar } from "./bar.js";
import { firstAnswers } from "./first-answers.js";
import { post } from "./server.js";

// A new run on the same port has a new token, and pasting its address changes only the fragment.
addEventListener("hashchange", () => location.reload());

async function openInEditor(store: ReviewStore, path: string, line?: number): Promise<void> {
  try {
    const { inTerminal } = (await post("/open", { path, line })) as { inTerminal: boolean };
    if (inTerminal) store.notify({ kind: "openedInTerminal" });
  } catch (cause) {
    const { error, errorKind } = failureOf(cause);
    const reached = errorKind !== "serverGone" && errorKind !== "expiredAddress";
    store.notify({ kind: "error", message: error, errorKind: reached ? "editor" : errorKind });
  }
}

const service = connect((method, request) => post(`/api/${method}`, request));
const scope = readScope();

void firstAnswers(service, scope ?? { kind: "pending" }, savedSettings(), innerHeight / ROW_HEIGHT).then(
  (answers) => {
    const store: ReviewStore = mount(
      { service, answers, host: { openFile: (path, line) => openInEditor(store, path, line) } },
      scope,
      <Frame bar={<Bar />}>
        <Workspace changesFirst={!!scope} />
      </Frame>,
    );
    store.location.subscribe(() => writeScope(store.location.get()?.scope));
  },
);
