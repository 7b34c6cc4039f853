/** React 18 and 19 components for browser hosts. They are themed by `--tb-*` variables. */
export * from "./ui/views.js";
export * from "./view.js";
