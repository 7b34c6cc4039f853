export { describeCall } from "./agents/describe-call.js";
export { setWasmSource } from "./engine/modules.js";
