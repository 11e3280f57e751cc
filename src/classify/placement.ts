// Puts each finding on a file, line and symbol of a snapshot, or says why it has no place there.

import type { Finding, Offset } from "../contract/findings.ts";
import { aliasesOf, realPath } from "../git/links.ts";
import { fetchingPin } from "../git/submodules.ts";
import type { FileChange, Tree } from "../git/types.ts";
import { enclosingSymbols } from "../graph/enclosing.ts";
import type { Graph } from "../graph/graph.ts";
import type { Span } from "../languages/facts.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { encloses } from "../languages/spans.ts";
import { isWithin } from "../support/folders.ts";
import { decodeText } from "../support/user-text.ts";
import { createPathMapper, type MappedPath, type PathMapperOptions } from "./paths.ts";
import type { UnplacedFinding } from "./result.ts";

export interface PlacedFinding {
  /** With its paths made relative to the repository root. */
  readonly finding: Finding;
  /** Absent for a finding about a whole file. */
  readonly span?: Span;
  /** The text of its first line. */
  readonly source?: string;
  /** The innermost symbol around it. */
  readonly symbol?: CodeSymbol;
  /** The symbols of which reaching any reaches it. */
  readonly targets: readonly CodeSymbol[];
}

export interface Placement {
  readonly placed: readonly PlacedFinding[];
  readonly unplaced: readonly UnplacedFinding[];
}

export function placeFindings(
  graph: Graph,
  findings: readonly Finding[],
  options: PathMapperOptions,
  changed: readonly FileChange[] = [],
): Placement {
  const halfBumps = changed.flatMap(({ base, head }) =>
    base?.kind === "absent-submodule" && head?.kind === "submodule" ? base : [],
  );
  const entries = [...graph.snapshot.tree.entries.values()];
  const absent = entries.filter(({ kind }) => kind === "absent-submodule").map(({ path }) => path);
  const mapPath = mapperThroughLinks(graph.snapshot.tree, options);
  const whereIs = ({ path }: Finding): MappedPath => {
    const submodule = absent.find((folder) => isWithin(path, folder));
    if (submodule) return { why: `in the submodule ${submodule}, whose content is not here` };
    const where = mapPath(path);
    const half = "path" in where && halfBumps.find(({ path }) => isWithin(where.path, path));
    if (!half) return where;
    return { why: `its submodule moved from a commit that is not here: run \`${fetchingPin(half.path, half.oid)}\`` };
  };
  const mapped = findings
    .filter(({ isFailure }) => !isFailure)
    .map(({ unreadable, ...finding }) => ({ finding, where: unreadable ? { why: unreadable } : whereIs(finding) }));

  const paths = new Set(mapped.flatMap(({ where }) => ("path" in where ? where.path : [])));
  graph.snapshot.preload(paths);

  const deleted = new Set(changed.flatMap(({ base, head }) => (base && !head ? base.path : [])));
  const inTree = <Step extends { readonly path: string }>(step: Step): Step => {
    const where = deleted.has(step.path) ? step : mapPath(step.path);
    return "path" in where ? { ...step, path: where.path } : step;
  };
  const outcomes = mapped.map(({ finding: { offset, ...finding }, where }): PlacedFinding | UnplacedFinding => {
    if (!("path" in where)) return { ...finding, ...where };
    const trace = finding.trace?.map(inTree);
    const cause = finding.cause && inTree(finding.cause);
    const lines = offset && linesAt(graph.snapshot.tree, where.path, offset);
    if (offset && !lines) return { ...finding, why: `the file ends before ${offset.unit} ${offset.start}` };
    return place(graph, { ...finding, path: where.path, ...lines, ...(trace && { trace }), ...(cause && { cause }) });
  });
  return {
    placed: outcomes.filter((outcome) => "targets" in outcome),
    unplaced: outcomes.filter((outcome) => "why" in outcome),
  };
}

function linesAt(
  tree: Tree,
  path: string,
  { unit, start, length }: Offset,
): Pick<Finding, "line" | "endLine"> | undefined {
  const entry = tree.entries.get(path);
  const [content = Buffer.alloc(0)] = entry ? tree.read([entry]) : [];
  const text = decodeText(content);
  if (start > (unit === "byte" ? content : text).length) return undefined;
  const lineEnd = text.trimEnd().includes("\n") ? "\n" : "\r";
  const lineAt = (end: number): number =>
    (unit === "byte" ? decodeText(content.subarray(0, end)) : text.slice(0, end)).split(lineEnd).length;
  const [line, endLine] = [lineAt(start), lineAt(start + Math.max(length - 1, 0))];
  return endLine > line ? { line, endLine } : { line };
}

/** An analyser names a file as its build did, which may be through a link. */
function mapperThroughLinks(tree: Tree, options: PathMapperOptions): (reported: string) => MappedPath {
  const files = [...tree.entries.values()].flatMap(({ path, kind }) =>
    kind === "file" || kind === "link" ? path : [],
  );
  const aliases = aliasesOf(tree, files);
  const mapPath = createPathMapper([...files, ...aliases.keys()], options);
  const real = (path: string): string => {
    const file = realPath(tree.links(), path);
    // A finding on a link to a folder is about the link itself.
    return tree.entries.has(file) ? file : path;
  };
  return (reported) => {
    const mapped = mapPath(reported);
    if ("path" in mapped) return { path: real(mapped.path) };
    const candidates = [...new Set(mapped.candidates?.map(real))];
    const isOneFile = candidates.length === 1 && mapped.candidates?.length !== 1;
    const path = isOneFile ? candidates[0] : real(options.subfolder + reported);
    return path !== undefined && tree.entries.get(path)?.kind === "file" ? { path } : mapped;
  };
}

function place(graph: Graph, finding: Finding): PlacedFinding | UnplacedFinding {
  const { path, line, endLine = line } = finding;
  const symbols = graph.snapshot.file(path)?.symbols ?? [];
  if (!line || !endLine) return { finding, targets: symbols.slice(0, 1) };

  const lines = graph.snapshot.lines(path);
  // Analysers put findings on line 1 of an empty file, and a file that was not read has no known length.
  if (line > Math.max(lines.length, 1) && !graph.snapshot.whyUnread(path)) {
    return { ...finding, why: `the file has only ${lines.length} lines` };
  }
  const span = { startLine: line, endLine: Math.max(line, Math.min(endLine, lines.length)) };
  const enclosing = enclosingSymbols(symbols, span);
  const [first] = enclosing;
  // A class that fits on one line shares it with its methods.
  const method =
    first?.kind === "class" &&
    enclosing.find((inner) => inner.kind === "function" && inner.startLine === line && encloses(inner, first));
  const symbol = method || first;
  const around = [...enclosing, ...modelSymbolsAt(graph, path, span)];
  const targets = [...new Set(around.flatMap((target) => [target, ...graph.definitionsOf(target)]))];
  return { finding, span, source: lines[line - 1], symbol, targets };
}

/** Those that a framework attributes to these lines, such as the port of each instance for a port's definition. */
function modelSymbolsAt(graph: Graph, path: string, span: Span): CodeSymbol[] {
  const symbols = [...graph.frameworks.values()].flatMap((framework) => framework.symbolsIn(path));
  return enclosingSymbols(symbols, span);
}
