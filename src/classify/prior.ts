// Recognises the findings of the last review among today's. Only one that is not recognised may be called resolved.
import type { Comparison } from "../change/comparison.ts";
import type { Finding } from "../contract/findings.ts";
import type { Graph } from "../graph/graph.ts";
import { groupBy } from "../support/collections.ts";
import { gistOf } from "./baseline.ts";
import { keyOf, symbolNameOf } from "./keys.ts";
import type { PathMapperOptions } from "./paths.ts";
import { placeFindings } from "./placement.ts";

export interface Identity {
  readonly finding: Finding;
  /** Absent when the text of its line is not known. */
  readonly key?: string;
  readonly symbol?: string;
}

export function identify(findings: readonly Finding[], graph: Graph, paths: PathMapperOptions): Identity[] {
  const { placed, unplaced } = placeFindings(graph, findings, paths);
  return [
    ...placed.map((one) => ({ finding: one.finding, key: keyOf(graph, one), symbol: symbolNameOf(graph, one) })),
    ...unplaced.map(({ why: _, candidates: __, ...finding }) => ({ finding })),
  ];
}

/** Without the tree that was reviewed, the head still serves to map paths, but its lines are other lines. */
export function identifyPrior(
  findings: readonly Finding[],
  reviewed: Graph | undefined,
  head: Graph,
  paths: PathMapperOptions,
): Identity[] {
  // What was out of scope last time was never reported.
  const reported = findings.filter((finding) => recordOf(finding).inScope !== false);
  return identify(reported, reviewed ?? head, paths).map((identity) => {
    const { key } = recordOf(identity.finding);
    // Some analysers have a `key` of their own.
    const isOurs = typeof key === "string" && /^[0-9a-f]{64}$/.test(key);
    return { ...(reviewed ? identity : { finding: identity.finding }), ...(isOurs && { key }) };
  });
}

/** `knownKeys` are those of today's findings that were reported before. `comparison` knows what was renamed. */
export function matchPrior(
  prior: readonly Identity[],
  current: readonly Identity[],
  comparison: Comparison,
): { knownKeys: Set<string | undefined>; resolved: Finding[] } {
  const knownKeys = new Set(prior.map(({ key }) => key));
  const keys = new Set(current.flatMap(({ key }) => key ?? []));
  const { entries } = comparison.change.head;
  const formerPath = (path: string): string => comparison.fileAt(path)?.base?.path ?? path;
  const wordingOf = ({ finding }: Identity): string => [formerPath(finding.path), ...gistOf(finding)].join("\n");
  const unmatched = groupBy(
    current.filter(({ key }) => key === undefined || !knownKeys.has(key)),
    wordingOf,
  );

  const resolved: Finding[] = [];
  for (const earlier of prior) {
    const { key, finding } = earlier;
    if (key !== undefined && keys.has(key)) continue;
    // A key holds the path, so it does not survive a rename. Then, as with no key, the wording must do.
    const twin =
      key === undefined || !entries.has(finding.path) ? unmatched.get(wordingOf(earlier))?.shift() : undefined;
    if (twin) knownKeys.add(twin.key);
    else resolved.push(finding);
  }
  return { knownKeys, resolved };
}

/** What an earlier result says of a finding. Read from a file, that is among its properties. */
function recordOf(finding: Finding): Readonly<Record<string, unknown>> {
  return { ...finding.properties, ...finding };
}
