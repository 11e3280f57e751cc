// Compares a statement or a call at head with what the base had in its place.

import type { Analysis } from "../change/analysis.ts";
import type { Ancestry, BySide } from "../change/ancestry.ts";
import type { Comparison, FileSide } from "../change/comparison.ts";
import { isCalledOtherwise } from "../change/declarations.ts";
import { statementsAt } from "../change/statements.ts";
import type { TokenReader } from "../change/token-reader.ts";
import { runs } from "../graph/directions.ts";
import { innermostSymbol } from "../graph/enclosing.ts";
import { ANY_PARAMETER, type Arguments, RECEIVER } from "../languages/arguments.ts";
import { type Expression, isMemberAccess, keyOf, partnerOf, splitAt } from "../languages/expressions.ts";
import type { Span } from "../languages/facts.ts";
import { withoutIdioms } from "../languages/lexicon.ts";
import type { Statement } from "../languages/outline.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { covers, overlapping } from "../languages/spans.ts";
import { groupBy, remembered, uniqueBy } from "../support/collections.ts";
import { Frames, type InlinedFrame } from "./frames.ts";
import { type FrameLine, Guards, UNKNOWN_WEAKENING, type Weakening } from "./guards.ts";

/** Parameters, by the keys of `Arguments`. */
type Values = ReadonlySet<string>;

const NO_VALUES: Values = new Set();

/** How something that the base had too has changed. With neither field, it is the same. */
export interface Alteration {
  /** The callee's parameters that get another argument. */
  readonly altered: Values;
  readonly weakening?: Weakening;
}

const SAME: Alteration = { altered: NO_VALUES };

/** Of more calls of one function in another than this, each is compared only with the nearest ones. */
const MAX_CANDIDATES = 16;

export class Sameness {
  readonly #comparison: Comparison;
  readonly #sources: BySide<TokenReader>;
  readonly #ancestry: Ancestry;
  readonly #frames: Frames;
  readonly #guards: Guards;
  readonly #lostGuards: Analysis["lostGuards"];
  readonly #calls = new WeakMap<InlinedFrame, ReadonlyMap<CodeSymbol | undefined, readonly Call[]>>();
  readonly #matches = new WeakMap<readonly Call[], ReadonlyMap<number, Alteration>>();
  readonly #argumentKeys = new WeakMap<InlinedFrame, Map<Expression, string>>();
  readonly #names = new Map<FileSide, ReadonlySet<string>>();
  readonly #statements = new WeakMap<InlinedFrame, ReadonlyMap<string, readonly FrameLine[]>>();

  constructor(analysis: Analysis) {
    const { comparison, sources, ancestry } = analysis;
    this.#comparison = comparison;
    this.#sources = sources;
    this.#ancestry = ancestry;
    this.#frames = new Frames(comparison, sources, ancestry);
    this.#lostGuards = analysis.lostGuards;
    this.#guards = new Guards(analysis, this.#frames);
  }

  /** For a call on a changed line. Undefined if the base did not make it. */
  ofCall(edge: Edge): Alteration | undefined {
    const frames = this.#frames.of(edge.caller);
    const callee = this.#ancestry.formerOf(edge.callee);
    if (!callee) return this.#ofExtraction(edge);
    return worst(
      frames.flatMap((frame) => {
        const calls = this.#changedCallsIn(frame).get(callee);
        const match = () => {
          const former = this.#frames.before(frame).flatMap((each) => this.#changedCallsIn(each).get(callee) ?? []);
          return this.#match(former, calls ?? []);
        };
        return (calls && remembered(this.#matches, calls, match).get(edge.line)) ?? [];
      }),
    );
  }

  /** For changed lines. Undefined if the base did not have all their statements. */
  ofLines(path: string, span: Span): Alteration | undefined {
    const file = this.#ancestry.fileOf("head", path);
    if (!file) return undefined;
    const { statements } = file.outline;
    const lines = overlapping(statements, span).flatMap(({ startLine }) => (covers(span, startLine) ? startLine : []));
    const touched = [...new Set([span.startLine, ...lines].flatMap((line) => statementsAt(statements, line)))].filter(
      (statement) => file.diff.firstTouched(statement) !== undefined,
    );
    const differences: Alteration[] = [];
    for (const statement of touched) {
      const owner = innermostSymbol(file.symbols, statement.startLine);
      const frames = owner ? this.#frames.of(owner) : [];
      const difference = worst(frames.flatMap((frame) => this.#ofStatement(frame, statement) ?? []));
      if (!difference) return undefined;
      differences.push(difference);
    }
    return worst(differences);
  }

  /** Whether lines that came from another file use a name which that file imported or defined, and this one lacks. */
  leftNameBehind(path: string, span: Span): boolean {
    const file = this.#ancestry.fileOf("head", path);
    const owner = file && innermostSymbol(file.symbols, span.startLine);
    const origins = (owner ? this.#frames.of(owner) : [])
      .flatMap(({ root }) => this.#ancestry.fileOf("base", root.path) ?? [])
      .filter((origin) => origin !== this.#comparison.fileAt(path)?.base);
    if (!file || origins.length === 0) return false;
    const tokens = this.#sources.head.tokensIn(path, span).map(({ text }) => text);
    const missing = tokens.filter((name, i) => !isMemberAccess(tokens[i - 1]) && !this.#namesOf(file).has(name));
    // Without imports by name, a file does not say where its names come from.
    const hasImports = ({ outline }: FileSide): boolean => outline.bindings.some(({ isImport }) => isImport);
    return origins.some((origin) => missing.some((name) => this.#namesOf(origin).has(name)) && hasImports(origin));
  }

  /** For an untouched line of a symbol, or a call on it, which by the letter has lost a guard. */
  weakeningAt(symbol: CodeSymbol, line: number, callee?: string): Weakening | undefined {
    if (this.#lostGuards.isUncaught(symbol.path, line)) return { ...UNKNOWN_WEAKENING, wasAround: true };
    const place = this.#comparison.formerPlace({ path: symbol.path, line });
    const comparable = this.#frames.of(symbol).flatMap((frame) =>
      this.#frames
        .before(frame)
        .filter(
          ({ symbol: former }) => former.path === place?.path && (former.kind === "file" || covers(former, place.line)),
        )
        .map(
          (former) =>
            [
              { frame: former, line: place?.line ?? line, callee },
              { frame, line, callee },
            ] as const,
        ),
    );
    if (comparable.length === 0) return UNKNOWN_WEAKENING;
    return comparable.flatMap(([before, after]) => this.#guards.weakening(before, after) ?? [])[0];
  }

  /** Whether a symbol is declared as it was, but for names and for words that change no value. Its initializer may be left to others. */
  isDeclaredAlike(symbol: CodeSymbol, withInitializer = true): boolean {
    const [frame] = this.#frames.of(symbol);
    const [former] = frame && !frame.entry ? this.#frames.before(frame) : [];
    if (!frame || !former || isCalledOtherwise(this.#comparison, former.symbol, symbol)) return false;
    const { lexicon, withoutTypes } = conventionsOf(symbol.path);
    const { specifiers } = lexicon;
    const [before, after] = [former, frame].map((own) => {
      const { path, line } = own.symbol;
      const [declarator] = statementsAt(this.#ancestry.fileOf(own.side, path)?.outline.statements ?? [], line);
      const whole = declarator && this.#sources[own.side].tokensIn(path, declarator).map(({ text }) => text);
      const written = withInitializer ? whole : whole && withoutInitializer(whole, own.symbol.name);
      const tokens = written && symbol.kind === "function" && withoutTypes ? withoutTypes(written) : written;
      // Where types tell overloads apart, a prototype's names for its parameters mean nothing.
      const isTyped = symbol.overload !== undefined && symbol.overload === former.symbol.overload;
      const ignored = [...specifiers, ...((isTyped && this.#sources[own.side].parametersOf(own.symbol)) || [])];
      const essential =
        tokens &&
        withoutMembers(withoutIdioms(tokens, lexicon), own.symbol).filter((token) => !ignored.includes(token));
      return essential && this.#frames.keyOf(own, essential);
    });
    return before !== undefined && before === after && !this.#movesParameters(former.symbol, symbol);
  }

  #movesParameters(former: CodeSymbol, symbol: CodeSymbol): boolean {
    const [then = [], now = []] = [this.#sources.base.parametersOf(former), this.#sources.head.parametersOf(symbol)];
    return now.some((name, i) => then[i] !== name && then.includes(name));
  }

  #namesOf(file: FileSide): ReadonlySet<string> {
    return remembered(this.#names, file, () => {
      const globals = file.symbols.filter(({ name, qualifiedName }) => name === qualifiedName);
      return new Set([...globals, ...file.outline.bindings.filter(({ isImport }) => isImport)].map(({ name }) => name));
    });
  }

  /** A call of a new helper is no new call if the helper runs code that the caller ran. */
  #ofExtraction(edge: Edge): Alteration | undefined {
    const entered = this.#frames.of(edge.callee).filter(({ entry }) => entry && isSameSite(entry.edge, edge));
    const moved = entered.filter((frame) => this.#inherits(frame, new Set()));
    return worst(
      moved.map((frame) => {
        // Untouched lines of the helper may now get another value under an old name.
        const used = new Set(this.#sources.base.tokensIn(frame.root.path, frame.root).map(({ text }) => text));
        const parameters = this.#sources.head.parametersOf(frame.symbol) ?? [];
        const isAltered = (name: string): boolean => used.has(name) && this.#frames.keyOf(frame, [name]) !== name;
        const hasOldLines = !this.#ancestry.fileOf("head", frame.symbol.path)?.diff.isWhollyChanged(frame.symbol);
        return { altered: new Set(hasOldLines ? parameters.filter(isAltered) : []) };
      }),
    );
  }

  #inherits(frame: InlinedFrame, seen: Set<CodeSymbol>): boolean {
    if (seen.has(frame.symbol)) return false;
    seen.add(frame.symbol);
    const donors = this.#ancestry.donorsOf(frame.symbol);
    const callees = [...this.#changedCallsIn(frame).keys()].filter((callee) => callee !== undefined);
    const isDonor = (former: InlinedFrame): boolean =>
      donors.has(former.symbol) || callees.some((callee) => this.#changedCallsIn(former).has(callee));
    return (
      this.#frames.before(frame).some(isDonor) ||
      this.#frames.helpersOf(frame).some((helper) => this.#inherits(helper, seen))
    );
  }

  /** By their callee at the base. A line that calls one function twice counts once. */
  #changedCallsIn(frame: InlinedFrame): ReadonlyMap<CodeSymbol | undefined, readonly Call[]> {
    return remembered(this.#calls, frame, () => {
      const { side, symbol } = frame;
      const isChanged = ({ path, startLine, endLine }: Edge): boolean =>
        symbol.kind === "element" ||
        (side === "base" && frame.entry !== undefined) ||
        this.#ancestry.fileOf(side, path)?.diff.firstTouched({ startLine, endLine }) !== undefined;
      const edges = this.#comparison[side].edgesFrom(symbol).filter((edge) => runs(edge) && isChanged(edge));
      const byCallee = groupBy(edges, ({ callee }) => (side === "head" ? this.#ancestry.formerOf(callee) : callee));
      const callsOf = (own: readonly Edge[]): Call[] =>
        uniqueBy(own, ({ line }) => line).map((edge) => ({ frame, edge, line: edge.line, callee: edge.callee.name }));
      return new Map([...byCallee].map(([callee, own]) => [callee, callsOf(own)]));
    });
  }

  /** Pairs calls of one callee, the most alike first. By line at head; those that are left over are new. */
  #match(before: readonly Call[], after: readonly Call[]): Map<number, Alteration> {
    const taken = new Set<Call>();
    const matches = new Map<number, Alteration>();
    const candidatesFor = (call: Call, i: number): Call[] => {
      const first = Math.max(0, Math.min(i - MAX_CANDIDATES / 2, before.length - MAX_CANDIDATES));
      return matches.has(call.line)
        ? []
        : before.slice(first, first + MAX_CANDIDATES).filter((each) => !taken.has(each));
    };
    const pair = (former: Call, call: Call, difference: Alteration): void => {
      taken.add(former);
      matches.set(call.line, difference);
    };
    // Most calls have a twin, and finding that spares comparing the guards of all the others.
    for (const [i, call] of after.entries()) {
      const isTwin = (former: Call): boolean =>
        this.#altered(former, call).size === 0 && !this.#guards.weakens(former, call);
      const twin = candidatesFor(call, i).find(isTwin);
      if (twin) pair(twin, call, SAME);
    }
    const pairs = after.flatMap((call, i) =>
      candidatesFor(call, i).map((former) => {
        const altered = this.#altered(former, call);
        return { former, call, altered, cost: altered.size + (this.#guards.weakens(former, call) ? 1.5 : 0) };
      }),
    );
    for (const { former, call, altered } of pairs.sort((a, b) => a.cost - b.cost)) {
      if (taken.has(former) || matches.has(call.line)) continue;
      pair(former, call, { altered, weakening: this.#guards.weakening(former, call) });
    }
    return matches;
  }

  #altered(before: Call, after: Call): Values {
    if (after.edge.caller.kind === "element") return NO_VALUES;
    const [then, now] = [this.#sources.base.argumentsOf(before.edge), this.#sources.head.argumentsOf(after.edge)];
    if (!then || !now) return new Set([ANY_PARAMETER]);
    const parameters = this.#sources.head.parametersOf(after.edge.callee) ?? [];
    const [callee] = this.#frames.of(after.edge.callee);
    const { receivers } = conventionsOf(after.edge.path).lexicon;
    const argumentOf = ({ frame }: Call, passed: Arguments, key: string): string => {
      const argument = passed.get(key);
      const keys = remembered(this.#argumentKeys, frame, () => new Map<Expression, string>());
      const value = argument ? remembered(keys, argument, () => this.#frames.keyOf(frame, argument)) : "";
      return key === RECEIVER && receivers.includes(value) ? "" : value;
    };
    const alteredSince = (former: Arguments, passed: Arguments): string[] =>
      [...parameters, RECEIVER, ANY_PARAMETER].filter((key) => {
        const meaning = former.has(key) ? undefined : callee?.meanings.get(key);
        return argumentOf(before, former, meaning ? keyOf(meaning) : key) !== argumentOf(after, passed, key);
      });
    const fewest = (passed: Arguments): string[] =>
      then.map((former) => alteredSince(former, passed)).sort((a, b) => a.length - b.length)[0] ?? [];
    return new Set(now.flatMap(fewest));
  }

  #ofStatement(frame: InlinedFrame, statement: Statement): Alteration | undefined {
    for (const key of this.#keysOf(frame, statement)) {
      const before = this.#frames.before(frame).flatMap((former) => this.#changedStatementsIn(former).get(key) ?? []);
      // Of more copies than there were, any could be the new one.
      if (before.length < (this.#changedStatementsIn(frame).get(key)?.length ?? 1)) continue;
      const site = { frame, line: statement.startLine };
      const weakenings = before.slice(0, MAX_CANDIDATES).map((former) => this.#guards.weakening(former, site));
      return weakenings.includes(undefined) ? SAME : { ...SAME, weakening: weakenings[0] };
    }
    return undefined;
  }

  #changedStatementsIn(frame: InlinedFrame): ReadonlyMap<string, readonly FrameLine[]> {
    return remembered(this.#statements, frame, () => {
      const file = this.#ancestry.fileOf(frame.side, frame.symbol.path);
      const changed = overlapping(file?.outline.statements ?? [], frame.symbol).filter(
        (statement) => file?.diff.firstTouched(statement) !== undefined,
      );
      const sites = changed.flatMap((own) =>
        this.#keysOf(frame, own).map((key) => ({ key, frame, line: own.startLine })),
      );
      return groupBy(sites, ({ key }) => key);
    });
  }

  /** Its own tokens, which any layout keeps, and those of its lines with each name spelled out. */
  #keysOf(frame: InlinedFrame, statement: Statement): string[] {
    const tokens = this.#sources[frame.side].expressionIn(frame.symbol.path, statement);
    if (!tokens) return [statement.digest];
    const spelled = this.#frames.keyOf(frame, tokens);
    const isLiteral = !frame.entry || spelled === this.#frames.keyOf({ ...frame, meanings: new Map() }, tokens);
    return [...(isLiteral ? [statement.digest] : []), ` ${spelled}`];
  }
}

interface Call extends FrameLine {
  readonly edge: Edge;
}

/** The members of `struct { … } state;` have declarations of their own. */
function withoutMembers(declaration: Expression, { name }: CodeSymbol): Expression {
  const open = declaration.indexOf("{");
  const close = open < 0 ? undefined : partnerOf(declaration, open);
  const isNamedAfter =
    close !== undefined && declaration.includes(name, close) && !declaration.slice(0, open).includes("=");
  return isNamedAfter ? declaration.toSpliced(open, close - open + 1) : declaration;
}

function isSameSite(a: Edge, b: Edge): boolean {
  return a.caller === b.caller && a.line === b.line;
}

function worst(differences: readonly Alteration[]): Alteration | undefined {
  if (differences.length < 2) return differences[0];
  return {
    altered: new Set(differences.flatMap(({ altered }) => [...altered])),
    weakening: differences.find(({ weakening }) => weakening)?.weakening,
  };
}

/** The `int size` of `int size = 0`, of `int size{0}` and of `int size;`. */
function withoutInitializer(declaration: Expression, name: string): Expression {
  const [head = []] = splitAt(declaration, ["="]);
  const end = head.findIndex((token, i) => head[i - 1] === name && (token === "{" || token === ";"));
  return end < 0 ? head : head.slice(0, end);
}
