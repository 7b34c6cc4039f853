import * as glue from "../../generated/parsers.js";
import { lazyModule } from "./modules.js";

const parsers = lazyModule("parsers", glue);

/** Nothing if the input overflowed a parser's stack. The instance is then replaced, so later calls work. */
export function parse(question: string, text: string): string | undefined {
  const module = parsers();
  try {
    return module.answer(question, text);
  } catch (error) {
    if (!(error instanceof RangeError || error instanceof WebAssembly.RuntimeError)) throw error;
    module.__wbg_reset_state();
    return undefined;
  }
}
