// The diffreach library. Every command is a thin layer over one of these functions.
/// <reference types="node" preserve="true" />

export { type BatchOptions, batch } from "./batch/batch.ts";
export { compareRuns, type Difference, type RunComparison } from "./batch/compare.ts";
export { type BatchLine, type Corpus, type CorpusEntry, corpusOfRange, type Outcome } from "./batch/entries.ts";
export type { BatchJob } from "./batch/jobs.ts";
export { type Score, Scorer, type Thresholds, unmetThresholds } from "./batch/score.ts";
export { mergeShards, type Shard } from "./batch/shards.ts";
export { type ClassifyOptions, classify, classifyWithExcerpts } from "./classify/classify.ts";
export type * from "./classify/result.ts";
export { type FailCondition, fails } from "./classify/triage.ts";
export { type BlockOn, EFFECTS, type Effect } from "./contract/effects.ts";
export type { Finding, Offset, RuleHelp, Severity, TraceStep } from "./contract/findings.ts";
export type { Answer, Limit, LimitKind } from "./contract/limits.ts";
export { type Check, type FlowStep, ORIGIN_KINDS, type Origin, type OriginKind } from "./contract/origins.ts";
export { readCorpus } from "./formats/batch/corpus.ts";
export { ResultsFile, readResults } from "./formats/batch/results.ts";
export { type Cause, causesOf } from "./formats/causes.ts";
export { type ClassificationFormat, formatClassification } from "./formats/classification.ts";
export { parseFindings, parsePlace, readFindings } from "./formats/readers/index.ts";
export { readPrior } from "./formats/review/prior.ts";
export { readFeedback, readPullRequest } from "./formats/review/pull-request.ts";
export { readRecord } from "./formats/review/record.ts";
export { gateReport } from "./formats/review/report.ts";
export type { Boundary, ChangeOptions } from "./git/types.ts";
export type { GraphEdge, NamedSymbol, Place, Step } from "./graph/steps.ts";
export type { InitFile } from "./init/files.ts";
export { type InitOptions, type InitResult, init } from "./init/init.ts";
export type { Preview, PreviewedChange } from "./init/preview.ts";
export { type InstalledSkill, installSkill, type SkillOptions, skillText } from "./init/skill.ts";
export type { EntryPointKind } from "./languages/facts.ts";
export type { LibraryModel } from "./languages/models.ts";
export type { Confidence, EdgeKind } from "./languages/resolver.ts";
export { type CallGraph, type CallGraphOptions, callGraph } from "./queries/graph.ts";
export { type Impact, type ImpactOptions, impact, type ReachedSymbol, type ReachingTest } from "./queries/impact.ts";
export { type IndexOptions, type IndexResult, indexCommits } from "./queries/index-commits.ts";
export { callees, callers, type Neighbours, type NeighboursOptions } from "./queries/neighbours.ts";
export { type Reachability, type ReachOptions, reach } from "./queries/reach.ts";
export type { AttackSurface, ChangedEntryPoint, ReachedSink } from "./queries/surface.ts";
export {
  type ExpandedTopology,
  type Topologies,
  type TopologyConnection,
  type TopologyInstance,
  type TopologyOptions,
  topology,
} from "./queries/topology.ts";
export { type Trace, type TracedOperand, type TraceOptions, trace } from "./queries/trace.ts";
export { type BundleOptions, createBundle, type WrittenBundle } from "./review/bundle/bundle.ts";
export { type BundleCheck, type CheckBundleOptions, checkBundle } from "./review/bundle/check.ts";
export type { Manifest } from "./review/bundle/manifest.ts";
export type { ChangeMap, MappedHunk } from "./review/change-map/change-map.ts";
export { approves, type GateOptions, gate } from "./review/gate/gate.ts";
export type { ReviewRecord } from "./review/gate/record.ts";
export type { GateFinding, GateResult } from "./review/gate/result.ts";
export type { Feedback, HostedPullRequest } from "./review/pull-request.ts";
export type { EarlierFinding, EarlierReview } from "./review/verify/earlier.ts";
export type { RecheckedFinding, Verification } from "./review/verify/recheck.ts";
export type * from "./scope/result.ts";
export { type ScopeOptions, scope } from "./scope/scope.ts";
export type { Settings } from "./settings/schema.ts";
export { type Where, Workspace, type WorkspaceOptions } from "./store/workspace.ts";
export { DiffreachError } from "./support/errors.ts";

// tree-sitter's types name these two, which a Node project lacks. Where they exist, this adds nothing to them.
declare global {
  interface EmscriptenModule {}
  namespace WebAssembly {
    interface Module {}
  }
}
