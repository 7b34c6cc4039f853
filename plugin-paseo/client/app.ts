/** The state that outlives any one view: Paseo mounts and unmounts them freely, and passes a panel nothing. */
import type { PluginClientContext } from "@getpaseo/plugin/client";
import { connect } from "turnback/protocol";
import { createCell, createReviewStore, localeOf } from "turnback/view";
import { readSettings, review, type Settings } from "../shared/contracts.js";
import { createCommentDraft } from "./comment-draft.js";
import { createDrafts } from "./drafts.js";

export const REVIEW_PANEL = "review";

function createAgent(client: PluginClientContext, id: string) {
  const service = connect((method, request) => client.rpc(review, { agentId: id, method, request }));
  const store = createReviewStore({ service });
  /** Whether the review is open as a sheet. */
  const sheet = createCell(false);
  return {
    id,
    store,
    sheet,
    newestCard: createCell(0),
    drafts: createDrafts(client, id),
    commentDraft: createCommentDraft(store),
  };
}

export type Agent = ReturnType<typeof createAgent>;
export type App = ReturnType<typeof createApp>;

export function createApp(client: PluginClientContext) {
  const agents = new Map<string, Agent>();
  const deviceLocale = localeOf(Intl.DateTimeFormat().resolvedOptions().locale);
  const locale = createCell(deviceLocale);
  const adopt = ({ language }: Settings) => locale.set(language === "auto" ? deviceLocale : language);
  // The settings screen says why, if they cannot be read.
  client.rpc(readSettings, {}).then(
    ({ values }) => adopt(values),
    () => {},
  );
  return {
    client,
    locale,
    adopt,
    agent(id: string): Agent {
      const agent = agents.get(id) ?? createAgent(client, id);
      agents.set(id, agent);
      return agent;
    },
  };
}
