import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type BuildOptions, build } from "esbuild";

function noticeOf(folder: string): string {
  const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  const text = file ? readFileSync(`${folder}/${file}`, "utf8") : `${license} licence`;
  // A page's script is hashed as the browser reads it, with no carriage returns.
  return `/*! ${name}\n${text.replaceAll("\r", "").replaceAll("*/", "* /").trim()}\n*/\n`;
}

/** Bundles packages in, and ends each output with their licences. Writes nothing. */
export async function bundleWithNotices(options: BuildOptions): Promise<{ path: string; text: string }[]> {
  const fixed = {
    bundle: true,
    write: false,
    metafile: true,
    legalComments: "none",
    logLevel: "warning",
  } as const;
  const { outputFiles, metafile } = await build({ ...options, ...fixed });
  return Object.entries(metafile.outputs).map(([path, { inputs }]) => {
    const folders = Object.keys(inputs).flatMap(
      (input) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
    );
    const code = outputFiles.find((file) => file.path === resolve(path))?.text;
    return { path, text: code + [...new Set(folders)].map(noticeOf).join("") };
  });
}
