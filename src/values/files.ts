// The flow graphs of one snapshot, and the symbols that their routines are.
import { innermostSymbol } from "../graph/enclosing.ts";
import type { Graph } from "../graph/graph.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { covering } from "../languages/spans.ts";
import { preferring, remembered } from "../support/collections.ts";
import { FlowFile } from "./flow-file.ts";
import type { Code, Value } from "./value.ts";

export class FlowFiles {
  readonly graph: Graph;
  readonly #files = new Map<string, FlowFile>();
  readonly #codes = new Map<CodeSymbol, Code | undefined>();
  readonly #symbols = new Map<Code, CodeSymbol | undefined>();

  constructor(graph: Graph) {
    this.graph = graph;
  }

  at(path: string): FlowFile {
    return remembered(this.#files, path, () => new FlowFile(this.graph.snapshot, path));
  }

  /** Undefined for what has no parameters and no body, such as a port or most classes. */
  codeOf(symbol: CodeSymbol): Code | undefined {
    if (symbol.kind === "file") return this.at(symbol.path).topLevel();
    if (symbol.kind !== "function" && symbol.kind !== "macro" && symbol.kind !== "class") return undefined;
    const isOwn = ({ line, name, endLine }: Code): boolean =>
      line === symbol.line && (symbol.kind === "class" ? name === symbol.name && endLine === line : name !== "");
    return remembered(this.#codes, symbol, () => {
      const own = this.at(symbol.path).codesAt(symbol.line).filter(isOwn);
      return preferring(own, ({ name }) => name === symbol.name)[0];
    });
  }

  /** Undefined for a lambda that has no symbol. */
  symbolOf(code: Code): CodeSymbol | undefined {
    return remembered(this.#symbols, code, () => {
      const symbols = this.#symbolsIn(code);
      if (code.line === 0) return symbols[0];
      return covering(symbols, code.line).find((symbol) => symbol.line === code.line && this.codeOf(symbol) === code);
    });
  }

  /** The symbol in whose text a value stands. */
  ownerOf({ code, startLine }: Value): CodeSymbol {
    return ((code.line > 0 && this.symbolOf(code)) || innermostSymbol(this.#symbolsIn(code), startLine)) as CodeSymbol;
  }

  #symbolsIn({ file }: Code): readonly CodeSymbol[] {
    return this.graph.snapshot.file(file.path)?.symbols ?? [];
  }
}
