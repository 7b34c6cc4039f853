import * as glue from "../../generated/engine.js";
import { lazyModule } from "./modules.js";

export const engine = lazyModule("engine", glue);
