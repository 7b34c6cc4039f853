import type { Limits } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";

let known: Limits | undefined;

export function limits(): Limits {
  known ??= engine().limits();
  return known;
}
