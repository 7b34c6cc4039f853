/** The history tools, for any host that can offer a model a tool. */
import { engine } from "../engine/engine.js";
import type { Workspace } from "../workspace.js";
import { askInOrder } from "./ask.js";
import { revertFile } from "./revert.js";

export interface ToolContext {
  /** The folder that relative paths start from. The root by default. */
  cwd?: string;
  /** The session that is calling, as in its events. A revert becomes an edit of its running turn. */
  session?: string;
  /** A person is calling, so a revert belongs to no agent's turn. */
  byUser?: boolean;
  /** Rejects to stop a revert, as a host's sandbox may. It is given the history's name for the file. */
  beforeWrite?(path: string): Promise<void>;
}

type Property = { type: "string" | "integer" | "boolean"; description: string };

export interface HistoryTool {
  name: string;
  description: string;
  inputSchema: {
    type: "object";
    properties: Record<string, Property>;
    required: string[];
    additionalProperties: false;
  };
  /** It changes no file. */
  readOnly: boolean;
  /** Checks the arguments itself. Resolves to text for the model, or rejects with a message for it. */
  run(workspace: Workspace, args: unknown, context?: ToolContext): Promise<string>;
}

const string = (description: string): Property => ({ type: "string", description });
const integer = (description: string): Property => ({ type: "integer", description });
const boolean = (description: string): Property => ({ type: "boolean", description });

function schema(
  required: Record<string, Property>,
  optional: Record<string, Property>,
): HistoryTool["inputSchema"] {
  const properties = { ...required, ...optional };
  return { type: "object", properties, required: Object.keys(required), additionalProperties: false };
}

type Question = "timelineVersions" | "diffVersions" | "readVersion" | "searchVersions" | "checkVersion";

function reading(question: Question): Pick<HistoryTool, "readOnly" | "run"> {
  return {
    readOnly: true,
    run: (workspace, args, context) =>
      askInOrder(workspace, context?.cwd, (host) => engine()[question](args, host)),
  };
}

const VERSION = "A sha256, the start of one, or a number in the file's timeline";
const path = string("A file in the workspace");
const page = integer("From 1");

export const HISTORY_TOOLS: readonly HistoryTool[] = [
  {
    name: "timeline_versions",
    description:
      "List a file's recorded versions, newest first: who made each, final or mid-edit, and the best one with clean syntax. With only `turn`, list all that the turn changed.",
    inputSchema: schema(
      {},
      {
        path,
        turn: integer("Only this turn"),
        check_syntax: boolean("Add each version's syntax status"),
        page,
      },
    ),
    ...reading("timelineVersions"),
  },
  {
    name: "diff_versions",
    description: "Show a unified diff between two versions of a file, with the syntax status of each.",
    inputSchema: schema({ path, from: string(VERSION) }, { to: string("The file on disk by default"), page }),
    ...reading("diffVersions"),
  },
  {
    name: "read_version",
    description: "Read an earlier version of a file, even of a deleted one.",
    inputSchema: schema({ path, sha256: string(VERSION) }, { lines: string('A range, such as "10-50"') }),
    ...reading("readVersion"),
  },
  {
    name: "search_versions",
    description: "Find lines in all recorded versions, deleted code included, or in one version.",
    inputSchema: schema(
      { query: string("Words that must all be on a line. Ignores case unless it has a capital") },
      {
        regex: boolean("The query is a regular expression"),
        path: string("Only this file or folder"),
        sha256: string("Only this version of `path`"),
        cursor: string("From the previous answer, to go on"),
      },
    ),
    ...reading("searchVersions"),
  },
  {
    name: "check_version",
    description:
      "List the syntax errors in a version of a JavaScript, TypeScript, JSON, Python, Rust, TOML or YAML file.",
    inputSchema: schema({ path }, { sha256: string(`${VERSION}. The file on disk by default`) }),
    ...reading("checkVersion"),
  },
  {
    name: "revert_file",
    description: "Replace a file's contents with an earlier version. What it replaces stays in the history.",
    inputSchema: schema({ path, sha256: string(VERSION) }, {}),
    readOnly: false,
    run: (workspace, args, context = {}) => revertFile(workspace, args, context),
  },
];
