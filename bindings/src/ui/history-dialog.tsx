import { useState } from "react";
import { reveal, useHistory, useLatest } from "../view.js";
import { useUi } from "./context.js";
import { Badges, Button, LineCounts, Problem } from "./controls.js";
import { Dialog } from "./dialog.js";
import { PairDisclosure } from "./pair-diff.js";
import { Time } from "./time.js";

const PAGE = 30;

export function HistoryDialog({ path, onClose }: { path: string; onClose(): void }) {
  const { store, t } = useUi();
  const [limit, setLimit] = useState(PAGE);
  const { value, ...failure } = useHistory(store, path, limit);
  const versions = useLatest(value);
  return (
    <Dialog title={`${t.history}: ${reveal(path)}`} onClose={onClose}>
      <Problem of={failure} />
      {!versions?.length && <p className="muted">{versions ? t.noHistory : t.loading}</p>}
      <ul className="boxed">
        {versions?.map(({ edit, author, turn, tool, prompt, at, ...version }, index) => (
          <li key={edit}>
            <PairDisclosure path={path} {...version} initiallyOpen={index === 0}>
              <Badges
                badges={[
                  author === "agent" && turn
                    ? { label: t.turn(turn), tone: "accent" }
                    : { label: t.author[author], tone: author === "uncertain" ? "warning" : "neutral" },
                ]}
              />
              <span className="clipped">
                {author === "agent" && [tool, prompt].filter(Boolean).join(" · ")}
              </span>
              <Time at={at} />
              <LineCounts counts={version} />
            </PairDisclosure>
          </li>
        ))}
      </ul>
      {versions?.length === limit && <Button onClick={() => setLimit(limit + PAGE)}>{t.older}</Button>}
    </Dialog>
  );
}
