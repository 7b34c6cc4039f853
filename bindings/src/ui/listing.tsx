import { type ReactNode, useState } from "react";
import { useUi } from "./context.js";

const LISTED = 50;

/** A dialog's list of files, which shows more of a long one on request. */
export function Listing<T extends { path: string }>(props: {
  heading: string;
  items: T[];
  children(item: T): ReactNode;
}) {
  const { heading, items, children } = props;
  const { t } = useUi();
  const [limit, setLimit] = useState(LISTED);
  return (
    <div>
      <h3>{heading}</h3>
      <ul className="boxed">
        {items.slice(0, limit).map((item, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: one path can have several obstacles
          <li key={`${index} ${item.path}`}>{children(item)}</li>
        ))}
        {items.length > limit && (
          <li>
            <button type="button" className="list-row muted" onClick={() => setLimit(limit * 4)}>
              {t.more(items.length - limit)}
            </button>
          </li>
        )}
      </ul>
    </div>
  );
}
