import { History, startTurn, toBytes } from "../offline/module.js";
import { SAMPLE_FILES, SAMPLE_TURNS } from "./sample.js";

const MINUTES_APART = 5;

/** Plays the sample session, as if it had just ended. */
export function sampleHistory(): History {
  const history = new History();
  const texts = new Map<string, string | undefined>();
  function write(path: string, text: string | undefined, byHand: boolean): void {
    texts.set(path, text);
    history.write(path, text === undefined ? undefined : toBytes(text), byHand);
  }

  for (const [path, text] of Object.entries(SAMPLE_FILES)) write(path, text, true);
  for (const [index, { prompt, seconds, steps }] of SAMPLE_TURNS.entries()) {
    const startedAt = Date.now() - (SAMPLE_TURNS.length - index) * MINUTES_APART * 60_000;
    startTurn(history, index + 1, { prompt, startedAt, endedAt: startedAt + seconds * 1000 });
    for (const { tool, files } of steps) {
      if (tool) history.startCall(tool);
      for (const [path, rewrite] of Object.entries(files)) write(path, rewrite(texts.get(path) ?? ""), !tool);
    }
  }
  return history;
}
