/** Turnback's licence, followed by those of the libraries that its bundles, wasm modules and program hold. */
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { WASM_TARGET } from "../toolchain.mjs";

interface Library {
  name: string;
  license: string;
  folder?: string;
}

/** Development dependencies that are bundled in. The plugins bundle the runtime ones too. */
const BUNDLED = ["@tanstack/react-virtual", "birpc", "lucide-react", "react", "react-dom", "sugar-high"];

/** A crate holds its source, but not its licence. */
const BROTLI: Library = { name: "brotli", license: "the MIT licence. Copyright (c) the Brotli Authors" };

function packages(): Library[] {
  const names = new Set([...BUNDLED, ...Object.keys(manifest.dependencies)]);
  const libraries: Library[] = [];
  for (const name of names) {
    const folder = join("node_modules", name);
    const { license, dependencies = {} } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    for (const dependency of Object.keys(dependencies)) names.add(dependency);
    libraries.push({ name, license, folder });
  }
  return libraries;
}

function crates(): Library[] {
  const platforms = [WASM_TARGET, "host-tuple"].map((target) => `--filter-platform=${target}`);
  const args = ["metadata", "--locked", "--format-version=1", ...platforms];
  const metadata: { packages: (Library & { source: string | null; manifest_path: string })[] } = JSON.parse(
    execFileSync("cargo", args, { encoding: "utf8", maxBuffer: 1 << 28 }),
  );
  return metadata.packages
    .filter(({ source }) => source)
    .map(({ name, license, manifest_path }) => ({ name, license, folder: dirname(manifest_path) }));
}

const usersByText = new Map<string, Set<string>>();
for (const { name, license, folder } of [...packages(), ...crates(), BROTLI]) {
  const files = (folder ? readdirSync(folder, { withFileTypes: true }) : []).filter(
    (file) => file.isFile() && /^(licen[cs]e|copying)/i.test(file.name),
  );
  const texts = files.map((file) => readFileSync(join(file.parentPath, file.name), "utf8").trim());
  for (const text of texts.length ? texts : [`Licensed under ${license}.`]) {
    usersByText.set(text, (usersByText.get(text) ?? new Set()).add(name));
  }
}
const notices = [...usersByText].map(
  ([text, users]) => `${"-".repeat(79)}\n${[...users].join(", ")}\n\n${text}\n`,
);
const preface = "Turnback is built with the following libraries, under their own licences.\n";
writeFileSync("bindings/dist/LICENSE", [readFileSync("LICENSE", "utf8"), preface, ...notices].join("\n"));
