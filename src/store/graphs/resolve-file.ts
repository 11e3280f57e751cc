// Makes the shard of one file, resolving only what is asked. It runs in workers and on the main thread alike.
import type { Reads } from "../../languages/lookups.ts";
import type { CodeSymbol, Edge, Resolution, Resolver, SlotEdge } from "../../languages/resolver.ts";
import { append, compareText, groupBy } from "../../support/collections.ts";
import { checkMemory } from "../../support/memory.ts";
import { lostRows, parseStored } from "../index-failure.ts";
import type { IndexedSources } from "../sources.ts";
import { encodeRecords, Records } from "./records.ts";
import {
  baseTarget,
  type Groups,
  groupSize,
  type StoredEdge,
  type Summaries,
  type SymbolRecord,
  slotTarget,
  unparsedTarget,
} from "./shard.ts";
import type { GraphTables, NewShard } from "./tables.ts";

/** `summarise` gives summaries, and the edges that need none. `resolve` gives the other edges. */
export type Round = "summarise" | "resolve";

export interface FileTask {
  /** Of the file in the graph's listing. */
  readonly position: number;
  /** The shard of the same blob at the same path, from which the rest is copied. */
  readonly previous: number | undefined;
  /** What to redo, besides the symbols that are waiting. */
  readonly groups: Groups;
}

export interface Tools {
  readonly tables: GraphTables;
  readonly sources: IndexedSources;
  readonly resolver: Resolver;
}

/** Undefined if the previous shard still serves. */
export function resolveFile(tools: Tools, round: Round, task: FileTask): NewShard | undefined {
  checkMemory();
  const { tables, sources, resolver } = tools;
  const { position, previous, groups } = task;
  const { symbols, unparsed } = sources.file(sources.paths[position] as string) ?? lostRows();
  const before = previous === undefined ? undefined : storedShard(tables, previous);
  const old = before && new Records(before.edges);
  const size = groupSize(symbols.length);
  const groupOf = ({ index }: CodeSymbol): Groups => 1 << Math.floor(index / size);
  const summaries = summariesBySymbol(before?.summaries);
  const reads = new Map<Groups, (Reads | undefined)[]>();

  function redo(symbol: CodeSymbol, kept: SymbolRecord | undefined): SymbolRecord {
    if (round === "resolve") return withSummaries(tools, symbol, kept ?? lostRows());
    const made = resolver.summarise?.(symbol) ?? { summaries: [], resolution: resolver.resolve(symbol) };
    const id = sources.idOf(symbol);
    summaries.set(
      id,
      made.summaries.map(({ key, value }) => ({ key, row: value === undefined ? [id] : [id, value] })),
    );
    const name = resolver.nameOf(symbol);
    const related = relatedTo(resolver, symbol).map((each) => sources.idOf(each));
    const head = { name: name === symbol.qualifiedName ? undefined : name, related, basis: undefined };
    return recordOf(sources, head, made.resolution);
  }

  const records = symbols.map((symbol) => {
    const kept = old?.record(symbol.index);
    if (kept?.edges && (groups & groupOf(symbol)) === 0) return kept;
    const tracked = sources.lookups.track(() => redo(symbol, kept));
    append(reads, groupOf(symbol), tracked.reads);
    return tracked.value;
  });

  // The second round adds to the look-ups of the first.
  const lookups = lookupsOf(before?.lookups, round === "summarise" ? ~groups : -1);
  const known = lookupsOf(before?.lookups, -1);
  let readsMore = false;
  for (const [group, works] of reads) {
    for (const key of sources.lookups.keysBehind(works)) {
      lookups.set(key, (lookups.get(key) ?? 0) | group);
      readsMore ||= ((known.get(key) ?? 0) & group) === 0;
    }
  }
  const ordered = symbols.flatMap((symbol) => summaries.get(sources.idOf(symbol)) ?? []);
  const bases = symbols.flatMap(({ kind, index }) => (kind === "class" ? (records[index]?.related ?? []) : []));
  const after: NewShard = {
    position,
    ...encodeRecords(records, [
      ...unparsed.flatMap(({ names }) => names).map(unparsedTarget),
      ...bases.map(baseTarget),
    ]),
    summaries: encodeSummaries(ordered),
    lookups: encodeLookups(lookups),
  };
  const isSame = after.summaries === before?.summaries && Buffer.compare(after.edges, before.edges) === 0;
  return isSame && !readsMore ? undefined : after;
}

/** One new use of a template is read by every template that it leads to, and changes the instances of few. */
function withSummaries({ sources, resolver }: Tools, symbol: CodeSymbol, kept: SymbolRecord): SymbolRecord {
  const { edges, basis } = kept;
  if (edges && (basis === undefined || (basis !== "" && basis === resolver.basisOf?.(symbol)))) return kept;
  const resolution = resolver.resolve(symbol);
  return recordOf(sources, { ...kept, basis: resolution.basis ?? "" }, resolution);
}

function storedEdge(sources: IndexedSources, edge: Edge | SlotEdge): StoredEdge {
  const { kind, confidence, line, startLine, endLine, context } = edge;
  const target = "slot" in edge ? slotTarget(edge.slot) : sources.idOf(edge.callee);
  return { target, kind, confidence, context, line, startLine, endLine };
}

function relatedTo(resolver: Resolver, symbol: CodeSymbol): readonly CodeSymbol[] {
  if (symbol.declarationOnly) return resolver.definitionsOf(symbol);
  return symbol.kind === "class" ? (resolver.basesOf?.(symbol) ?? []) : [];
}

function recordOf(
  sources: IndexedSources,
  { name, related, basis }: Pick<SymbolRecord, "name" | "related" | "basis">,
  resolution: Resolution | undefined,
): SymbolRecord {
  const edges = resolution?.edges.map((edge) => storedEdge(sources, edge));
  return { name, related, basis, isContextual: resolution?.isContextual ?? false, edges, cuts: resolution?.cuts ?? [] };
}

function storedShard(tables: GraphTables, id: number): Pick<NewShard, "edges" | "summaries" | "lookups"> {
  return { edges: tables.records(id), summaries: tables.summariesOf(id), lookups: tables.lookups(id) };
}

interface KeyedSummary {
  readonly key: string;
  readonly row: Summaries[string][number];
}

function summariesBySymbol(json = "{}"): Map<string, KeyedSummary[]> {
  const all = Object.entries(parseStored<Summaries>(json)).flatMap(([key, rows]) => rows.map((row) => ({ key, row })));
  return groupBy(all, ({ row }) => row[0]);
}

function encodeSummaries(summaries: readonly KeyedSummary[]): string {
  const byKey = [...groupBy(summaries, ({ key }) => key)].sort((a, b) => compareText(a[0], b[0]));
  return JSON.stringify(Object.fromEntries(byKey.map(([key, group]) => [key, group.map(({ row }) => row)])));
}

function lookupsOf(pairs: Int32Array | undefined, among: Groups): Map<number, Groups> {
  const lookups = new Map<number, Groups>();
  for (let at = 0; pairs && at < pairs.length; at += 2) {
    const groups = (pairs[at + 1] as number) & among;
    if (groups !== 0) lookups.set(pairs[at] as number, groups);
  }
  return lookups;
}

function encodeLookups(lookups: ReadonlyMap<number, Groups>): Int32Array {
  const pairs = new Int32Array(2 * lookups.size);
  let at = 0;
  lookups.forEach((groups, key) => {
    pairs[at++] = key;
    pairs[at++] = groups;
  });
  return pairs;
}
