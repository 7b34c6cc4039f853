import { runHook } from "./agents/hook-process.js";

void runHook(process.argv.slice(3));
