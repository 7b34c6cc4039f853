/** What surrounds every view: the theme, the language, and the agent's dialogs and notices. */
import { type HostProps, type PanelProps, useAgent } from "@getpaseo/plugin/client";
import { Modal, useToast } from "@getpaseo/plugin/client/react-native";
import { type ReactNode, useEffect, useMemo } from "react";
import { View } from "react-native";
import { intentTitle, type Location, noticeText, STRINGS, useActiveSurface, useCell } from "turnback/view";
import { type App, REVIEW_PANEL } from "./app.js";
import { Confirm } from "./confirm.js";
import { AgentContext, UiContext, useAgentUi, useUi } from "./context.js";
import { fetchAhead } from "./fetch-ahead.js";
import { ReviewPanel } from "./review.js";
import { WORDS } from "./strings.js";

/** A review that arrives within this time is drawn once, whole, with no "Loading…" before it. */
const UNNOTICED_MS = 60;

type Props = HostProps & { app: App; children: ReactNode };

export function Themed({ app, theme: { colors }, layout: { compact }, children }: Props) {
  const locale = useCell(app.locale);
  const ui = useMemo(
    () => ({ app, colors, compact, t: STRINGS[locale], words: WORDS[locale] }),
    [app, colors, compact, locale],
  );
  return <UiContext.Provider value={ui}>{children}</UiContext.Provider>;
}

export function Surface({ agentId, fill, children, ...props }: Props & { agentId: string; fill?: boolean }) {
  const { app, layout, theme } = props;
  const workspaceId = useAgent(agentId, (agent) => agent.workspaceId);
  const agent = useMemo(() => {
    const own = app.agent(agentId);
    async function show(location: Location): Promise<void> {
      await Promise.race([
        fetchAhead(own.store, location),
        new Promise((resolve) => setTimeout(resolve, UNNOTICED_MS)),
      ]);
      own.drafts.leave(() => own.store.open(location));
      // The side pane does not open on a narrow screen.
      if (layout.compact || !workspaceId) own.sheet.set(true);
      else app.client.openPanel(REVIEW_PANEL, { workspaceId, agentId, location: "explorer" });
    }
    return { ...own, show };
  }, [app, agentId, workspaceId, layout.compact]);
  const [leads, takeLead] = useActiveSurface(agent.store);
  return (
    <Themed {...props}>
      <AgentContext.Provider value={agent}>
        <View
          style={fill && { flex: 1, minHeight: 0, backgroundColor: theme.colors.surface0 }}
          onStartShouldSetResponderCapture={() => {
            takeLead();
            return false;
          }}
        >
          {children}
        </View>
        {leads && <Overlay />}
      </AgentContext.Provider>
    </Themed>
  );
}

export function PanelSurface({ agentId, params, ...props }: Props & PanelProps) {
  const id = params?.agentId ?? agentId;
  return id ? <Surface key={id} agentId={id} fill {...props} /> : null;
}

/** One modal serves both the sheet and the confirmation, since phones cannot stack two. */
function Overlay() {
  const ui = useUi();
  const agent = useAgentUi();
  const { store, sheet, drafts } = agent;
  const confirmation = useCell(store.flow.confirmation);
  const isSheet = useCell(sheet);
  useNotices();
  const dismiss = () => (confirmation ? store.flow.cancel() : drafts.leave(() => sheet.set(false)));
  return (
    <Modal
      title={confirmation ? intentTitle(confirmation.intent, ui.t) : ui.words.reviewPanel}
      open={isSheet || !!confirmation}
      onOpenChange={(open) => open || dismiss()}
    >
      <Modal.Content scrollable={!isSheet} contentContainerStyle={{ padding: 0, gap: 0 }}>
        {/* A sheet is drawn elsewhere in the tree, where these contexts do not reach. */}
        <UiContext.Provider value={ui}>
          <AgentContext.Provider value={agent}>
            {confirmation && <Confirm confirmation={confirmation} scrolls={isSheet} />}
            {isSheet && (
              <View style={{ flex: 1, minHeight: 0, display: confirmation ? "none" : "flex" }}>
                <ReviewPanel />
              </View>
            )}
          </AgentContext.Provider>
        </UiContext.Provider>
      </Modal.Content>
    </Modal>
  );
}

function useNotices(): void {
  const { t } = useUi();
  const { store } = useAgentUi();
  const notice = useCell(store.notice);
  const toast = useToast();
  useEffect(() => {
    if (!notice || store.notice.get() !== notice) return;
    store.notify(undefined);
    toast[notice.kind === "error" ? "error" : "show"](noticeText(notice, t));
  }, [notice, store, toast, t]);
}
