import { createHash } from "node:crypto";

export interface Page {
  script: string;
  /** A second script, which the first one starts when it sees fit. */
  later?: string;
  /** Read by the script. It is never parsed as markup. */
  data?: unknown;
  /** The page may call the server it came from. Otherwise it can reach nothing. */
  online?: boolean;
}

const ICON = encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#1f5fd1"/>` +
    `<path d="m10 6-4 4 4 4m-4-4h8a4 4 0 0 1 0 8h-2" fill="none" stroke="#fff" stroke-width="2"/></svg>`,
);

/** One self-contained document, whose policy lets only its own scripts run. */
export function htmlPage({ data, online, ...sources }: Page): string {
  const [script, later] = [sources.script, sources.later].map((source) =>
    // The bundler escapes `</script`, but this too can keep a script element from closing.
    source?.replaceAll("<!--", "\\x3c!--"),
  );
  const hashes = [script, later].flatMap((text) =>
    text ? `'sha256-${createHash("sha256").update(text).digest("base64")}'` : [],
  );
  const policy = [
    "default-src 'none'",
    `script-src ${hashes.join(" ")} 'wasm-unsafe-eval'`,
    "img-src data:",
    `connect-src ${online ? "'self'" : "'none'"}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Turnback</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
</head>
<body>
<script type="application/json" id="data">${JSON.stringify(data ?? null).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
${later ? `<script type="text/plain" id="later">${later}</script>\n` : ""}</body>
</html>
`;
}
