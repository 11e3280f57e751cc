// What a symbol or a name at head was at the base, even if it was renamed or moved to another file.

import { innermostSymbol } from "../graph/enclosing.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { overlapping, spanOf } from "../languages/spans.ts";
import { append, groupBy, lazy, remembered } from "../support/collections.ts";
import type { Comparison, FileSide } from "./comparison.ts";
import { touchedStatements } from "./statements.ts";
import type { TokenReader } from "./token-reader.ts";

export type Side = "base" | "head";
export type BySide<Value> = Readonly<Record<Side, Value>>;

/** A statement that more functions than this lost, such as `return 0;`, says nothing of where code went. */
const MAX_DONORS = 8;

export class Ancestry {
  readonly #comparison: Comparison;
  readonly #sources: BySide<TokenReader>;
  readonly #formers = new Map<CodeSymbol, CodeSymbol | undefined>();
  readonly #donors = new Map<CodeSymbol, ReadonlyMap<CodeSymbol, number>>();
  readonly #calls = new Map<CodeSymbol, ReadonlyMap<string, readonly Edge[]>>();
  readonly #elements = new Map<string, ReadonlyMap<string, CodeSymbol>>();

  constructor(comparison: Comparison, sources: BySide<TokenReader>) {
    this.#comparison = comparison;
    this.#sources = sources;
  }

  /** Undefined for a path that the change leaves alone. */
  fileOf(side: Side, path: string): FileSide | undefined {
    return side === "base" ? this.#comparison.fileFrom(path)?.base : this.#comparison.fileAt(path)?.head;
  }

  /** Undefined for a new symbol. */
  formerOf(symbol: CodeSymbol): CodeSymbol | undefined {
    return remembered(
      this.#formers,
      symbol,
      () => this.#comparison.formerSelf(symbol) ?? this.#successions().get(symbol) ?? this.#formerElement(symbol),
    );
  }

  /** What an edge's caller had at the base instead: edges to the same target, and to others of its name. */
  formerCallsLike({ caller, callee }: Edge): { readonly same: Edge[]; readonly namesakes: Edge[] } {
    const [former, target] = [this.formerOf(caller), this.formerOf(callee)];
    const byName =
      former &&
      remembered(this.#calls, former, () => groupBy(this.#comparison.base.edgesFrom(former), (it) => it.callee.name));
    return {
      same: (target && byName?.get(target.name)?.filter((edge) => edge.callee === target)) ?? [],
      namesakes: byName?.get(callee.name)?.filter((edge) => edge.callee !== target) ?? [],
    };
  }

  /** Whether a symbol of the base has nothing in its place. */
  isGone(former: CodeSymbol): boolean {
    return this.#unpaired().base.has(former) && !this.#succeeded().has(former);
  }

  /** The name that a renamed symbol had. Any other token stays as it is. */
  formerName(token: string): string {
    return this.#formerNames().get(token) ?? token;
  }

  /** Whether a symbol of this name was deleted in one scope and declared in another. */
  hasMoved(name: string): boolean {
    return this.#movedNames().has(name);
  }

  /** The symbols of the base from which a symbol at head has statements, with how many. */
  donorsOf(symbol: CodeSymbol): ReadonlyMap<CodeSymbol, number> {
    return remembered(this.#donors, symbol, () => {
      const { base, head } = this.#comparison.fileAt(symbol.path) ?? {};
      const donors = new Map<CodeSymbol, number>();
      for (const { digest, startLine } of overlapping(head?.outline.statements ?? [], symbol)) {
        const isKept = base && head && !head.diff.isChanged(startLine);
        const owners = isKept
          ? [innermostSymbol(base.symbols, head.diff.across(startLine)) ?? []].flat()
          : (this.#losersByDigest().get(digest) ?? []);
        // A lone brace is kept by chance.
        if (owners.length > MAX_DONORS || !/\w/.test(this.#sources.head.lineAt(symbol.path, startLine))) continue;
        for (const owner of owners) donors.set(owner, (donors.get(owner) ?? 0) + 1);
      }
      return donors;
    });
  }

  /** If two lines differ only in names of these two sets, each name at head with the one that it replaced. */
  renamesBetween(
    lines: BySide<{ readonly path: string; readonly line: number }>,
    names: BySide<ReadonlySet<string>>,
  ): Map<string, string> | undefined {
    const [before, after] = (["base", "head"] as const).map((side) =>
      this.#sources[side].expressionIn(lines[side].path, spanOf(lines[side].line)),
    );
    if (!before || before.length !== after?.length) return undefined;
    const pairs = after.map((token, i) => [token, before[i] as string] as const).filter(([a, b]) => a !== b);
    return pairs.every(([now, then]) => names.head.has(now) && names.base.has(then)) ? new Map(pairs) : undefined;
  }

  readonly #losersByDigest = lazy(() => {
    const losers = new Map<string, CodeSymbol[]>();
    for (const base of this.#comparison.files.flatMap(({ base }) => base ?? [])) {
      for (const { digest, startLine } of touchedStatements(base)) {
        const owner = innermostSymbol(base.symbols, startLine);
        if (owner && losers.get(digest)?.at(-1) !== owner) append(losers, digest, owner);
      }
    }
    return losers;
  });

  readonly #unpaired = lazy((): BySide<ReadonlySet<CodeSymbol>> => {
    const { files } = this.#comparison;
    const paired = new Set(files.flatMap(({ formerSelves }) => [...formerSelves].flat()));
    const of = (side: Side) =>
      new Set(files.flatMap((file) => file[side]?.symbols.filter((symbol) => !paired.has(symbol)) ?? []));
    return { base: of("base"), head: of("head") };
  });

  /** For a new symbol, the deleted one whose place it takes. */
  readonly #successions = lazy(() => {
    const unpaired = this.#unpaired();
    const gone = new Set([...unpaired.base].filter(({ kind }) => kind !== "file"));
    const identityOf = ({ kind, declarationOnly, qualifiedName, overload }: CodeSymbol): string =>
      `${kind} ${declarationOnly} ${qualifiedName} ${overload}`;
    const byIdentity = groupBy(gone, identityOf);
    const byPlace = groupBy(gone, ({ path, line }) => `${path} ${line}`);
    const namesOf = (symbols: Iterable<CodeSymbol>) => new Set([...symbols].map(({ name }) => name));
    const names = { base: namesOf(gone), head: namesOf(unpaired.head) };

    const moved = (symbol: CodeSymbol) => byIdentity.get(identityOf(symbol)) ?? [];
    const renamedInPlace = (symbol: CodeSymbol) => {
      const place = this.#comparison.formerPlace(symbol);
      const candidates = (place && byPlace.get(`${place.path} ${place.line}`)) ?? [];
      const renames = place && candidates.length > 0 && this.renamesBetween({ base: place, head: symbol }, names);
      return renames ? candidates.filter(({ name }) => name === (renames.get(symbol.name) ?? symbol.name)) : [];
    };
    const withItsBody = (symbol: CodeSymbol) => {
      if (symbol.kind !== "function") return [];
      const size = overlapping(this.fileOf("head", symbol.path)?.outline.statements ?? [], symbol).length;
      return [...this.donorsOf(symbol)].filter(([, count]) => 2 * count >= size - 2).map(([donor]) => donor);
    };

    const successions = new Map<CodeSymbol, CodeSymbol>();
    for (const candidatesFor of [moved, renamedInPlace, withItsBody]) {
      for (const symbol of unpaired.head) {
        if (gone.size === 0 || successions.has(symbol)) continue;
        const former = candidatesFor(symbol).find((candidate) => gone.has(candidate) && candidate.kind === symbol.kind);
        if (former && gone.delete(former)) successions.set(symbol, former);
      }
    }
    return successions;
  });

  readonly #movedNames = lazy(() => {
    const { base, head } = this.#unpaired();
    const deleted = new Set([...base].map(({ name }) => name));
    const rescoped = this.#comparison.files.flatMap(({ formerSelves }) =>
      [...formerSelves].flatMap(([symbol, former]) => (symbol.qualifiedName === former.qualifiedName ? [] : symbol)),
    );
    return new Set([...[...head].filter(({ name }) => deleted.has(name)), ...rescoped].map(({ name }) => name));
  });

  readonly #succeeded = lazy(() => new Set(this.#successions().values()));

  readonly #formerNames = lazy(() => {
    const pairs = [...this.#comparison.files.flatMap(({ formerSelves }) => [...formerSelves]), ...this.#successions()];
    return new Map(pairs.flatMap(([{ name }, former]) => (name === former.name ? [] : [[name, former.name] as const])));
  });

  /** The port of a renamed instance stands on no changed line. */
  #formerElement({ kind, path, qualifiedName }: CodeSymbol): CodeSymbol | undefined {
    if (kind !== "element") return undefined;
    const { separator } = conventionsOf(path);
    const keyOf = (name: string): string =>
      name
        .split(separator)
        .map((part) => this.formerName(part))
        .join(separator);
    const formerPath = this.#comparison.fileAt(path)?.base?.path ?? path;
    return remembered(this.#elements, formerPath, () => {
      const elements = this.#comparison.base.symbolsIn(formerPath).filter((symbol) => symbol.kind === "element");
      return new Map(elements.map((element) => [keyOf(element.qualifiedName), element]));
    }).get(keyOf(qualifiedName));
  }
}
