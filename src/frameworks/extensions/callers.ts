// The lines of Python that call a binding, or a C function of a library that they loaded.
import { cpp } from "../../languages/cpp/index.ts";
import { python } from "../../languages/python/index.ts";
import type { CodeSymbol, Confidence, Edge } from "../../languages/resolver.ts";
import { covering } from "../../languages/spans.ts";
import { wordsOf } from "../../languages/text.ts";
import { groupBy, lazy, remembered } from "../../support/collections.ts";
import type { FrameworkHost } from "../framework.ts";
import type { NativeBindings } from "./bindings.ts";
import { ScannedText } from "./scanned-text.ts";

const LOADERS = ["CDLL", "PyDLL", "WinDLL", "LoadLibrary", "load_library", "dlopen"];
const LOADS = new RegExp(`\\b(?:${LOADERS.join("|")})\\s*\\(`);
/** `lib = ctypes.CDLL(…)`, and the `lib.crc.restype = …` that describes a function of one. */
const HANDLE = new RegExp(
  `\\b(\\w+)\\s*(?::[^=\\n]*)?=[^=\\n]*${LOADS.source}|\\b(\\w+)\\.\\w+\\.(?:argtypes|restype)\\b`,
  "g",
);
const IMPORT = /^[ \t]*(?:from[ \t]+(\S+)[ \t]+)?import\b(\s*\([^)]*\)|.*)/gm;
const NAME = /(?<!\b(?:def|class)[ \t]+)(\.\s*)?\b([A-Za-z_]\w*)(?=(\s*\(|\.(?:argtypes|restype|errcheck)\b)?)/g;

/** A name in Python code. */
interface Mention {
  readonly name: string;
  /** The word before its dot, which is empty after any other expression. Absent if it has no dot. */
  readonly receiver?: string;
  readonly isCalled: boolean;
}

/** By the name that a file's imports bind, the dotted name that they give it. A star import binds `*`. */
type Imports = ReadonlyMap<string, string>;

type Target = readonly [callee: CodeSymbol, confidence: Confidence];

export function possibleLoaders(host: FrameworkHost): string[] {
  return [...new Set(LOADERS.flatMap((word) => host.sources(python).mentioning(word)))];
}

export class NativeCallers {
  readonly #host: FrameworkHost;
  readonly #bindings: NativeBindings;
  readonly #byFile = new Map<string, ReadonlyMap<CodeSymbol, readonly Edge[]>>();

  constructor(host: FrameworkHost, bindings: NativeBindings) {
    this.#host = host;
    this.#bindings = bindings;
  }

  edgesFrom(caller: CodeSymbol): readonly Edge[] {
    return this.#users().has(caller.path) ? (this.#edgesIn(caller.path).get(caller) ?? []) : [];
  }

  edgesTo(callee: CodeSymbol): Edge[] {
    if (callee.kind !== "element" && (!isExported(callee) || this.#handles().size === 0)) return [];
    const binding = this.#bindings.in(callee.path).find(({ symbol }) => symbol === callee);
    const paths = this.#host.sources(python).mentioning(binding?.owner ?? callee.name);
    return paths
      .flatMap((path) => (this.#users().has(path) ? [...this.#edgesIn(path).values()].flat() : []))
      .filter((edge) => edge.callee === callee);
  }

  /** The names of the variables and attributes that hold a loaded library. */
  readonly #handles = lazy(() => {
    const paths = possibleLoaders(this.#host);
    this.#host.preload(paths);
    const codes = paths.map((path) => this.#textOf(path).code).filter((code) => LOADS.test(code));
    return new Set(codes.flatMap((code) => Array.from(code.matchAll(HANDLE), ([, a, b]) => a ?? b ?? "")));
  });

  readonly #users = lazy(() => {
    const names = [...this.#bindings.byName().keys(), ...this.#handles()];
    const paths = new Set([
      ...names.flatMap((name) => this.#host.sources(python).mentioning(name)),
      ...possibleLoaders(this.#host),
    ]);
    this.#host.preload(paths);
    return paths;
  });

  /** The first parts of the names by which the repository's own Python can be imported. */
  readonly #ownNames = lazy(
    () => new Set(["", ...this.#host.sources(python).paths.flatMap(wordsOf), ...this.#bindings.modules()]),
  );

  #edgesIn(path: string): ReadonlyMap<CodeSymbol, readonly Edge[]> {
    return remembered(this.#byFile, path, () => {
      const text = this.#textOf(path);
      const symbols = this.#host.sources(python).file(path)?.symbols ?? [];
      const imports = importsOf(text.code);
      const loads = LOADS.test(text.code);
      const code = text.code.replace(IMPORT, (statement) => statement.replace(/[^\n]/g, " "));
      const edges = [...code.matchAll(NAME)].flatMap(({ 0: whole, 1: dot, 2: name = "", 3: next, index }) => {
        const receiver = dot && /\w*$/.exec(code.slice(Math.max(index - 80, 0), index))?.[0];
        const mention = { name, receiver, isCalled: next?.endsWith("(") ?? false };
        if (next && !mention.isCalled) return [];
        const targets = [...this.#boundTo(mention, imports), ...this.#loadedAs(mention, imports, loads)];
        const line = targets.length > 0 ? text.lineAt(index + whole.length - 1) : undefined;
        const caller = line && (covering(symbols, line).at(-1) ?? symbols[0]);
        if (!caller || this.#isResolved(caller, name, line)) return [];
        const endLine = mention.isCalled ? text.bracketedFrom(index).endLine : line;
        const kind = mention.isCalled ? "call" : "reference";
        return targets.map(([callee, confidence]): Edge => {
          return { caller, callee, path, line, startLine: line, endLine, kind, confidence };
        });
      });
      return groupBy(edges, ({ caller }) => caller);
    });
  }

  /** A name that is imported straight from an extension module is sure. One from a library is no binding of ours. */
  #boundTo({ name, receiver, isCalled }: Mention, imports: Imports): Target[] {
    const source = receiver === undefined ? (imports.get(name) ?? imports.get("*")) : imports.get(receiver);
    const imported = receiver === undefined ? imports.get(name)?.split(".").at(-1) : undefined;
    const bindings = this.#bindings.byName().get(imported ?? name);
    if (!bindings || (source === undefined && receiver === undefined) || this.#isOfLibrary(source)) return [];
    const isSure = source?.split(".").some((part) => this.#bindings.modules().has(part)) ?? false;
    return bindings
      .filter(({ isProperty }) => isCalled || isProperty || isSure)
      .map(({ symbol, owner }) => [symbol, isSure && !owner ? "dispatch" : "guess"]);
  }

  /** In the file that loads a library, any object may be that library. */
  #loadedAs({ name, receiver, isCalled }: Mention, imports: Imports, loads: boolean): Target[] {
    if (receiver === undefined || this.#isOfLibrary(imports.get(receiver))) return [];
    const isHandle = this.#handles().has(imports.get(receiver)?.split(".").at(-1) ?? receiver);
    if (!isHandle && !(loads && isCalled)) return [];
    return this.#host
      .sources(cpp)
      .declaring(name)
      .flatMap(({ path, symbols }) => (this.#host.isWritten(path) ? symbols : []))
      .filter((symbol) => symbol.name === name && isExported(symbol))
      .map((symbol) => [symbol, isHandle ? "dispatch" : "guess"]);
  }

  #isOfLibrary(source: string | undefined): boolean {
    return source !== undefined && !this.#ownNames().has(source.split(".")[0] ?? "");
  }

  /** A stub file only describes the extension. A fallback in Python may stand beside it, as in `try: import _fast`. */
  #isResolved(caller: CodeSymbol, name: string, line: number): boolean {
    return covering(this.#host.code.edgesFrom(caller), line).some(
      ({ callee, confidence }) =>
        callee.name === name &&
        confidence === "exact" &&
        !callee.path.endsWith(".pyi") &&
        ![...this.#bindings.modules()].some(
          (module) => this.#mentions(callee.path, module) || this.#mentions(caller.path, module),
        ),
    );
  }

  #mentions(path: string, word: string): boolean {
    return this.#host.sources(python).mentioning(word).includes(path);
  }

  /** The code within a formatted string stays. */
  #textOf(path: string): ScannedText {
    return new ScannedText(path, python.conventions.withoutProse(this.#host.lines(path).join("\n")));
  }
}

function isExported({ kind, name, qualifiedName, visibility, declarationOnly }: CodeSymbol): boolean {
  return kind === "function" && name === qualifiedName && !visibility && !declarationOnly;
}

function importsOf(code: string): Imports {
  const imports = [...code.matchAll(IMPORT)].flatMap(([, module, names = ""]) =>
    Array.from(names.matchAll(/([\w.]+|\*)(?:\s+as\s+(\w+))?/g), ([, name = "", alias]) => {
      return [alias ?? name.split(".").at(-1) ?? "", module ? `${module}.${name}` : name] as const;
    }),
  );
  return new Map(imports);
}
