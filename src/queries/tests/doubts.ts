// Why the selected tests may not be all that a change can break.

import type { Comparison } from "../../change/comparison.ts";
import { pathOf } from "../../git/paths.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";

export interface TestDoubt {
  readonly path: string;
  readonly line?: number;
  readonly message: string;
}

export interface DoubtfulSymbols {
  readonly unreached: readonly CodeSymbol[];
  readonly calledUnseen: readonly CodeSymbol[];
  readonly programs: readonly CodeSymbol[];
  readonly runOnImport: readonly CodeSymbol[];
}

const MESSAGES: Readonly<Record<keyof DoubtfulSymbols, string>> = {
  calledUnseen: "is run by a library, at a time that is not known.",
  runOnImport: "runs on import, which any test may cause.",
  programs: "is a command that reaches the change, and tests may start it as a process.",
  unreached: "is reached by no test that the graph can follow. One may still run it.",
};

/** No test reads these. */
const PROSE =
  /\.(?:md|rst|adoc|png|jpe?g|gif|ico)$|(?:^|\/)(?:LICENSE|NOTICE|AUTHORS|CHANGE(?:LOG|S)|CODEOWNERS|\.git\w+)(?:\.txt)?$|^\.github\//;

export function doubtsAbout({ change, base, head }: Comparison, symbols: DoubtfulSymbols): TestDoubt[] {
  const isCode = (path: string): boolean =>
    [head, base].some(({ snapshot }) => (snapshot.file(path)?.symbols.length ?? 0) > 0);
  const paths = change.files.map(pathOf);
  const doubts = new Map<CodeSymbol, TestDoubt>();
  for (const [kind, message] of Object.entries(MESSAGES)) {
    for (const symbol of symbols[kind as keyof DoubtfulSymbols]) {
      const { path, line } = symbol;
      if (!doubts.has(symbol))
        doubts.set(symbol, { path, line: line || undefined, message: `${head.nameOf(symbol)} ${message}` });
    }
  }
  const data = paths.filter((path) => !PROSE.test(path) && (!isCode(path) || /\.(?:toml|cfg|json)$/.test(path)));
  return [
    ...data.map((path) => ({ path, message: "It is not code that diffreach analyses, so any test may depend on it." })),
    ...doubts.values(),
  ];
}
