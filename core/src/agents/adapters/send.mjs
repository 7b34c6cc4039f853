// Written by `turnback install`, which replaces this file.
import { spawn } from "node:child_process";

const launch = LAUNCH;
let queue = Promise.resolve();

function runHook(payload) {
  return new Promise((resolve, reject) => {
    const env = { ...process.env, ...launch.env };
    const stdio = ["pipe", "pipe", "ignore"];
    const child = spawn(launch.program, launch.args, { env, stdio, timeout: 60_000, windowsHide: true });
    const chunks = [];
    child.on("error", reject).on("close", () => resolve(Buffer.concat(chunks).toString()));
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.stdin.on("error", reject).end(JSON.stringify(payload));
  });
}

/** Events are recorded in order. Nothing that goes wrong reaches the agent, even if Turnback is gone. */
export function send(hook_event_name, fields) {
  queue = queue.then(() => runHook({ hook_event_name, ...fields }).then(JSON.parse)).catch(() => ({}));
  return queue;
}
