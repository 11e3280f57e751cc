// What kind of repository this is, from its files and its remote's address.
import type { Repository } from "../git/index.ts";
import type { Tree, TreeEntry } from "../git/types.ts";
import { isTestFile } from "../graph/test-code.ts";
import type { Language } from "../languages/language.ts";
import { LANGUAGES } from "../languages/registry.ts";
import { isWithin } from "../support/folders.ts";
import { type Analyser, STACKS, type Stack } from "./stacks.ts";

export const HOSTS = ["github", "gitlab"] as const;
export type Host = (typeof HOSTS)[number];

export interface Survey {
  readonly stacks: readonly Stack[];
  readonly analysers: readonly Analyser[];
  /** Undefined if nothing tells. */
  readonly host: Host | undefined;
  readonly submodules: readonly string[];
  readonly hasGitlabPipeline: boolean;
}

export const GITLAB_PIPELINE = ".gitlab-ci.yml";

export function survey(repository: Repository, { entries }: Tree): Survey {
  const all = [...entries.values()];
  const submodules = all.filter(({ kind }) => kind.endsWith("submodule")).map(({ path }) => path);
  const own = all.filter(({ path }) => !submodules.some((submodule) => isWithin(path, submodule)));
  const languages = new Set(own.map(productLanguageOf));
  const hasGitlabPipeline = entries.has(GITLAB_PIPELINE);

  // A mirror has the other host's files too, so the address of the remote decides.
  const server = /^(?:\w+:\/\/)?(?:[^@/]*@)?([^:/]*)/.exec(repository.originUrl() ?? "")?.[1] ?? "";
  const hasFolder = (host: Host): boolean => own.some(({ path }) => isWithin(path, `.${host}`));
  const host = HOSTS.find((name) => server.includes(name)) ?? (hasGitlabPipeline ? "gitlab" : HOSTS.find(hasFolder));
  const stacks = STACKS.filter(({ language }) => languages.has(language));
  const analysers = stacks.map(({ analyser }) =>
    typeof analyser === "function" ? analyser((path) => entries.has(path)) : analyser,
  );
  return { stacks, analysers, host, submodules, hasGitlabPipeline };
}

/** Undefined for a test, and for what is not source code. */
export function productLanguageOf({ kind, path }: TreeEntry): string | undefined {
  const language = kind === "file" ? LANGUAGES.find((one) => isCodeIn(one, path)) : undefined;
  return language && !isTestFile(path) ? language.name : undefined;
}

/** A manifest or a template alone makes no project of that language. */
function isCodeIn(language: Language, path: string): boolean {
  const dialect = language.dialectOf(path);
  return dialect !== undefined && language.hasOutline?.(dialect) !== false;
}
