// The entry point of a pool thread.
import { setImmediate } from "node:timers/promises";
import { loadGrammars } from "../languages/grammars.ts";
import type { Language, ResolverSettings } from "../languages/language.ts";
import { LANGUAGES } from "../languages/registry.ts";
import type { BlobContent } from "./blobs.ts";
import { claim } from "./claims.ts";
import { extractBlob, outlineJsonOf } from "./extraction.ts";
import { Files } from "./files.ts";
import { type FileTask, type Round, resolveFile, type Tools } from "./graphs/resolve-file.ts";
import type { NewShard } from "./graphs/tables.ts";
import { IndexFile, type NewBlob } from "./index-file.ts";
import { IndexedSources } from "./sources.ts";

export type Job = ParseJob | ResolveJob;

/** The main thread may do the job itself, if it comes to it first. */
export interface Offer {
  readonly job: Job;
  readonly ticket: Int32Array;
}

interface ParseJob {
  readonly kind: "parse" | "outline";
  readonly blobs: readonly BlobContent[];
}

interface ResolveJob {
  readonly kind: "resolve";
  /** The path of the index. */
  readonly index: string;
  readonly language: string;
  readonly settings: ResolverSettings | undefined;
  readonly graph: number;
  /** Of the graph's listing. The file at that path may have been replaced since the main thread opened it. */
  readonly digest: string;
  readonly round: Round;
  readonly shards: Int32Array | undefined;
  readonly tasks: readonly FileTask[];
}

/** What the last job left, for the next one on the same index and graph. */
let opened: { readonly index: IndexFile; readonly files: Files } | undefined;
const byLanguage = new Map<string, { readonly graph: number; readonly tools: Tools; hasSummaries: boolean }>();

type Made = (NewBlob | string)[] | NewShard[];

let latest: Promise<unknown> = Promise.resolve();

/** Each waits for a turn of the event loop. Otherwise no answer would leave before all waiting jobs were done. */
export default function work({ job, ticket }: Offer): Promise<Made> {
  const made = latest.then(async (): Promise<Made> => {
    await setImmediate();
    if (!claim(ticket)) return [];
    return job.kind === "resolve" ? resolve(job) : parse(job);
  });
  latest = made.catch(() => undefined);
  return made;
}

async function parse({ kind, blobs }: ParseJob): Promise<(NewBlob | string)[]> {
  const extract = kind === "parse" ? extractBlob : outlineJsonOf;
  const grammars = await loadGrammars();
  return blobs.map(({ content, language, dialect, prelude }) =>
    extract(content, named(language), dialect, grammars, prelude),
  );
}

function resolve({ index: path, language, settings, graph, digest, round, shards, tasks }: ResolveJob): NewShard[] {
  if (opened?.index.connection.path !== path) {
    opened?.index.close();
    const index = new IndexFile(path);
    opened = { index, files: new Files(index) };
    byLanguage.clear();
  }
  const { index, files } = opened;
  let current = byLanguage.get(language);
  if (current?.graph !== graph) {
    const sources = new IndexedSources(index, files, index.graphs.listing(graph), settings);
    const resolver = named(language).createResolver(sources, sources.lookups, settings);
    current = { graph, tools: { tables: index.graphs, sources, resolver }, hasSummaries: false };
    byLanguage.set(language, current);
  }
  const { tools } = current;
  if (tools.sources.digest() !== digest) throw new Error("the index is not the one that the job was planned on");
  if (shards && !current.hasSummaries) tools.sources.showSummariesOf(shards);
  current.hasSummaries ||= shards !== undefined;
  try {
    return tasks.flatMap((task) => resolveFile(tools, round, task) ?? []);
  } catch (error) {
    // A resolver that was stopped in mid-answer may hold half of it.
    byLanguage.delete(language);
    throw error;
  }
}

function named(name: string): Language {
  const language = LANGUAGES.find((each) => each.name === name);
  if (!language) throw new Error(`no language is named ${name}`);
  return language;
}
