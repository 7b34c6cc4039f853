/** A workspace that lives in the page. It keeps the records; every fold and plan is the engine's. */
import type { Edit, Plan, PlanHost, StatusChange, Turn } from "../../../generated/page.js";
import type { Author, Outcome, ReviewService, Scope, State, WorkspaceStatus } from "../../protocol.js";
import { comparisons, engine } from "../offline/engine.js";
import { selectTurns } from "../offline/log.js";
import { fileState, memoryVersions, readerOf } from "../offline/versions.js";
import type { SampleTurn } from "./sample.js";

const SESSION = "sample";
const ABSENT: State = { kind: "absent" };

interface Undo {
  marks: StatusChange[];
  /** The edits that it wrote. */
  edits: number[];
}

export function sampleService(files: Record<string, string>, script: SampleTurn[]): ReviewService {
  const versions = memoryVersions();
  const tree = new Map<string, State>();
  const turns: Turn[] = [];
  const calls: { key: string; tool: string; turn: number }[] = [];
  const edits: Edit[] = [];
  let undos: Undo[] = [];
  let revision = 0;
  let wake = () => {};

  const inside = (folder: string) => [...tree.keys()].filter((path) => path.startsWith(`${folder}/`));
  const stateAt = (path: string): State =>
    tree.get(path) ?? (inside(path).length ? { kind: "folder", mode: 0o755 } : ABSENT);
  const stateOf = (text: string | undefined) =>
    text === undefined ? ABSENT : fileState(versions, new TextEncoder().encode(text));
  const byId = (ids: number[]) => edits.filter(({ id }) => ids.includes(id));

  function write(path: string, after: State, author: Author, more: Partial<Edit> = {}): number {
    const edit = engine.editOfWrite(
      { path, before: stateAt(path), after, ignored: false },
      author,
      Date.now(),
    );
    if (after.kind === "absent") tree.delete(path);
    else tree.set(path, after);
    return edits.push({ ...edit, id: edits.length + 1, ...more });
  }

  function save(changed: Edit[]): void {
    for (const edit of changed) edits[edit.id - 1] = edit;
    revision++;
    wake();
  }

  const saveMarks = (marks: StatusChange[]) =>
    save(marks.flatMap(({ edit, after }) => byId([edit]).map((it) => ({ ...it, review: after }))));

  function editsIn(scope: Scope): Edit[] {
    return edits.filter(({ id, turn, call }) => {
      if (scope.kind === "change") return scope.id.split(",").includes(String(id));
      if (scope.kind === "edit") return id === scope.edit;
      if (scope.kind === "call") return String(call) === scope.key;
      if (scope.kind === "turn") return turn === scope.turn;
      return (turn ?? 0) >= (scope.kind === "since" ? scope.turn : 1);
    });
  }

  const host: PlanHost = {
    ...versions,
    state: stateAt,
    names: (folder) => [
      ...new Set(inside(folder).map((path) => path.slice(folder.length + 1).split("/")[0] ?? "")),
    ],
    isIntact: () => true,
    editsAfter: (path, edit) => edits.filter((it) => it.path === path && it.id > edit),
    siblings: (edit) =>
      edits.filter(({ call, id }) => id === edit || (call && call === edits[edit - 1]?.call)),
    isImported: () => false,
  };

  function carryOut(
    { outcome, writes, marks }: Plan,
    author: Author,
    remember: (edits: number[]) => void,
  ): Outcome {
    if (outcome.verdict !== "done" || outcome.dryRun) return outcome;
    remember(writes.map(({ path, after }) => write(path, after, author)));
    saveMarks(marks);
    return outcome;
  }

  const status = (): WorkspaceStatus => ({
    root: SESSION,
    revision,
    running: [],
    droppedThrough: 0,
    canRedo: undos.length > 0,
  });

  for (const [path, text] of Object.entries(files)) tree.set(path, stateOf(text));
  for (const [index, { prompt, seconds, steps }] of script.entries()) {
    const turn = index + 1;
    const at = Date.now() - (script.length - index) * 300_000;
    const endedAt = at + seconds * 1000;
    turns.push({
      turn,
      session: SESSION,
      agent: "claude-code",
      prompt,
      startedAt: at,
      endedAt,
      key: undefined,
      source: undefined,
      interrupted: false,
      gaps: [],
    });
    for (const { tool, files } of steps) {
      const call = tool ? calls.push({ key: String(calls.length + 1), tool, turn }) : undefined;
      for (const [path, rewrite] of Object.entries(files)) {
        const text = engine.textOf(engine.bytesOf(stateAt(path), versions) ?? new Uint8Array());
        write(path, stateOf(rewrite(text)), tool ? "agent" : "outside", { turn, call, at });
      }
    }
  }

  return {
    ...readerOf(versions, (id) => engine.sidesOf(editsIn({ kind: "change", id }), versions)),
    status: async () => status(),
    async wait(seen) {
      if (seen.revision === revision) await new Promise<void>((resolve) => (wake = resolve));
      return status();
    },
    log: async (request) =>
      selectTurns(turns, request).map((it) => ({
        ...it,
        ...engine.turnChanges(it.turn, editsIn({ kind: "turn", turn: it.turn }), versions, comparisons),
        steps: calls.filter(({ turn }) => turn === it.turn).length,
      })),
    calls: async (request) => calls.filter(({ turn }) => turn === request.turn),
    changes: async ({ scope }) => engine.changeSet(scope, undefined, editsIn(scope), versions, comparisons),
    history: async ({ path }) =>
      host
        .editsAfter(path, 0)
        .toReversed()
        .map(({ id, turn, call, ...edit }) => ({
          ...edit,
          ...engine.countsBetween(edit.before, edit.after, versions),
          edit: id,
          turn,
          prompt: turns[(turn ?? 0) - 1]?.prompt,
          tool: calls[(call ?? 0) - 1]?.tool,
        })),
    privatePaths: async () => [],
    async undo(request) {
      const plan = engine.planUndo(request, request, editsIn(request.scope), [], host);
      return carryOut(plan, "undo", (written) => undos.push({ marks: plan.marks, edits: written }));
    },
    async redo({ turn, path, ...options }) {
      const chosen =
        turn === undefined
          ? undos.slice(-1)
          : undos.filter(({ marks }) => marks.some((mark) => mark.turn === turn));
      const marks = chosen.flatMap((undo) => undo.marks);
      const { plan, lifted } = engine.planRedo(
        byId(chosen.flatMap((undo) => undo.edits)),
        marks,
        turn,
        path,
        options,
        host,
      );
      return carryOut(plan, "redo", () => {
        const gone = marks.filter((_, place) => lifted.includes(place));
        save(engine.liftMarks(byId(gone.map(({ edit }) => edit)), gone));
        for (const undo of chosen) undo.marks = undo.marks.filter((mark) => !gone.includes(mark));
        undos = undos.filter(({ marks }) => marks.length > 0);
      });
    },
    async keep(target) {
      const { marks, ...answer } = engine.keep(target, editsIn(target.scope), versions);
      saveMarks(marks);
      return answer;
    },
    async markReviewed({ change, reviewed }) {
      save(editsIn({ kind: "change", id: change }).map((edit) => ({ ...edit, reviewed })));
      return {};
    },
  };
}
