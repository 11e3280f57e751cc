// Collects one file's symbols while it is read, and turns them into facts.
import type { Facts, Note, SymbolFact, UnparsedRegion, Visibility } from "../../facts.ts";
import {
  type CppCode,
  type CppDetail,
  type CppParameter,
  type Declaration,
  hasDeducedType,
  type Using,
} from "../detail.ts";
import { endingOf, keys, keysOf } from "../keys.ts";

export interface SymbolDraft {
  symbol: SymbolFact;
  declaration: Omit<Declaration, "parent" | "code" | "body">;
  readonly parent?: SymbolDraft;
  readonly code: CppCode[];
}

/** Where a declaration stands. */
export interface Surroundings {
  readonly namespace: string;
  readonly parent?: SymbolDraft;
  readonly visibility?: Visibility;
  /** The `template <…>` heads and `friend` before it. */
  readonly head?: {
    readonly start: number;
    readonly templateParameters?: readonly CppParameter[];
    readonly constraints?: readonly string[];
    readonly isFriend?: boolean;
  };
}

export function qualify({ namespace, parent }: Surroundings, name: string): string {
  const prefix = parent?.symbol.qualifiedName || namespace;
  return prefix ? `${prefix}::${name}` : name;
}

export class Drafts {
  readonly topLevel: SymbolDraft;
  readonly all: SymbolDraft[] = [];
  readonly namespaces = new Set<string>();
  readonly usings: (Omit<Using, "parent"> & { parent?: SymbolDraft })[] = [];
  readonly unparsed: UnparsedRegion[] = [];
  readonly notes: Note[] = [];

  constructor(lineCount: number) {
    this.topLevel = this.add(
      { name: "", qualifiedName: "", kind: "file", line: 0, startLine: 1, endLine: lineCount },
      {},
    );
  }

  add(symbol: SymbolFact, declaration: SymbolDraft["declaration"], parent?: SymbolDraft): SymbolDraft {
    const draft = { symbol: withoutEmpty(symbol, "name", "qualifiedName"), declaration, parent, code: [] };
    this.all.push(draft);
    return draft;
  }

  toFacts(includeLines: ReadonlyMap<string, number>, hidesNamespace: boolean): Facts<CppDetail> {
    const includes = [...includeLines.keys()];
    const drafts = this.all.toSorted((a, b) => a.symbol.startLine - b.symbol.startLine);
    const indexes = new Map<SymbolDraft | undefined, number>(drafts.map((draft, index) => [draft, index]));
    const declarations = drafts.map((draft) => {
      const declaration = { ...draft.declaration, parent: indexes.get(draft.parent), ...storedCodeOf(draft) };
      return withoutEmpty(declaration, "parameters", "templateParameters", "nameParts");
    });
    const usings = this.usings.map((using) =>
      withoutEmpty({ ...using, parent: indexes.get(using.parent) }, "namespace"),
    );
    const declared = drafts.flatMap(({ symbol }, index) => keysOf(symbol, declarations[index] ?? {}));
    return {
      symbols: drafts.map(({ symbol }) => symbol),
      keys: [...new Set([...declared, ...includes.map((include) => keys.includes(endingOf(include)))])],
      unparsed: this.unparsed,
      notes: this.notes,
      detail: {
        declarations,
        includes,
        includeLines: [...includeLines.values()],
        namespaces: [...this.namespaces],
        usings,
        ...(hidesNamespace && { hidesNamespace }),
      },
    };
  }
}

/** A template is walked again for each instance, so its code stays at hand. */
function storedCodeOf({ symbol, declaration, code }: SymbolDraft): Pick<Declaration, "code" | "body"> {
  const isShared = declaration.nameParts || declaration.templateParameters || hasDeducedType(declaration);
  return symbol.kind === "function" && code?.length && !isShared ? { body: JSON.stringify(code) } : { code };
}

/** Leaves out the fields that are undefined, and those that are empty unless their emptiness means something. */
function withoutEmpty<Fields extends object>(fields: Fields, ...meaningful: (keyof Fields)[]): Fields {
  const kept: Partial<Fields> = {};
  for (const key in fields) {
    const value = fields[key];
    const isEmpty = value === "" || (Array.isArray(value) && value.length === 0);
    if (value !== undefined && (!isEmpty || meaningful.includes(key))) kept[key] = value;
  }
  return kept as Fields;
}
