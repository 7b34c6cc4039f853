import { useUi } from "./context.js";

/** The time alone for today, and the date with it otherwise. */
export function Time({ at }: { at: number }) {
  const { tag } = useUi().t;
  const date = new Date(at);
  const day =
    date.toDateString() === new Date().toDateString() ? {} : ({ month: "short", day: "numeric" } as const);
  return (
    <time className="muted" dateTime={date.toISOString()}>
      {date.toLocaleString(tag, { ...day, hour: "numeric", minute: "2-digit" })}
    </time>
  );
}
