import { type BuildOptions, build } from "esbuild";

/** These go inside: Node 20 cannot require the first, and hosts' bundlers break the CommonJS of the second. */
export const INLINED = {
  "@decimalturn/toml-patch": "./node_modules/@decimalturn/toml-patch/dist/toml-patch.js",
  "jsonc-parser": "./node_modules/jsonc-parser/lib/esm/main.js",
};

/** Heads an ES module whose source uses `require` and `__dirname`. */
export const COMMONJS_GLOBALS = `import { createRequire as requireFrom } from "node:module";
import { fileURLToPath as pathOfUrl } from "node:url";
const require = requireFrom(import.meta.url), __dirname = pathOfUrl(new URL(".", import.meta.url));`;

/** Bundles bindings/src/NAME.ts for Node. Packages stay outside, as the dependencies they are. */
export async function bundleForNode(name: string, formats: ("cjs" | "esm")[]): Promise<void> {
  const byFormat: Record<"cjs" | "esm", BuildOptions> = {
    cjs: { outfile: `bindings/dist/${name}.cjs`, supported: { "dynamic-import": false } },
    esm: {
      outfile: `bindings/dist/${name}.mjs`,
      banner: { js: COMMONJS_GLOBALS },
    },
  };
  for (const format of formats) {
    await build({
      entryPoints: [`bindings/src/${name}.ts`],
      bundle: true,
      packages: "external",
      alias: INLINED,
      platform: "node",
      target: "node20",
      logLevel: "warning",
      format,
      ...byFormat[format],
    });
  }
}
