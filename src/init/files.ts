// Puts the new files in the working tree. What is there already stays, unless the user says otherwise.
import { lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { causeOf, DiffreachError } from "../support/errors.ts";

export interface InitFile {
  readonly path: string;
  readonly content: string;
  /** `kept`: another file stands there, and was left alone. `proposed`: this is a dry run. */
  readonly status: "written" | "replaced" | "unchanged" | "kept" | "proposed";
}

export interface WriteOptions {
  /** Write nothing. */
  readonly dryRun?: boolean;
  /** Replace files that exist. */
  readonly force?: boolean;
}

export function writeFile(
  root: string,
  path: string,
  content: string,
  { dryRun, force }: WriteOptions,
  remedy = "Move what is in the way.",
): InitFile {
  const file = join(root, path);
  try {
    const link = linkOnTheWay(root, path);
    if (link) throw new Error(`${link} is a link, which may lead out of the repository`);
    const present = lstatSync(file, { throwIfNoEntry: false }) && readFileSync(file, "utf8");
    if (present === content) return { path, content, status: "unchanged" };
    if (present !== undefined && !force) return { path, content, status: "kept" };
    if (dryRun) return { path, content, status: "proposed" };
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return { path, content, status: present === undefined ? "written" : "replaced" };
  } catch (error) {
    throw new DiffreachError(`cannot write ${path}: ${causeOf(error)}`, remedy);
  }
}

function linkOnTheWay(root: string, path: string): string | undefined {
  const steps = path.split("/").map((_, index, parts) => parts.slice(0, index + 1).join("/"));
  return steps.find((step) => lstatSync(join(root, step), { throwIfNoEntry: false })?.isSymbolicLink());
}
