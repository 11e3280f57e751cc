// The untouched reads of what was a property. They now give the method itself, which is always true.
import { spanOf } from "../../languages/spans.ts";
import type { Source } from "../../values/arrival.ts";
import type { Comparison } from "../comparison.ts";
import { isCalledOtherwise } from "../declarations.ts";

export function formerPropertyReads(comparison: Comparison): Source[] {
  const { base, head, files, flows, product } = comparison;
  const unmarked = files.flatMap(({ formerSelves }) =>
    [...formerSelves].filter(([symbol, former]) => isCalledOtherwise(comparison, former, symbol)),
  );
  return unmarked.flatMap(([method, former]) => {
    const anchor = { path: method.path, line: method.startLine };
    const reads = base.edgesTo(former).filter(({ kind, path }) => kind === "implicit" && product.hasFile(path));
    return reads.flatMap((read) => {
      const file = files.find((one) => one.base?.path === read.path);
      const [path, line] = [file ? file.head?.path : read.path, file?.base?.diff.across(read.line) ?? read.line];
      const isRun = head
        .edgesTo(method)
        .some((edge) => edge.kind === "implicit" && edge.path === path && edge.line === line);
      if (!path || isRun || file?.base?.diff.isChanged(read.line)) return [];
      const values = flows.head.files.at(path).writtenOn(spanOf(line));
      return values.flatMap((value) =>
        value.kind === "load" && value.name === method.name ? { value, anchor, turn: true } : [],
      );
    });
  });
}
