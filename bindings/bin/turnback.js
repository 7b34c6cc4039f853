#!/usr/bin/env node
require("node:module").enableCompileCache?.();
// An agent waits for each hook, so hooks have a small bundle of their own.
const isHook = process.argv[2] === "hook" && !process.argv.includes("--help");
require(isHook ? "../dist/hook.cjs" : "../dist/cli.cjs");
