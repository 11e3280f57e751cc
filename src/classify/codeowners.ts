// CODEOWNERS, as GitHub and GitLab each read it.
import { createRequire } from "node:module";
import { posix } from "node:path";
import type ignore from "ignore";
import { append } from "../support/collections.ts";

interface Rule {
  readonly matches: (path: string) => boolean;
  /** Undefined for GitLab's `!path`, which no later rule of its section undoes. */
  readonly owners: readonly string[] | undefined;
}

/** `[Name]`, perhaps optional (`^`), with a number of approvals, and with default owners. */
const SECTION = /^\^?\[([^\]]+)\](?:\[\d+\])?(?:\s+(.*))?$/;

/** Gives a path's owners: those of the last matching rule of each section. A file with sections is GitLab's. */
export function parseCodeowners(text: readonly string[], isKnownGitLab: boolean): (path: string) => string[] {
  const lines = text.map((line) => line.replace(/(^|\s)#.*/, "").trim());
  const isGitLab = isKnownGitLab || lines.some((line) => SECTION.test(line));
  const sections = new Map<string, Rule[]>();
  let section = { name: "", owners: [] as string[] };
  for (const line of lines) {
    const [, name, defaults = ""] = SECTION.exec(line) ?? [];
    if (name !== undefined) {
      section = { name: name.toLowerCase(), owners: defaults.split(/\s+/).filter(isOwner) };
      continue;
    }
    const [pattern, ...owners] = line.split(/(?<!\\)\s+/);
    const rule = pattern && (isGitLab ? gitLabRule(pattern, owners, section.owners) : gitHubRule(pattern, owners));
    if (rule) append(sections, section.name, rule);
  }
  return (path) => {
    const owners = [...sections.values()].flatMap((rules) => {
      const matching = rules.filter(({ matches }) => matches(path));
      return matching.some((rule) => !rule.owners) ? [] : (matching.at(-1)?.owners ?? []);
    });
    return [...new Set(owners)];
  };
}

/** GitHub has neither negation nor character ranges, and skips a line that it cannot read. */
function gitHubRule(pattern: string, owners: readonly string[]): Rule | undefined {
  return /^!|[[\]]/.test(pattern) || !owners.every(isOwner) ? undefined : { matches: matcherOf(pattern), owners };
}

function gitLabRule(written: string, owners: readonly string[], defaults: readonly string[]): Rule {
  const pattern = written.replace(/^!/, "");
  // Here even a pattern with a folder in it matches at any depth, unless it starts with a slash.
  const matches = matcherOf(pattern.startsWith("/") ? pattern : `**/${pattern}`);
  if (pattern !== written) return { matches, owners: undefined };
  return { matches, owners: owners.length > 0 ? owners.filter(isOwner) : defaults };
}

function matcherOf(pattern: string): (path: string) => boolean {
  const createMatcher: typeof ignore = createRequire(import.meta.url)("ignore");
  const matcher = createMatcher({ ignorecase: false, allowRelativePaths: true }).add(pattern);
  // Unlike in .gitignore, `docs/*` and `/*` leave out what lies deeper.
  const isOneLevel = /(?<!\*\*)\/\*$/.test(pattern);
  return (path) => matcher.ignores(path) && !(isOneLevel && path.includes("/") && matcher.ignores(posix.dirname(path)));
}

function isOwner(word: string): boolean {
  return word.includes("@");
}
