import { type BuildOptions, build } from "esbuild";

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
      platform: "node",
      target: "node20",
      logLevel: "warning",
      format,
      ...byFormat[format],
    });
  }
}
