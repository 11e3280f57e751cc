// Which of a repository's instruction files govern a path, by the conventions of the common review agents.
import { posix } from "node:path";
import { pathMatcher } from "../globs.ts";
import type { Documents } from "./documents.ts";

/** Each governs its own folder and all below it. */
const FOLDER_FILES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", "REVIEW.md", "CONTRIBUTING.md"];

const REPOSITORY_FILES = [
  ".github/copilot-instructions.md",
  ".github/CONTRIBUTING.md",
  ".claude/CLAUDE.md",
  ".cursorrules",
  "docs/CONTRIBUTING.md",
  "CONTRIBUTING.rst",
];

/** Each names the paths that it governs in its front matter. */
const PATTERN_FILE = /^\.github\/instructions\/.*\.instructions\.md$|^\.cursor\/rules\/.*\.mdc$/;

/** For a path, the files that govern it: the closest, which takes precedence, first. */
export function instructionLookup(documents: Documents): (path: string) => string[] {
  const byPattern = [...documents.tree.entries.keys()]
    .filter((file) => PATTERN_FILE.test(file))
    .map((file) => ({ file, matches: pathMatcher(patternsOf(documents.find(file)?.lines ?? [])) }));
  const filesIn = (folder: string): string[] => FOLDER_FILES.map((name) => posix.join(folder, name));
  return (path) => {
    const candidates = [
      ...foldersAbove(path).flatMap(filesIn),
      ...byPattern.filter(({ matches }) => matches(path)).map(({ file }) => file),
      ...filesIn(""),
      ...REPOSITORY_FILES,
    ];
    return [...new Set(candidates.flatMap((file) => documents.find(file)?.path ?? []))];
  };
}

/** Innermost first, without the root. */
function foldersAbove(path: string): string[] {
  const parts = path.split("/").slice(0, -1);
  return parts.map((_, index) => parts.slice(0, parts.length - index).join("/"));
}

function patternsOf(lines: readonly string[]): string[] {
  const frontMatter = /^---\s*\n(.*?)\n---/s.exec(lines.join("\n"))?.[1] ?? "";
  if (/^alwaysApply:\s*true\b/m.test(frontMatter)) return ["**"];
  // One text with commas, a list in brackets, or a list on the lines below.
  const value = /^(?:applyTo|globs):(.*(?:\n\s*- .*)*)/m.exec(frontMatter)?.[1] ?? "";
  const patterns = value.replace(/^\s*\[|\]\s*$|^\s*- |["']/gm, "").match(/(?:\{[^{}]*\}|[^,\n])+/g) ?? [];
  return patterns.map((pattern) => pattern.trim()).filter((pattern) => pattern !== "");
}
