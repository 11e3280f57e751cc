// The jobs that a batch can run on each change.
import type { AnalysisOptions } from "../change/open.ts";
import type { Finding } from "../contract/findings.ts";
import type { Success } from "./entries.ts";

interface Job {
  run(options: AnalysisOptions & { readonly findings: readonly Finding[] }): Promise<Success["result"]>;
  /** A field that only its results have. */
  readonly mark: string;
}

/** Only workers run them, so only workers load them. */
export const JOBS = {
  classify: { run: async (options) => (await import("../classify/classify.ts")).classify(options), mark: "findings" },
  impact: { run: async (options) => (await import("../queries/impact.ts")).impact(options), mark: "reached" },
  scope: { run: async (options) => (await import("../scope/scope.ts")).scope(options), mark: "scopeSelection" },
} satisfies Record<string, Job>;

export type BatchJob = keyof typeof JOBS;

export function isResultOf(job: BatchJob, result: Success["result"]): boolean {
  return JOBS[job].mark in result;
}
