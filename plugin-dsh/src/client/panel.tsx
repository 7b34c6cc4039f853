/** The changes panel: beside the chat, or as a tab of the conversation. */
import { useEffect } from "react";
import { ChangesPanel } from "turnback/ui";
import { STRINGS, useCell } from "turnback/view";
import type { Dispose } from "../dsh.js";
import { addSidebarTab, SIDEBAR_TAB_SLOT } from "../releases.js";
import type { Plugin } from "./plugin.js";
import { fill, type SessionProps } from "./services.js";
import { WORDS } from "./strings.js";

const ID = "turnback";

function focusedElement(root: DocumentOrShadowRoot = document): HTMLElement | undefined {
  const element = root.activeElement as HTMLElement | null;
  return element?.shadowRoot ? focusedElement(element.shadowRoot) : (element ?? undefined);
}

/** Returns the function that brings the panel into sight. */
export function addPanel({ ctx, reviews, appearance }: Plugin): () => void {
  const title = () => STRINGS[appearance.get().locale].changes;
  const openSidebarTab = addSidebarTab(ctx, ID, title);
  let tabIsShown = false;
  let leaveColumn: Dispose | undefined;
  let opener: HTMLElement | undefined;

  function Panel({ sessionId, onClose }: SessionProps & { onClose?(): void }) {
    const { review, remote, error } = useCell(reviews(sessionId));
    const { locale } = useCell(appearance);
    if (review) return <ChangesPanel store={review.store} session={review.sessionAt()} onClose={onClose} />;
    return (
      <p className="turnback-line turnback-absent">
        {remote ? WORDS[locale].remote : (error ?? STRINGS[locale].loading)}
      </p>
    );
  }

  function close(): void {
    if (!leaveColumn) return;
    ctx.get("layout")?.closeDetails();
    leaveColumn();
    leaveColumn = undefined;
  }

  function closeByHand(): void {
    close();
    opener?.focus({ preventScroll: true });
  }

  function Column({ sessionId }: SessionProps) {
    // DSH shuts the column when the session changes, and must then get its own panel back.
    useEffect(() => close, []);
    return (
      <div className="turnback-column">
        <Panel sessionId={sessionId} onClose={closeByHand} />
      </div>
    );
  }

  function Tab({ sessionId }: SessionProps) {
    useEffect(() => {
      tabIsShown = true;
      close();
      return () => {
        tabIsShown = false;
      };
    }, []);
    // The attribute has DSH give the tab a fixed height, with the composer floating over its foot.
    return (
      <div className="turnback-tab" data-conversation-composer-overlay="">
        <Panel sessionId={sessionId} />
      </div>
    );
  }

  fill(ctx, "conversation.view", { id: ID, order: 20, label: title }, Tab);
  fill(ctx, SIDEBAR_TAB_SLOT, { key: ID }, Panel);

  return () => {
    if (tabIsShown || openSidebarTab()) return;
    if (!document.activeElement?.closest(".turnback-column")) opener = focusedElement();
    leaveColumn ??= fill(ctx, "details", { priority: -17 }, Column);
    ctx.get("layout")?.openDetails();
  };
}
