// Accounts for every changed file and every routed guide.

import type { NamedSymbol } from "../../graph/steps.ts";
import { groupBy, unique } from "../../support/collections.ts";
import { DiffreachError } from "../../support/errors.ts";
import type { Ledger } from "./ledger.ts";
import type { GuideResult, ReviewedFile } from "./record.ts";
import type { FileCoverage, GateFinding, JudgedGuide } from "./result.ts";
import type { Subject } from "./subject.ts";

export function coverageOf(
  { files, mapped, criteria, staleness }: Subject,
  findings: readonly GateFinding[],
  reviewed: readonly ReviewedFile[],
  ledger: Ledger,
): FileCoverage[] {
  const hunksByPath = new Map(mapped.map(({ path, hunks }) => [path, hunks]));
  const stray = reviewed.findIndex(({ path }) => !hunksByPath.has(path));
  if (stray >= 0 && staleness.length === 0) {
    throw new DiffreachError(
      `the record's coverage[${stray}].path is ${JSON.stringify(reviewed[stray]?.path)}, which did not change`,
      "Name a changed file by its path from the root, and check that the review was of this change.",
    );
  }
  const governors = new Map(criteria.instructions.map(({ path, governedBy }) => [path, governedBy]));
  // A finding concerns the file in which it shows, and the one that is responsible.
  const concerned = groupBy(
    findings.flatMap(({ id, anchor, path }) => unique([path, anchor?.path ?? path]).map((file) => ({ id, file }))),
    ({ file }) => file,
  );
  return files.map(({ filename: path, status }) => {
    const hunks = hunksByPath.get(path) ?? [];
    const accounts = reviewed.filter((file) => file.path === path);
    const cited = ledger.cite(accounts.flatMap(({ evidence = [] }) => evidence));
    return {
      path,
      status,
      hunks: Object.fromEntries([...groupBy(hunks, ({ kind }) => kind)].map(([kind, { length }]) => [kind, length])),
      symbols: namesOf(hunks.flatMap(({ symbols, removedSymbols }) => [...symbols, ...removedSymbols])),
      deletedGuards: hunks.flatMap(({ deletedGuards }) => deletedGuards).length,
      untested: namesOf(hunks.flatMap(({ untested = [] }) => untested)),
      governedBy: governors.get(path) ?? [],
      reviewed: accounts.map(({ behaviour }) => behaviour).join(" ") || null,
      findings: (concerned.get(path) ?? []).map(({ id }) => id),
      evidence: [...cited, ...ledger.cite([], "diff")],
    };
  });
}

/** Of several results for one guide, the least complete counts. */
export function judgeGuides(routed: readonly string[], results: readonly GuideResult[]): JudgedGuide[] {
  return routed.map((path) => {
    const own = results.filter((result) => result.path === path);
    return own.find(({ status }) => status !== "complete") ?? own[0] ?? { path, status: "missing" };
  });
}

function namesOf(symbols: readonly NamedSymbol[]): readonly string[] {
  return unique(symbols.map(({ symbol }) => symbol));
}
