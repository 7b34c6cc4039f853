import * as glue from "../../generated/parsers.js";
import { lazyModule } from "./modules.js";

export const parsers = lazyModule("parsers", glue);

/** Nothing if the input overflowed a parser's stack. The instance is then replaced, so later calls work. */
export function parsing<Result>(work: (module: typeof glue) => Result): Result | undefined {
  const module = parsers();
  try {
    return work(module);
  } catch (error) {
    if (!(error instanceof RangeError || error instanceof WebAssembly.RuntimeError)) throw error;
    module.__wbg_reset_state();
    return undefined;
  }
}
