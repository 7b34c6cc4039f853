export { checkAgent, type Wiring } from "./check.js";
export { type Installed, type InstallOptions, installAgent, uninstallAgent } from "./install.js";
export type { Launch } from "./launch.js";
