// Finds the repository that a corpus entry names.
import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { DiffreachError } from "../support/errors.ts";

export interface CloneOptions {
  /** The repository of entries that name none, or one that is in no folder of clones. It may itself be such a folder. */
  readonly repo?: string;
  /** A folder of clones. `$CORPUS_DIR` is one too. */
  readonly repos?: string;
  /** The folder of the corpus file, where relative paths start. */
  readonly corpusFolder?: string;
}

export function findClone(name: string | undefined, { repo, repos, corpusFolder }: CloneOptions): string {
  if (name === undefined) return repositoryAt(repo ?? ".") ?? resolve(repo ?? ".");
  if (isAbsolute(name)) return repositoryAt(name) ?? name;

  const folders = [repos, repo, process.env.CORPUS_DIR, corpusFolder, "."].flatMap((folder) => folder || []);
  const spellings = [name, name.replace("/", "+"), `${name}.git`];
  const candidates = folders.flatMap((folder) => spellings.map((spelling) => join(folder, spelling)));
  for (const candidate of repo ? [...candidates, repo] : candidates) {
    const found = repositoryAt(candidate);
    if (found) return found;
  }
  throw new DiffreachError(
    `found no clone named ${JSON.stringify(name)}`,
    "Pass the folder that holds it as --repos DIR, or the clone itself as --repo DIR.",
  );
}

/** A folder that is a repository, or that holds one as `repo`. One that is merely inside a repository is neither. */
function repositoryAt(folder: string): string | undefined {
  return [resolve(folder), resolve(folder, "repo")].find((root) => {
    const has = (name: string): boolean => existsSync(join(root, name));
    return has(".git") || (has("HEAD") && has("objects"));
  });
}
