import { useCallback, useEffect, useRef, useState } from "react";
import { messageOf } from "turnback/view";
import { readSettings, type Settings, type SettingsPage, saveSettings } from "../shared/contracts.js";
import { useUi } from "./context.js";

type Change = (settings: Settings) => Partial<Settings>;

const applied = (settings: Settings, change: Change): Settings => ({ ...settings, ...change(settings) });

/** A choice shows at once. Choices are saved in order, each on top of the one before. */
export function useSettings() {
  const { app } = useUi();
  const [state, setState] = useState<{
    page?: SettingsPage;
    waiting: Change[];
    stale?: boolean;
    error?: string;
  }>({
    waiting: [],
  });
  const latest = useRef<Promise<SettingsPage | undefined>>(Promise.resolve(undefined));

  /** `step` gives nothing if the settings were changed elsewhere. */
  const inOrder = useCallback(
    (step: (last?: SettingsPage) => Promise<SettingsPage | undefined>, change?: Change) => {
      latest.current = latest.current.then(async (last) => {
        const result: { page?: SettingsPage; stale?: boolean; error?: string } = await step(last).then(
          (page) => ({ page: page ?? last, stale: !page }),
          (error) => ({ page: last, error: messageOf(error) }),
        );
        setState(({ waiting }) => ({ ...result, waiting: waiting.filter((it) => it !== change) }));
        if (result.page) app.adopt(result.page.values);
        return result.page;
      });
    },
    [app],
  );
  const refresh = useCallback(() => inOrder(() => app.client.rpc(readSettings, {})), [app, inOrder]);
  useEffect(refresh, [refresh]);

  function save(change: Change): void {
    setState((now) => ({ ...now, waiting: [...now.waiting, change] }));
    inOrder(async (last) => {
      const asked = last && { revision: last.revision, values: applied(last.values, change) };
      const saved = asked && (await app.client.rpc(saveSettings, asked));
      return saved && last ? { ...last, ...saved } : undefined;
    }, change);
  }

  const { page, waiting, stale, error } = state;
  const shown = page && { ...page, values: waiting.reduce(applied, page.values) };
  return { page: shown, isSaving: waiting.length > 0, stale, error, refresh, save };
}
