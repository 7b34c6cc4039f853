import type { Panel, PluginClientContext } from "@getpaseo/plugin/client";
import { createApp, REVIEW_PANEL } from "./client/app.js";
import { TurnCard } from "./client/card.js";
import { History } from "./client/history.js";
import { ReviewPanel } from "./client/review.js";
import { SettingsScreen } from "./client/settings.js";
import { WORDS } from "./client/strings.js";
import { PanelSurface, Surface, Themed } from "./client/surface.js";
import { CARD, cardData } from "./shared/contracts.js";

const HISTORY_PANEL = "history";
const SETTINGS = "settings";

export default function contribute(client: PluginClientContext): () => void {
  const app = createApp(client);
  const words = WORDS[app.locale.get()];
  const addPanel = (panel: Panel) =>
    client.addAgentPanel
      ? client.addAgentPanel(panel)
      : client.addWorkspacePanel({ ...panel, context: "agent" });

  const removers = [
    client.addTimelineRenderer({
      ...CARD,
      schema: cardData,
      Component: ({ item, ...host }) => (
        <Surface app={app} {...host}>
          <TurnCard data={item.data} />
        </Surface>
      ),
    }),
    addPanel({
      id: REVIEW_PANEL,
      title: words.reviewPanel,
      icon: "FileDiff",
      locations: ["explorer", "workspace"],
      Component: (host) => (
        <PanelSurface app={app} {...host}>
          <ReviewPanel tab={host.tab} />
        </PanelSurface>
      ),
    }),
    addPanel({
      id: HISTORY_PANEL,
      title: words.historyPanel,
      icon: "FileDiff",
      locations: ["workspace", "explorer"],
      Component: (host) => (
        <PanelSurface app={app} {...host}>
          <History />
        </PanelSurface>
      ),
    }),
    client.addSettingsScreen({
      id: SETTINGS,
      title: "Turnback",
      icon: "SlidersHorizontal",
      Component: (host) => (
        <Themed app={app} {...host}>
          <SettingsScreen />
        </Themed>
      ),
    }),
    client.addCommandCenterItem({
      id: "show-history",
      title: words.showHistory,
      icon: "FileDiff",
      keywords: ["turnback", "undo", "redo", "diff", "changes", "撤销", "改动"],
      context: "agent",
      onSelect: ({ openPanel }) => openPanel(HISTORY_PANEL),
    }),
    client.addCommandCenterItem({
      id: "show-settings",
      title: words.showSettings,
      icon: "Settings",
      keywords: ["turnback", "source", "native", "来源"],
      context: "global",
      onSelect: ({ openSettings }) => openSettings(SETTINGS),
    }),
  ];
  return () => {
    for (const remove of removers) remove();
  };
}
