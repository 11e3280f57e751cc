// Joins the stores of a field or a global to its loads. A variable is sticky: any store may reach any load.
import { innermostSymbol } from "../graph/enclosing.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol, Sources } from "../languages/resolver.ts";
import { covers } from "../languages/spans.ts";
import { remembered } from "../support/collections.ts";
import type { FlowFiles } from "./files.ts";
import type { Value } from "./value.ts";

/** Of a name that more files hold, only the accesses nearest to its class or its declaration are found. */
const MAX_FILES = 12;

export interface Accesses {
  readonly values: readonly Value[];
  /** How many files that hold the name were not looked into. */
  readonly unsearched: number;
}

export class Variables {
  readonly #files: FlowFiles;
  readonly #admits: (path: string) => boolean;
  readonly #declarations = new Map<string, readonly CodeSymbol[]>();
  readonly #found = { load: new Map<Value, Accesses>(), store: new Map<Value, Accesses>() };
  readonly #denoted = new Map<Value, readonly CodeSymbol[]>();
  readonly #families = new Map<CodeSymbol, ReadonlySet<CodeSymbol>>();
  readonly #mentions = new Map<string, readonly string[]>();

  /** Only the files that it `admits` are searched. */
  constructor(files: FlowFiles, admits: (path: string) => boolean) {
    this.#files = files;
    this.#admits = admits;
  }

  /** The loads or the stores of the variable that `access` names. */
  find(kind: "load" | "store", access: Value): Accesses {
    return remembered(this.#found[kind], access, () => this.#search(kind, access));
  }

  #search(kind: "load" | "store", access: Value): Accesses {
    const { name } = access;
    const { paths, unsearched } = this.#filesFor(kind, access);
    // A common member of an unknown object is the same as no other, so no file need be read.
    if (unsearched > 0 && access.node.via === "object" && this.denotedBy(access).length === 0)
      return { values: [], unsearched };
    this.#files.graph.snapshot.preload(paths);
    const files = paths.map((path) => this.#files.at(path));
    const owners = files.flatMap((file) => file.accesses("store", name).flatMap((store) => this.#classOf(store) ?? []));
    // `job.retries` is of the one class that sets `self.retries`, if only one does.
    const isRare = this.#mentioning(access, name).length <= MAX_FILES;
    const isDistinctive = isRare && owners.every((owner) => this.#areRelated(owner, owners[0]));
    const candidates = files.flatMap((file) => file.accesses(kind, name));
    return { values: candidates.filter((other) => this.#areSame(access, other, isDistinctive)), unsearched };
  }

  /** The declared fields, globals and macros that an access may name. */
  denotedBy(access: Value): readonly CodeSymbol[] {
    return remembered(this.#denoted, access, () => {
      const declarations = this.#declarationsOf(access);
      const { path } = access.code.file;
      const own = declarations.filter((symbol) => symbol.path === path && covers(symbol, access.startLine));
      if (own.length > 0 && access.kind !== "load") return own;
      const line = access.kind === "load" ? access.endLine : access.startLine;
      return declarations.filter((symbol) => this.#files.graph.mayDenote(this.#files.ownerOf(access), line, symbol));
    });
  }

  #areSame(a: Value, b: Value, isDistinctive: boolean): boolean {
    if (a.node.via === "local" && b.node.via === "local") return a.code === b.code;
    const [first, second] = [this.#classOf(a), this.#classOf(b)];
    if (first && second) return this.#areRelated(first, second);
    // It spares the resolver most questions: one plain name, in the functions of one class or one file.
    if (a.node.via === "name" && b.node.via === "name" && this.#scopeOf(a) === this.#scopeOf(b)) return true;
    const denoted = this.denotedBy(a);
    if (denoted.length > 0 && this.denotedBy(b).length > 0) return this.denotedBy(b).some((it) => denoted.includes(it));
    const isDeclaredOnly = this.#declarationsOf(a).length > 0 && !first && !second;
    return isDistinctive && !isDeclaredOnly && a.node.via !== "name" && b.node.via !== "name";
  }

  #filesFor(kind: "load" | "store", access: Value): { paths: readonly string[]; unsearched: number } {
    const { name, code } = access;
    const all = this.#mentioning(access, name);
    const declaring = () => this.denotedBy(access).flatMap(({ path }) => (this.#admits(path) ? path : []));
    if (access.node.via === "name" && conventionsOf(code.file.path).importsGlobals) {
      const users =
        kind === "load" ? this.denotedBy(access).flatMap((global) => this.#files.graph.edgesTo(global)) : [];
      const paths = [
        ...new Set([code.file.path, ...declaring(), ...users.map(({ path }) => path).filter(this.#admits)]),
      ];
      return { paths: paths.slice(0, MAX_FILES), unsearched: Math.max(0, paths.length - MAX_FILES) };
    }
    // Only its declaration gives `MAX_SIZE` a value.
    if (kind === "store" && /^[A-Z][A-Z\d_]+$/.test(name))
      return { paths: [...new Set([code.file.path, ...declaring()])], unsearched: 0 };
    if (all.length <= MAX_FILES) return { paths: all, unsearched: 0 };
    const { separator } = conventionsOf(code.file.path);
    const owners = this.denotedBy(access).flatMap(({ kind, qualifiedName }) =>
      kind === "field" ? (qualifiedName.split(separator).at(-2) ?? []) : [],
    );
    const owner = this.#classOf(access)?.name ?? owners[0];
    const near = owner ? this.#mentioning(access, name, owner) : all;
    const paths = [...new Set([code.file.path, ...declaring(), ...near])].slice(0, MAX_FILES);
    return { paths, unsearched: near.filter((path) => !paths.includes(path)).length };
  }

  #mentioning(access: Value, ...words: string[]): readonly string[] {
    const { snapshot } = this.#files.graph;
    return remembered(this.#mentions, this.#keyOf(access, words.join(" ")), () =>
      (this.#sourcesOf(access)?.mentioning(...words) ?? []).filter(
        (path) => snapshot.tree.entries.has(path) && this.#admits(path),
      ),
    );
  }

  #declarationsOf(access: Value): readonly CodeSymbol[] {
    const { name, code } = access;
    const { snapshot } = this.#files.graph;
    return remembered(this.#declarations, this.#keyOf(access, name), () =>
      snapshot
        .symbolsNamed(snapshot.languageOf(code.file.path), name)
        .filter(({ kind }) => /^(?:field|variable|macro)$/.test(kind)),
    );
  }

  /** For an access to a member of the receiver. */
  #classOf({ node, code, startLine }: Value): CodeSymbol | undefined {
    if (node.via !== "receiver") return undefined;
    return innermostSymbol(this.#files.graph.symbolsIn(code.file.path), startLine, ({ kind }) => kind === "class");
  }

  #scopeOf(access: Value): string {
    const { path, qualifiedName } = this.#files.ownerOf(access);
    return `${path} ${qualifiedName.split(conventionsOf(path).separator).slice(0, -1)}`;
  }

  #areRelated(a: CodeSymbol, b: CodeSymbol | undefined): boolean {
    return b !== undefined && (this.#familyOf(a).has(b) || this.#familyOf(b).has(a));
  }

  /** A class and its ancestors. */
  #familyOf(derived: CodeSymbol): ReadonlySet<CodeSymbol> {
    return remembered(this.#families, derived, () => {
      const family = new Set([derived]);
      for (const member of family) for (const base of this.#files.graph.basesOf(member)) family.add(base);
      return family;
    });
  }

  #keyOf({ code }: Value, text: string): string {
    return `${this.#files.graph.snapshot.languageOf(code.file.path)?.name} ${text}`;
  }

  #sourcesOf({ code }: Value): Sources | undefined {
    const { snapshot } = this.#files.graph;
    const language = snapshot.languageOf(code.file.path);
    return language && snapshot.sources(language);
  }
}
