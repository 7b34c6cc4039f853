export { setWasmSource } from "./engine/modules.js";
