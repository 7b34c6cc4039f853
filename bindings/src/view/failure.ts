import { messageOf } from "../errors.js";
import type { ErrorKind } from "../protocol.js";

/** The engine's kinds, and those of the way to it. An error states its own in a `kind` property. */
export type FailureKind = ErrorKind | "unreachable" | "serverGone" | "expiredAddress" | "editor";

export interface Failure {
  error: string;
  /** Lets a view say it in the user's language. */
  errorKind?: FailureKind;
}

export function failureOf(cause: unknown): Failure {
  return { error: messageOf(cause), errorKind: (cause as { kind?: FailureKind } | undefined)?.kind };
}

/** Asking again would give the same answer. */
export function isLasting({ errorKind }: Partial<Failure>): boolean {
  return errorKind === "badRequest" || errorKind === "newerFormat" || errorKind === "expiredAddress";
}
