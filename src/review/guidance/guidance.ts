// The criteria of a review. They come from a trusted commit, so that a change cannot rewrite the rules for itself.

import { isUncommitted, shortId } from "../../git/ids.ts";
import type { Repository } from "../../git/index.ts";
import { pathOf } from "../../git/paths.ts";
import type { Boundary, Change, Tree } from "../../git/types.ts";
import type { Settings } from "../../settings/schema.ts";
import { groupBy } from "../../support/collections.ts";
import { DiffreachError } from "../../support/errors.ts";
import { ownFiles } from "../boundary.ts";
import { folderDigest, sha256 } from "../digest.ts";
import { Documents } from "./documents.ts";
import { type Clause, type Guide, readClause, readGuide } from "./guide.ts";
import { instructionLookup } from "./instructions.ts";
import { fires, ROUTING_PATHS, readRoutes } from "./routing.ts";

export interface GuidanceOptions {
  /** The commit that guidance is read from. Default: the base tip. */
  readonly guidance?: string;
  /** The routing file's path in that commit, or `false` to route nothing. Default: from the settings. */
  readonly routing?: string | false;
}

export interface Guidance {
  readonly tree: Tree;
  readonly routing: { readonly path: string; readonly sha256: string } | null;
  /** Those that the change fires, in the order of the table. */
  readonly guides: readonly RoutedGuide[];
  /** What the repository has ruled out of every review. */
  readonly exclusions: readonly Clause[];
  /** Changed paths that no guide is specific to. */
  readonly uncovered: readonly Area[];
  /** For each changed path. */
  readonly instructions: readonly Governance[];
  /** Changes exactly when something above that binds the reviewer does. */
  readonly digest: string;
}

export interface RoutedGuide extends Guide {
  readonly changedPaths: readonly string[];
}

export interface Area {
  /** A top-level folder, or `.` for the files of the root. */
  readonly area: string;
  readonly paths: readonly string[];
}

export interface Governance {
  readonly path: string;
  /** The closest first. */
  readonly governedBy: readonly string[];
}

export function readGuidance(
  repository: Repository,
  change: Change,
  { review = {} }: Settings,
  options: GuidanceOptions,
): Guidance {
  const documents = new Documents(trustedTree(repository, change, options.guidance));
  const routingPath = options.routing ?? review.routing ?? ROUTING_PATHS.find((path) => documents.find(path));
  const routes = routingPath ? readRoutes(documents, routingPath) : [];
  const files = ownFiles(change).map((file) => ({
    path: pathOf(file),
    routes: routes.filter((route) => [file.base, file.head].some((side) => side && fires(route, side.path))),
  }));

  // A broken guide is reported now, and not only on the day that a change needs it.
  const guides = [...new Set(routes.map(({ guide }) => guide))]
    .map((path): RoutedGuide => {
      const firing = files.filter((file) => file.routes.some(({ guide }) => guide === path));
      return { ...readGuide(documents, path), changedPaths: firing.map((file) => file.path) };
    })
    .filter(({ changedPaths }) => changedPaths.length > 0);
  const exclusions = (review.exclusions ?? []).map((reference) => {
    const [path = "", anchor = ""] = reference.split("#");
    return readClause(documents, path, anchor, "named in review.exclusions");
  });
  const governorsOf = instructionLookup(documents);
  const instructions = files.map(({ path }) => ({ path, governedBy: governorsOf(path) }));

  const general = files.filter((file) => file.routes.every(({ prefix }) => prefix === "*")).map(({ path }) => path);
  const areas = groupBy(general, (path) => /^[^/]+\//.exec(path)?.[0] ?? ".");
  const routing = routingPath ? documents.find(routingPath) : undefined;
  const binding = [...guides.map(({ path }) => path), ...instructions.flatMap(({ governedBy }) => governedBy)];
  const clauses = [...guides.flatMap(({ policies }) => policies), ...exclusions];
  return {
    tree: documents.tree,
    routing: routing ? { path: routing.path, sha256: routing.sha256 } : null,
    guides,
    exclusions,
    uncovered: [...areas].map(([area, paths]) => ({ area, paths })),
    instructions,
    digest: folderDigest(
      new Map([
        ...binding.map((path) => [path, documents.find(path)?.sha256 ?? ""] as const),
        ...clauses.map(({ path, anchor, text }) => [`${path}#${anchor}`, sha256(text)] as const),
      ]),
    ),
  };
}

function trustedTree(repository: Repository, { base, boundary }: Change, revision: string | undefined): Tree {
  if (revision === undefined) return boundary.base === base.id ? base : repository.tree(boundary.base);
  const commit = repository.resolveCommit(revision);
  if (holdsPartOfChange(repository, commit, boundary)) {
    throw new DiffreachError(
      `the guidance commit ${shortId(commit)} holds commits of the change under review`,
      "Pass --guidance a commit that the change's author could not edit, or leave it out to use the base.",
    );
  }
  return repository.tree(commit);
}

function holdsPartOfChange(repository: Repository, commit: string, { mergeBase, head }: Boundary): boolean {
  const tip = isUncommitted(head) ? "HEAD" : head;
  const lacking = new Set(repository.commits(`${commit}..${tip}`).map(({ id }) => id));
  return repository.commits(`${mergeBase}..${tip}`).some(({ id }) => !lacking.has(id));
}
