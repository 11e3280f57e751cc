// Where the operands of one line can come from.

import { type Answer, answer, type Limit } from "../contract/limits.ts";
import { compareOrigins, type Origin } from "../contract/origins.ts";
import { limitsOn } from "../graph/limits.ts";
import { Product } from "../graph/product.ts";
import type { Place } from "../graph/steps.ts";
import { spanOf } from "../languages/spans.ts";
import { runJob } from "../store/workspace.ts";
import { groupBy } from "../support/collections.ts";
import { DiffreachError } from "../support/errors.ts";
import { Flows } from "../values/flows.ts";
import { described, operandsOf } from "../values/origin.ts";
import { traceBack } from "../values/trace.ts";
import type { RevisionOptions } from "./graph.ts";
import { placeIn } from "./lookup.ts";
import { openRevision } from "./revision.ts";

export interface TraceOptions extends RevisionOptions {
  /** `PATH:LINE` */
  readonly place: string;
  /** The most files to look into for one operand. Default: 400. */
  readonly maxFiles?: number;
}

export interface Trace extends Answer, Place {
  readonly commit: string;
  /** The text of the line. */
  readonly source: string;
  /** That of the gravest operand. */
  readonly origin: Origin;
  /** The gravest first. */
  readonly operands: readonly TracedOperand[];
}

export interface TracedOperand {
  readonly name: string;
  readonly origin: Origin;
}

/** One question can afford more than each of a thousand findings. */
const MAX_FILES = 400;

export function trace(options: TraceOptions): Promise<Trace> {
  return runJob(options, async (store, { repository }) => {
    const graph = await openRevision(store, repository.tree(options.rev ?? "HEAD"), options);
    const { path, line } = placeIn(graph, options.place, repository.prefix) ?? { path: "", line: 0 };
    if (line === 0)
      throw new DiffreachError(`${options.place} names no line`, "Give PATH:LINE, such as src/store.cpp:42.");
    await store.flows.prepare();
    const product = new Product(graph);
    const flows = new Flows(graph, (other) => other === path || product.hasFile(other));
    const span = spanOf(line);
    const values = operandsOf(flows, path, span);
    if (!values?.[0])
      throw new DiffreachError(
        `${path}:${line} computes nothing`,
        "Give the first line of a statement or a condition, in a language that is analysed.",
      );

    const maxFiles = options.maxFiles ?? MAX_FILES;
    const operands = [...groupBy(values, ({ name }) => name)]
      .map(([name, own]) => ({ name, origin: described(flows, traceBack(flows, own, maxFiles), span) }))
      .sort((a, b) => compareOrigins(a.origin.kind, b.origin.kind));
    const cuts = operands.flatMap(({ name, origin }): Limit | never[] => {
      const message = `Not every way to ${name} was followed, so a graver origin may exist. It led into more than ${maxFiles} files (--max-files), or through a field whose name too many files hold.`;
      return origin.isCut ? { kind: "budget", path, line, message } : [];
    });
    return {
      ...answer([...cuts, ...limitsOn(graph, new Set([flows.files.ownerOf(values[0])]))]),
      commit: graph.snapshot.tree.id,
      path,
      line,
      source: graph.snapshot.lines(path)[line - 1]?.trim() ?? "",
      origin: (operands[0] as TracedOperand).origin,
      operands,
    };
  });
}
