import {
  Check,
  ChevronDown,
  ChevronRight,
  CircleDashed,
  Info,
  type LucideIcon,
  Redo2,
  TriangleAlert,
  Undo2,
} from "lucide-react";
import type { ButtonHTMLAttributes, ReactNode } from "react";
import type { Counts } from "../protocol.js";
import { type Badge, type Failure, formatCounts, reveal, splitPath } from "../view.js";
import { useUi } from "./context.js";

interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  icon?: LucideIcon;
  look?: "outlined" | "quiet" | "primary" | "danger";
}

export function Button({ icon: Icon, look = "outlined", className = "", children, ...rest }: ButtonProps) {
  return (
    <button type="button" className={`button ${look} ${className}`} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children && <span>{children}</span>}
    </button>
  );
}

export function IconButton({
  label,
  className = "",
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string }) {
  return <Button look="quiet" className={`square ${className}`} aria-label={label} title={label} {...rest} />;
}

export function Chevron({ open }: { open: boolean }) {
  return open ? <ChevronDown aria-hidden /> : <ChevronRight aria-hidden />;
}

export function LineCounts({ counts }: { counts: Counts }) {
  if (counts.added + counts.removed === 0) return null;
  const { added, removed } = formatCounts(counts);
  return (
    <span className="counts">
      <span className="added">{added}</span> <span className="removed">{removed}</span>
    </span>
  );
}

export function Badges({ badges }: { badges: Badge[] }) {
  return badges.map(({ label, tone, detail }) => (
    <span key={label} className={`badge ${tone}`} title={detail}>
      {label}
    </span>
  ));
}

/** Where space is short the folder gives way first, so the name stays whole. */
export function PathLabel({ path, from }: { path: string; from?: string | null }) {
  const { folder, name } = splitPath(reveal(path));
  const earlier = from ? `${reveal(from)} → ` : "";
  return (
    <span className="path" title={earlier + folder + name}>
      <span className="folder">
        <bdi dir="ltr">{earlier + folder}</bdi>
      </span>
      <span className="name">{name}</span>
    </span>
  );
}

export function Warning({ children, alert }: { children: ReactNode; alert?: boolean }) {
  return (
    <p className="callout" role={alert ? "alert" : undefined}>
      <TriangleAlert aria-hidden />
      <span>{children}</span>
    </p>
  );
}

/** Worth knowing, and no cause for alarm. */
export function Remark({ children }: { children: ReactNode }) {
  return (
    <p className="callout remark">
      <Info aria-hidden />
      <span>{children}</span>
    </p>
  );
}

/** Nothing unless there is an error. The service's own words, which may be in another language, are its tooltip. */
export function Problem({ of: { error, errorKind } }: { of: Partial<Failure> }) {
  const { t } = useUi();
  if (error === undefined) return null;
  return (
    <Warning alert>
      <span title={error}>{t.failed(error, errorKind)}</span>
    </Warning>
  );
}

const DECISIONS = { keep: Check, unkeep: CircleDashed, undo: Undo2, redo: Redo2 };
type Decision = keyof typeof DECISIONS;

interface DecisionsProps {
  offer: Partial<Record<Decision, boolean>>;
  act: Partial<Record<Decision, () => unknown>>;
  /** What the buttons act on, for those who cannot see what they stand beside. */
  subject: string;
  look?: ButtonProps["look"];
  iconOnly?: boolean;
}

/** The decisions that make sense for a hunk, file or turn. */
export function Decisions({ offer, act, subject, look, iconOnly }: DecisionsProps) {
  const { store, t } = useUi();
  if (store.readOnly) return null;
  const shown = (Object.keys(DECISIONS) as Decision[]).filter((name) => offer[name] && act[name]);
  return shown.map((name) => {
    const props = {
      icon: DECISIONS[name],
      onClick: act[name],
      "aria-label": `${t[name]} ${reveal(subject)}`,
    };
    return iconOnly || name === "unkeep" ? (
      <IconButton key={name} label={t[name]} look={iconOnly ? "quiet" : (look ?? "outlined")} {...props} />
    ) : (
      <Button key={name} look={look} className="decision" title={t[name]} {...props}>
        {t[name]}
      </Button>
    );
  });
}
