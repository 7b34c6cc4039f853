import { parse, patch } from "@decimalturn/toml-patch";
import type { Format } from "./settings-file.js";

export const toml: Format = { parse: (text) => parse(text), patch: (text, value) => patch(text, value) };
