import type { Colors } from "@getpaseo/plugin/client";
import { createContext, useContext } from "react";
import { type Location, type Strings, useQuery } from "turnback/view";
import { describeAgent } from "../shared/contracts.js";
import type { Agent, App } from "./app.js";
import type { Words } from "./strings.js";

export interface Ui {
  app: App;
  colors: Colors;
  compact: boolean;
  t: Strings;
  words: Words;
}

export interface AgentUi extends Agent {
  /** Shows changes in the side panel, or in a sheet where there is none. */
  show(location: Location): void;
}

export const UiContext = createContext<Ui>(undefined as never);
export const AgentContext = createContext<AgentUi>(undefined as never);
export const useUi = () => useContext(UiContext);
export const useAgentUi = () => useContext(AgentContext);

export function useDescription() {
  const { client } = useUi().app;
  const { id, store } = useAgentUi();
  return useQuery(store, "live", ["agent"], () => client.rpc(describeAgent, { agentId: id }));
}
