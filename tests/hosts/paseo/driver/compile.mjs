/** Compiles a plugin folder by Paseo 0.8's rules, and refuses what Paseo refuses. */
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { join, relative, resolve, sep } from "node:path";
import { installed } from "../../../support/install.mjs";

/** The versions that Paseo 0.8 gives its plugins. */
export const hostModules = () =>
  installed(
    "paseo-0.8",
    "react@19.1.0",
    "react-dom@19.1.0",
    "react-native-web@0.21.3",
    "zod@4.6.7",
    "esbuild@0.25.12",
  );

export const hostEsbuild = () => createRequire(join(hostModules(), "index.js"))("esbuild");

export const ID = /^[a-z][a-z0-9-]*$/;
const sdk = (...paths) => paths.map((path) => `@getpaseo/plugin${path}`);
const SHARED = [...sdk(""), "zod"];
const HALVES = {
  server: {
    provides: (name) =>
      [...SHARED, ...sdk("/server", "/server/provider", "/server/acp")].includes(name) || isBuiltin(name),
    options: { platform: "node", target: "node20" },
  },
  client: {
    provides: (name) =>
      [
        ...SHARED,
        ...sdk("/client", "/client/ui", "/client/react-native"),
        "react",
        "react/jsx-runtime",
        "react-native",
        "@tanstack/react-query",
      ].includes(name),
    // Phones cannot evaluate a class.
    options: {
      platform: "neutral",
      target: "es2020",
      jsx: "automatic",
      supported: { "async-await": false, class: false },
    },
  },
};

function checkManifest(folder) {
  const { id, requirements, build, ...unknown } = JSON.parse(
    readFileSync(join(folder, "paseo-plugin.json"), "utf8"),
  );
  if (Object.keys(unknown).length) throw new Error(`Unknown manifest keys: ${Object.keys(unknown)}`);
  if (!ID.test(id ?? "")) throw new Error("The plugin's id is invalid.");
  if (!requirements?.paseo) throw new Error("The plugin is for a Paseo before 0.8.");
  if (build) throw new Error("This host runs no build step.");
}

async function compileHalf(folder, half) {
  const { provides, options } = HALVES[half];
  const checkImport = ({ path, kind, importer, resolveDir }) => {
    if (kind === "entry-point") return undefined;
    if (path.startsWith(".")) {
      const [top] = relative(folder, resolve(resolveDir, path)).split(sep);
      if (top === half || top === "shared") return undefined;
    } else if (
      relative(folder, importer).startsWith(`shared${sep}`) ? SHARED.includes(path) : provides(path)
    ) {
      return { path, external: true };
    }
    return { errors: [{ text: `"${path}" is not available in plugin ${half} code` }] };
  };
  const entry = readdirSync(folder).find((name) => new RegExp(`^index\\.${half}\\.tsx?$`).test(name));
  const { outputFiles, warnings } = await hostEsbuild().build({
    entryPoints: [join(folder, entry)],
    bundle: true,
    format: "cjs",
    write: false,
    logLevel: "silent",
    tsconfigRaw: {},
    plugins: [{ name: "boundaries", setup: (build) => build.onResolve({ filter: /./ }, checkImport) }],
    ...options,
  });
  if (warnings.length) throw new Error(warnings[0].text);
  return `(function (require) { const module = { exports: {} }, exports = module.exports;\n${outputFiles[0].text}\nreturn module.exports; })`;
}

/** Gives each half as the source of a function that takes `require`. */
export async function compile(folder) {
  checkManifest(folder);
  const [server, client] = await Promise.all(
    Object.keys(HALVES).map((half) => compileHalf(realpathSync(folder), half)),
  );
  return { server, client };
}
