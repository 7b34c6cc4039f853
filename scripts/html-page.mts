import { createHash } from "node:crypto";

const ICON = encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#1f5fd1"/>` +
    `<path d="m10 6-4 4 4 4m-4-4h8a4 4 0 0 1 0 8h-2" fill="none" stroke="#fff" stroke-width="2"/></svg>`,
);

/**
 * One self-contained document, whose policy lets only its own script run. If it is `online` it may call the
 * server it came from, and otherwise nothing. `turnback export` fills in the data, which the script reads.
 */
export function htmlPage(source: string, { online = false } = {}): string {
  // The bundler escapes `</script`, but this too can keep a script element from closing.
  const script = source.replaceAll("<!--", "\\x3c!--");
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}' 'wasm-unsafe-eval'`,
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
<script type="application/json" id="data">null</script>
<script>${script}</script>
</body>
</html>
`;
}
