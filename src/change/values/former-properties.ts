// The untouched reads of what was a property. They now give the method itself, which is always true.
import type { Edge } from "../../languages/resolver.ts";
import type { Source } from "../../values/arrival.ts";
import { isCalledOtherwise } from "../declarations.ts";
import type { Differences } from "./differences.ts";

export function formerPropertyReads(differences: Differences): Source[] {
  const { comparison } = differences;
  const { base, head, files, product } = comparison;
  const unmarked = files.flatMap((file) =>
    [...file.formerSelves].filter(
      ([symbol, former]) => file.base?.diff.firstChanged(former) && isCalledOtherwise(comparison, former, symbol),
    ),
  );
  const isRead = ({ kind, path }: Edge): boolean => kind === "implicit" && product.hasFile(path);
  return unmarked.flatMap(([method, former]) => {
    const anchor = { path: method.path, line: method.startLine };
    const running = new Set(
      head
        .edgesTo(method)
        .filter(isRead)
        .map(({ path, line }) => `${line} ${path}`),
    );
    return base
      .edgesTo(former)
      .filter(isRead)
      .flatMap((read) => differences.untouchedLoads(read, method.name))
      .filter(({ code, endLine }) => !running.has(`${endLine} ${code.file.path}`))
      .map((value) => ({ value, anchor, turn: true }));
  });
}
