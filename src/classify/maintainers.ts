// Whom to ask about a doubtful verdict. Only the base is believed, so that a change cannot choose its own reviewers.

import type { Repository } from "../git/index.ts";
import type { Author, Tree } from "../git/types.ts";
import { linesOf } from "../languages/text.ts";
import { listed } from "../support/abridge.ts";
import { lazy, remembered } from "../support/collections.ts";
import { plainText } from "../support/user-text.ts";
import { parseCodeowners } from "./codeowners.ts";

const CODEOWNERS_PATHS = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];
const README_PATHS = ["README.md", "readme.md", "Readme.md", ".github/README.md"];
const RECENT_AUTHORS = 2;
/** Git walks the history once for each path, for this many at a time. Only a finding that blocks is worth more walks. */
const MAX_HISTORIES = 8;

export interface Maintainers {
  /** For a path at the base: its code owners, else the README's maintainers, else its recent authors, else the fallback. */
  of(path: string, blocks?: boolean): Promise<readonly string[]>;
  /** Names the paths whose authors were not looked up. */
  notes(): string[];
}

export function maintainerLookup(repository: Repository, base: Tree, fallback: readonly string[] = []): Maintainers {
  const ownersOf = lazy(() => {
    const file = CODEOWNERS_PATHS.find((path) => base.entries.has(path)) ?? "";
    const isGitLab =
      file.startsWith(".gitlab/") || (!file.startsWith(".github/") && base.entries.has(".gitlab-ci.yml"));
    return parseCodeowners(firstText(base, CODEOWNERS_PATHS), isGitLab);
  });
  const maintainers = lazy(() => parseMaintainerTable(firstText(base, README_PATHS)));
  const authors = new Map<string, Promise<readonly Author[]>>();
  const authorsOf = (path: string): Promise<readonly Author[]> =>
    remembered(authors, path, async () => {
      if (authors.size >= MAX_HISTORIES) await [...authors.values()].at(-MAX_HISTORIES);
      await repository.readAuthorsAhead(base.id, path);
      return repository.recentAuthors(base.id, path, RECENT_AUTHORS);
    });
  const skipped = new Set<string>();
  const of: Maintainers["of"] = async (path, blocks = true) => {
    for (const source of [ownersOf(), maintainers]) {
      const people = source(path);
      if (people.length > 0) return people;
    }
    const isSkipped = !blocks && authors.size >= MAX_HISTORIES && !authors.has(path);
    if (isSkipped) skipped.add(path);
    const recent = isSkipped ? [] : await authorsOf(path);
    return recent.length > 0 ? recent.map(({ name, email }) => handleOf(email) ?? `${name} <${email}>`) : fallback;
  };
  const note = (): string =>
    `Authors to ask were not looked up for findings that do not block in ${listed([...skipped])}. CODEOWNERS has no such bound.`;
  return { of, notes: () => (skipped.size > 0 ? [note()] : []) };
}

/** The handles in the table rows that stand under a heading about maintainers, or that call someone a maintainer. */
function parseMaintainerTable(lines: readonly string[]): string[] {
  const byHeading: string[] = [];
  const byRole: string[] = [];
  let isUnderHeading = false;
  for (const line of lines) {
    if (line.startsWith("#")) isUnderHeading = /maintainer/i.test(line);
    if (!line.includes("|")) continue;
    const found = line.matchAll(/(?<![\w.])@([\w-]+(?:\/[\w-]+)?)|github\.com\/([\w-]+)\/?\)/g);
    const handles = [...found].map(([, mentioned, linked]) => `@${mentioned ?? linked}`);
    if (/maintainer/i.test(line)) byRole.push(...handles);
    if (isUnderHeading) byHeading.push(...handles);
  }
  return [...new Set(byRole.length > 0 ? byRole : byHeading)];
}

/** GitHub's private addresses hold the user's handle. */
function handleOf(email: string): string | undefined {
  const [, handle] = /^(?:\d+\+)?([\w-]+)@users\.noreply\.github\.com$/.exec(email) ?? [];
  return handle && `@${handle}`;
}

function firstText(tree: Tree, paths: readonly string[]): string[] {
  const entry = paths
    .flatMap((path) => tree.entries.get(tree.links().get(path) ?? path) ?? [])
    .find(({ kind }) => kind === "file");
  const [content] = entry ? tree.read([entry]) : [];
  return linesOf(plainText(content ?? ""));
}
