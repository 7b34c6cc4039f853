/** What the two halves say to each other. */
import { defineRpc } from "@getpaseo/plugin";
import { z } from "zod";

export const CARD = { kind: "turnback-turn", version: 1 };
/** A card holds only the turn's number, or else why the turn could not be recorded. */
export const cardData = z.union([z.object({ turn: z.number() }), z.object({ error: z.string() })]);
export type CardData = z.output<typeof cardData>;

const agentId = z.string().min(1);

/** Carries the review service's own protocol, for the agent's workspace. */
export const review = defineRpc({
  name: "review",
  input: z.object({ agentId, method: z.string(), request: z.unknown() }),
  output: z.unknown(),
});

export const describeAgent = defineRpc({
  name: "agent.describe",
  input: z.object({ agentId }),
  output: z.object({
    /** The sessions under which its turns are recorded. */
    sessions: z.array(z.string()),
    /** Turnback's own hooks record its turns, and tell it what was undone. */
    hasHooks: z.boolean(),
    /** Its folder has been removed, as an archived worktree's is. */
    gone: z.boolean(),
  }),
});

const file = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("text"), text: z.string(), version: z.string() }),
  z.object({
    kind: z.literal("refused"),
    reason: z.enum(["outside", "missing", "tooLarge", "notText", "changed"]),
  }),
]);
export type SourceFile = z.output<typeof file>;

export const openSource = defineRpc({
  name: "source.open",
  input: z.object({ agentId, path: z.string() }),
  /** `place` is the absolute path. `moved` says that it is in the main repository. */
  output: z.object({ file, place: z.string(), moved: z.boolean() }),
});

/** Whether `openSource` would give its text. */
export const canEdit = defineRpc({
  name: "source.editable",
  input: z.object({ agentId, path: z.string() }),
  output: z.boolean(),
});

export const mergeSource = defineRpc({
  name: "source.merge",
  input: z.object({ base: z.string(), mine: z.string(), theirs: z.string() }),
  /** Where both changed the same lines, `text` has both between markers. */
  output: z.object({ text: z.string(), conflicts: z.number() }),
});

export const saveSource = defineRpc({
  name: "source.save",
  input: z.object({ agentId, path: z.string(), place: z.string(), version: z.string(), text: z.string() }),
  output: file,
});

export const SOURCES = ["auto", "native", "edits"] as const;
export const LANGUAGES = ["auto", "en", "zh"] as const;

export const settings = z.object({
  defaultSource: z.enum(SOURCES),
  providers: z.record(z.string().min(1), z.enum(SOURCES)),
  language: z.enum(LANGUAGES),
});
export type Settings = z.output<typeof settings>;

export const storedSettings = z.object({ revision: z.number(), values: settings });

/** By provider: whether its latest turn came with the agent's own diff, and when that turn ended. */
export const signals = z.record(z.string(), z.object({ seen: z.boolean(), at: z.number() }));

const settingsPage = storedSettings.extend({ signals, providersInUse: z.array(z.string()) });
export type SettingsPage = z.output<typeof settingsPage>;

export const readSettings = defineRpc({
  name: "settings.read",
  input: z.object({}),
  output: settingsPage,
});

export const saveSettings = defineRpc({
  name: "settings.save",
  input: storedSettings,
  /** Null if someone else has saved since that revision. */
  output: storedSettings.nullable(),
});
