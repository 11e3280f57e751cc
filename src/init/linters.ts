// The linter for a repository of TypeScript or JavaScript. Its own comes first, at the version that it locks.
import type { Analyser } from "./stacks.ts";

const ESLINT_CONFIGS = [
  ...["js", "mjs", "cjs", "ts", "mts", "cts"].map((extension) => `eslint.config.${extension}`),
  ...["", ".js", ".cjs", ".json", ".yaml", ".yml"].map((extension) => `.eslintrc${extension}`),
];

/** Without `--no`, npx would fetch whatever package has the name of the command. */
const NPX = "npx --no --";

const MANAGERS = [
  { lock: "pnpm-lock.yaml", install: "corepack pnpm install", run: "corepack pnpm exec" },
  { lock: "yarn.lock", install: "corepack yarn install", run: "corepack yarn run" },
  { lock: "bun.lock", install: "npx --yes bun install", run: NPX },
  { lock: "package-lock.json", install: "npm ci", run: NPX },
];

export function linterFor(has: (path: string) => boolean): Analyser {
  const { install, run } = MANAGERS.find(({ lock }) => has(lock)) ?? { install: "npm install", run: NPX };
  if (has("package.json") && ESLINT_CONFIGS.some(has)) {
    // It exits with 1 for findings, and with 2 if it could not run.
    const command = `${install} && { ${run} eslint . --format json --output-file eslint.json || [ $? -eq 1 ]; }`;
    return { command, report: "eslint.json" };
  }
  const isOwn = has("package.json") && (has("biome.json") || has("biome.jsonc"));
  // Its exit status does not tell findings from failure, but its output does.
  const lint = "lint --max-diagnostics=none > biome.txt 2>&1 || true";
  const command = isOwn ? `${install} && { ${run} biome ${lint}; }` : `npx --yes @biomejs/biome@2 ${lint}`;
  return { command, report: "biome.txt" };
}
