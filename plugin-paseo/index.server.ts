import type { PluginServerContext } from "@getpaseo/plugin/server";
import { setWasmSource } from "turnback/host";
import { listen } from "./server/hooks.js";
import { answerRequests } from "./server/requests.js";
import { Turns } from "./server/turns.js";
import { Workspaces } from "./server/workspaces.js";

/** In base64, from the build. */
declare const ENGINE_WASM: string;
declare const PARSERS_WASM: string;

export default function contribute(server: PluginServerContext): () => Promise<void> {
  setWasmSource((name) => Buffer.from(name === "parsers" ? PARSERS_WASM : ENGINE_WASM, "base64"));
  const workspaces = new Workspaces();
  const turns = new Turns(workspaces);
  const stopListening = listen(server, turns);
  answerRequests(server, workspaces);
  return async () => {
    stopListening();
    await turns.finish();
    await workspaces.close();
  };
}
