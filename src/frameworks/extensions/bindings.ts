// What C and C++ offer to Python. Each binding is a symbol, whose edges are those that stand on its lines.
import { cpp } from "../../languages/cpp/index.ts";
import type { Span } from "../../languages/facts.ts";
import type { CodeSymbol, Edge } from "../../languages/resolver.ts";
import { covering, covers } from "../../languages/spans.ts";
import { wordsOf } from "../../languages/text.ts";
import { groupBy, lazy, remembered } from "../../support/collections.ts";
import type { FrameworkHost } from "../framework.ts";
import { ScannedText } from "./scanned-text.ts";

export interface NativeBinding extends Offer {
  readonly symbol: CodeSymbol;
}

interface Offer extends Span {
  readonly name: string;
  /** Its arguments, without strings. */
  readonly code: string;
  /** Reading it runs code, as a call does for the others. */
  readonly isProperty?: boolean;
  /** The C++ class whose constructors it runs. */
  readonly constructs?: string;
  /** For a special method, the class: nothing else in Python names it. */
  readonly owner?: string;
}

const LIBRARIES = ["pybind11", "nanobind", "BOOST_PYTHON_MODULE", "PyMethodDef", "PyTypeObject"];
/** A file that binds holds one of these. */
const BINDING_WORDS = ["def", "class_", "PyMethodDef", "PyGetSetDef", "PyTypeObject", "PyType_Spec"];

const MODULE = /\b(?:(?:PYBIND11|NB|BOOST_PYTHON)_MODULE\s*\(\s*|PyInit_)(\w+)/g;
const DEFINITION = /\bclass_\s*<\s*([\w:]+)[^(;]{0,500}\(|\b(def\w*|add_property)\s*\(/g;
const TABLE = /\b(PyMethodDef|PyGetSetDef|PyTypeObject|PyType_Spec)\s+\w+\s*(?:\[\w*\]\s*)?=\s*\{/g;

/** Above the index of any other symbol. */
const FIRST_INDEX = 2 ** 28;

export function usesBindings(host: FrameworkHost): boolean {
  return LIBRARIES.some((word) => host.sources(cpp).mentioning(word).length > 0);
}

export class NativeBindings {
  readonly #host: FrameworkHost;
  readonly #files = new Map<
    string,
    { readonly bindings: readonly NativeBinding[]; readonly modules: readonly string[] }
  >();
  readonly #edges = new Map<CodeSymbol, readonly Edge[]>();

  constructor(host: FrameworkHost) {
    this.#host = host;
  }

  in(path: string): readonly NativeBinding[] {
    return cpp.dialectOf(path) && this.#paths().has(path) ? this.#read(path).bindings : [];
  }

  /** By the name that Python uses. */
  readonly byName = lazy(() => groupBy(this.#all(), ({ name, owner }) => owner ?? name));

  readonly modules = lazy(() => new Set([...this.#paths()].flatMap((path) => this.#read(path).modules)));

  edgesFrom(caller: CodeSymbol): readonly Edge[] {
    const binding = this.in(caller.path)[caller.index - FIRST_INDEX];
    return binding ? remembered(this.#edges, caller, () => this.#edgesOf(binding)) : [];
  }

  edgesTo(callee: CodeSymbol): readonly Edge[] {
    return this.#byCallee().get(callee) ?? [];
  }

  readonly #all = lazy(() => [...this.#paths()].flatMap((path) => this.in(path)));

  readonly #byCallee = lazy(() =>
    groupBy(
      this.#all().flatMap(({ symbol }) => this.edgesFrom(symbol)),
      ({ callee }) => callee,
    ),
  );

  readonly #paths = lazy(() => {
    const sources = this.#host.sources(cpp);
    const words = usesBindings(this.#host) ? BINDING_WORDS : [];
    const paths = words.flatMap((word) => sources.mentioning(word)).sort();
    this.#host.preload(paths);
    return new Set(paths);
  });

  #read(path: string) {
    return remembered(this.#files, path, () => {
      const text = new ScannedText(path, this.#host.lines(path).join("\n"));
      const modules = Array.from(text.code.matchAll(MODULE), ([, name = ""]) => name);
      const bindings = [...definitionsIn(text), ...tableEntriesIn(text)].map((offer, position): NativeBinding => {
        const { name, owner, startLine, endLine } = offer;
        const qualifiedName = [modules[0], owner, name].filter(Boolean).join(".");
        const place = { path, index: FIRST_INDEX + position, line: startLine, startLine, endLine };
        return { ...offer, symbol: { name, qualifiedName, kind: "element", ...place } };
      });
      return { bindings, modules };
    });
  }

  /** Their spans are empty, as an edit to these lines starts the same paths from the function that holds them. */
  #edgesOf({ symbol: caller, code, constructs }: NativeBinding): Edge[] {
    const { path, line } = caller;
    const sources = this.#host.sources(cpp);
    const holder = covering(sources.file(path)?.symbols ?? [], line).at(-1);
    // An edge has no column, so where bindings share a line, it belongs to those that name its callee.
    const isOfNeighbour = ({ callee: { name }, line }: Edge) =>
      !wordsOf(code).includes(name) &&
      covering(this.in(path), line).some((other) => wordsOf(other.code).includes(name));
    // A type's object also uses the table of its methods, which are bound one by one.
    const isOwn = (edge: Edge) =>
      covers(caller, edge.line) &&
      !isOfNeighbour(edge) &&
      !(edge.kind === "use" && holder?.kind === "variable" && isTable(this.#host, edge.callee));
    const written = holder ? this.#host.code.edgesFrom(holder).filter(isOwn) : [];
    const constructors = (constructs ? sources.declaring(constructs) : [])
      .flatMap(({ symbols }) => symbols)
      .filter(({ kind, declarationOnly }) => kind === "function" && !declarationOnly)
      .filter(({ name, qualifiedName }) => name === constructs && qualifiedName.split("::").at(-2) === name)
      .map((callee) => ({ callee, line, confidence: "dispatch", context: undefined }) as const);
    return [...written, ...constructors]
      .filter(({ callee }) => this.#host.isWritten(callee.path))
      .map(({ callee, line, confidence, context }) => {
        return { caller, callee, path, line, startLine: line, endLine: line - 1, kind: "wiring", confidence, context };
      });
  }
}

function isTable(host: FrameworkHost, { path, line }: CodeSymbol): boolean {
  return /\bPy(?:Method|GetSet)Def\b/.test(host.lines(path)[line - 1] ?? "");
}

/** `m.def("ratio", &ratio)`, and `class_<Tank>(m, "Tank").def(init<int>())`. */
function definitionsIn(text: ScannedText): Offer[] {
  let latest: { readonly name: string; readonly type?: string } | undefined;
  return [...text.code.matchAll(DEFINITION)].flatMap(({ 0: head, 1: type, 2: method = "", index }): Offer | never[] => {
    const { text: call, ...span } = text.bracketedFrom(index + head.length - 1);
    const name = (type ? /"(\w+)"/ : /^\(\s*"(\w+)"/).exec(call)?.[1];
    if (type) latest = name ? { name, type: type.split("::").at(-1) } : undefined;
    // Boost.Python gives a class its constructor without being asked.
    if (latest && (type || (!name && /\binit\b/.test(call))))
      return { ...span, name: latest.name, constructs: latest.type };
    if (!name) return [];
    return {
      ...span,
      name,
      isProperty: method.includes("prop"),
      owner: /^__\w+__$/.test(name) ? latest?.name : undefined,
    };
  });
}

/** `{"ratio", py_ratio, METH_O}` in a table, and the object of a type that is named `"native.Tank"`. */
function tableEntriesIn(text: ScannedText): Offer[] {
  return [...text.code.matchAll(TABLE)].flatMap(({ 0: head, 1: type = "", index }): Offer[] => {
    const start = index + head.length - 1;
    if (type.startsWith("PyType")) {
      const { text: object, ...span } = text.bracketedFrom(start);
      const name = /"(?:\w+\.)*(\w+)"/.exec(object)?.[1];
      return name ? [{ ...span, name }] : [];
    }
    const end = text.code.indexOf(";", start);
    return [...text.code.slice(start + 1, end < 0 ? start : end).matchAll(/\{/g)].flatMap((brace) => {
      const { text: entry, ...span } = text.bracketedFrom(start + 1 + brace.index);
      const name = /"(\w+)"/.exec(entry)?.[1];
      return name ? { ...span, name, isProperty: type === "PyGetSetDef" } : [];
    });
  });
}
