// One self-contained page. Its policy allows its own script and style and nothing else, so it can load nothing.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Classification } from "../../../classify/result.ts";
import { packageFile } from "../../../support/package-files.ts";
import { toJsonLines } from "../../json.ts";
import { countsOf } from "../../wording.ts";
import type { WriterContext } from "../writer.ts";
import { pageData } from "./data.ts";
import { STYLE } from "./style.ts";

export function html(result: Classification, { excerpts }: WriterContext): string {
  const script = readFileSync(packageFile("dist/formats/writers/html/page.js"), "utf8").replaceAll("\r\n", "\n");
  const policy = [
    "default-src 'none'",
    `script-src ${digestOf(script)}`,
    `style-src ${digestOf(STYLE)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  // All text from findings and repositories is in this data, and the script shows it only as text nodes.
  const data = toJsonLines([pageData(result, excerpts)]).replaceAll("<", "\\u003c");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>diffreach: ${countsOf(result)}</title>
<style>${STYLE}</style>
</head>
<body>
<noscript>${countsOf(result)}. The report needs JavaScript; --format markdown does not.</noscript>
<script id="data" type="application/json">${data}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}

function digestOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
