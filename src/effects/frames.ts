// Lets code be compared across a refactoring, by spelling both sides as if every helper and temporary were inlined.

import type { Ancestry, BySide, Side } from "../change/ancestry.ts";
import type { Comparison } from "../change/comparison.ts";
import { statementsAt } from "../change/statements.ts";
import type { TokenReader } from "../change/token-reader.ts";
import { runs } from "../graph/directions.ts";
import {
  asOperand,
  assignmentIn,
  type Expression,
  isMemberAccess,
  isName,
  keyOf,
  namesWrittenIn,
} from "../languages/expressions.ts";
import { withoutIdioms } from "../languages/lexicon.ts";
import type { Binding } from "../languages/outline.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { append, countWhile, groupBy, lazy, remembered } from "../support/collections.ts";

/** A symbol's code, as a part of a function that both sides have. */
export interface InlinedFrame {
  readonly side: Side;
  readonly symbol: CodeSymbol;
  /** That function, at the base. */
  readonly root: CodeSymbol;
  /** What stands for a parameter or a local. */
  readonly meanings: ReadonlyMap<string, Expression>;
  /** For a helper that only this side has: the call that enters it. */
  readonly entry?: { readonly edge: Edge; readonly from: InlinedFrame };
}

/** Past these bounds a helper counts as new code, and a local as a new value. */
const MAX_FRAMES = 16;
const MAX_DEPTH = 5;
const MAX_MEANING = 100;

export class Frames {
  readonly #comparison: Comparison;
  readonly #sources: BySide<TokenReader>;
  readonly #ancestry: Ancestry;
  readonly #own = new Map<CodeSymbol, BySide<InlinedFrame> | undefined>();
  readonly #inlined = new Map<InlinedFrame, readonly InlinedFrame[]>();

  constructor(comparison: Comparison, sources: BySide<TokenReader>, ancestry: Ancestry) {
    this.#comparison = comparison;
    this.#sources = sources;
    this.#ancestry = ancestry;
  }

  /** For an old symbol at head, itself. For a new one, a frame for each way by which old symbols call it. */
  of(symbol: CodeSymbol): readonly InlinedFrame[] {
    const own = this.#pairOf(symbol);
    return own ? [own.head] : (this.#extracted().get(symbol) ?? []);
  }

  /** What to compare a frame at head with: its root, and the deleted helpers that the root called. */
  before(frame: InlinedFrame): readonly InlinedFrame[] {
    if (frame.entry) return this.before(frame.entry.from);
    const { base } = this.#pairOf(frame.symbol) as BySide<InlinedFrame>;
    return remembered(this.#inlined, base, () => [base, ...this.#helpersBelow([base])]);
  }

  /** The helpers that only the frame's side has, and that it calls itself. */
  helpersOf(frame: InlinedFrame): InlinedFrame[] {
    const { side, symbol, root } = frame;
    return this.#helperCallsIn(side, symbol).map((edge): InlinedFrame => {
      const [passed = []] = symbol.kind === "element" ? [] : (this.#sources[side].argumentsOf(edge) ?? []);
      const parameters = [...passed].filter(([name, value]) => isName(name) && value.length <= MAX_MEANING);
      const meanings = new Map(parameters.map(([name, value]) => [name, asOperand(this.spell(frame, value))]));
      // The locals that moved along with the code keep their names.
      const kept = new Set([...this.#localsOf("base", root).keys(), ...meanings.keys()]);
      if (side === "head") this.#addTemporaries(side, edge.callee, meanings, kept);
      return { side, symbol: edge.callee, root, meanings, entry: { edge, from: frame } };
    });
  }

  spell({ symbol, meanings }: Pick<InlinedFrame, "symbol" | "meanings">, written: Expression): Expression {
    const { lexicon } = conventionsOf(symbol.path);
    const { plainNumber, scopeAccess } = lexicon;
    const expression = withoutIdioms(written, lexicon);
    const spelled: string[] = [];
    for (const [i, token] of expression.entries()) {
      const field = token === ")" && spelled.at(-1) === "(" && meanings.get(`${expression[i - 2]}()`);
      if (field) {
        spelled.splice(-2, 2, ...field);
        continue;
      }
      // `Time::GT` is `Order::GT` if the change moved it there.
      while (scopeAccess && spelled.at(-1) === scopeAccess && this.#ancestry.hasMoved(token)) spelled.splice(-2);
      const meaning = isMemberAccess(expression[i - 1]) ? undefined : meanings.get(token);
      spelled.push(...(meaning ?? [plainNumber(this.#ancestry.formerName(token), expression[i + 1] === "<<")]));
    }
    return spelled;
  }

  /** A spelled condition on a line, with the value that the statement just above gives to one of its variables. */
  afterAssignment(frame: InlinedFrame, line: number, condition: Expression): Expression {
    const { side, symbol } = frame;
    const statements = this.#ancestry.fileOf(side, symbol.path)?.outline.statements ?? [];
    const [own] = statementsAt(statements, line);
    const above = statements[countWhile(statements, ({ startLine }) => startLine < line) - 1];
    if (!above || above.endLine >= line || above.context !== own?.context) return condition;
    const [assigned, tested] = [above, own].map((each) => this.#sources[side].expressionIn(symbol.path, each) ?? []);
    const assignment = assigned && assignmentIn(assigned);
    // A loop tests later values too.
    const { loops } = conventionsOf(symbol.path).lexicon;
    if (!assignment || tested?.some((token) => loops.includes(token))) return condition;
    const name = this.keyOf(frame, [assignment.name]);
    const isRead = (token: string, i: number): boolean => token === name && !isMemberAccess(condition[i - 1]);
    // After `n = n / 2`, the two `n` differ.
    if (!condition.some(isRead) || assignment.value.includes(assignment.name)) return condition;
    const value = asOperand(this.spell(frame, assignment.value));
    return condition.flatMap((token, i) => (isRead(token, i) ? value : token));
  }

  /** Equal for expressions that mean the same in their frames. */
  keyOf(frame: InlinedFrame, expression: Expression): string {
    return keyOf(this.spell(frame, expression));
  }

  readonly #extracted = lazy(() => {
    const { files } = this.#comparison;
    const touched = files.flatMap(({ head }) => head?.symbols.filter((symbol) => head.diff.firstTouched(symbol)) ?? []);
    const roots = touched.flatMap((symbol) => this.#pairOf(symbol)?.head ?? []);
    return groupBy(this.#helpersBelow(roots), ({ symbol }) => symbol);
  });

  #helpersBelow(roots: readonly InlinedFrame[]): InlinedFrame[] {
    const bySymbol = new Map<CodeSymbol, InlinedFrame[]>();
    let level = roots;
    for (let depth = 0; depth < MAX_DEPTH; depth++) {
      const next: InlinedFrame[] = [];
      for (const helper of level.flatMap((frame) => this.helpersOf(frame))) {
        if ((bySymbol.get(helper.symbol)?.length ?? 0) >= MAX_FRAMES) continue;
        append(bySymbol, helper.symbol, helper);
        next.push(helper);
      }
      level = next;
    }
    return [...bySymbol.values()].flat();
  }

  #pairOf(symbol: CodeSymbol): BySide<InlinedFrame> | undefined {
    return remembered(this.#own, symbol, () => {
      const root = this.#ancestry.formerOf(symbol);
      if (!root) return undefined;
      const locals = { base: this.#localsOf("base", root), head: this.#localsOf("head", symbol) };
      const renames = this.#renamedLocals(root, symbol, locals);
      const meanings = {
        base: new Map<string, Expression>(),
        head: new Map<string, Expression>([...renames].map(([now, then]) => [now, [then]])),
      };
      this.#addGetters("base", root, meanings.base);
      this.#addGetters("head", symbol, meanings.head);
      this.#addTemporaries("base", root, meanings.base, new Set([...locals.head.keys(), ...renames.values()]));
      this.#addTemporaries("head", symbol, meanings.head, new Set([...locals.base.keys(), ...renames.keys()]));
      return {
        base: { side: "base", symbol: root, root, meanings: meanings.base },
        head: { side: "head", symbol, root, meanings: meanings.head },
      };
    });
  }

  #renamedLocals(former: CodeSymbol, symbol: CodeSymbol, locals: BySide<Locals>): Map<string, string> {
    const onlyIn = (own: Locals, other: Locals) => new Set([...own.keys()].filter((name) => !other.has(name)));
    const names = { base: onlyIn(locals.base, locals.head), head: onlyIn(locals.head, locals.base) };
    const diff = this.#ancestry.fileOf("head", symbol.path)?.diff;
    if (!diff || names.base.size === 0) return new Map();
    const [before = [], after = []] = [
      this.#sources.base.parametersOf(former),
      this.#sources.head.parametersOf(symbol),
    ];
    return new Map(
      [...names.head].flatMap((name): [string, string][] => {
        const replaced = before.length === after.length ? before[after.indexOf(name)] : undefined;
        if (replaced && names.base.has(replaced)) return [[name, replaced]];
        const line = locals.head.get(name)?.[0]?.line ?? 0;
        const lines = { base: { path: former.path, line: diff.across(line) }, head: { path: symbol.path, line } };
        return [...(this.#ancestry.renamesBetween(lines, names) ?? [])];
      }),
    );
  }

  /** A call of a getter that only this side has stands for its field. */
  #addGetters(side: Side, symbol: CodeSymbol, meanings: Map<string, Expression>): void {
    for (const callee of new Set(this.#helperCallsIn(side, symbol).map((edge) => edge.callee))) {
      const body = keyOf(this.#sources[side].tokensIn(callee.path, callee).map(({ text }) => text));
      const [, field] = conventionsOf(callee.path).lexicon.getter?.exec(body) ?? [];
      if (field) meanings.set(`${callee.name}()`, [this.#ancestry.formerName(field)]);
    }
  }

  #helperCallsIn(side: Side, symbol: CodeSymbol): Edge[] {
    const isHelper = (callee: CodeSymbol): boolean =>
      (callee.kind === "function" || callee.kind === "element") &&
      (side === "head" ? !this.#ancestry.formerOf(callee) : this.#ancestry.isGone(callee));
    return this.#comparison[side].edgesFrom(symbol).filter((edge) => runs(edge) && isHelper(edge.callee));
  }

  /** A local that only this side has, and that is assigned once, stands for its value. */
  #addTemporaries(side: Side, symbol: CodeSymbol, meanings: Map<string, Expression>, kept: ReadonlySet<string>): void {
    const temporaries = [...this.#localsOf(side, symbol)].filter(([name]) => !kept.has(name));
    if (temporaries.length === 0) return;
    const statements = this.#ancestry.fileOf(side, symbol.path)?.outline.statements ?? [];
    const body = this.#sources[side].tokensIn(symbol.path, symbol).map(({ text }) => text);
    const writes = groupBy(namesWrittenIn(body), (name) => name);
    for (const [name, [binding]] of temporaries) {
      const statement = binding && binding.line > symbol.line ? statementsAt(statements, binding.line)[0] : undefined;
      const tokens = (statement && this.#sources[side].expressionIn(symbol.path, statement)) ?? [];
      const assignment = assignmentIn(tokens);
      if (assignment?.name !== name || writes.get(name)?.length !== 1) continue;
      const value = this.spell({ symbol, meanings }, assignment.value);
      if (value.length <= MAX_MEANING) meanings.set(name, asOperand(value));
    }
  }

  /** Parameters too, in the order of their lines. */
  #localsOf(side: Side, symbol: CodeSymbol): Locals {
    const bindings = (symbol.kind === "function" && this.#ancestry.fileOf(side, symbol.path)?.outline.bindings) || [];
    const countBefore = (limit: number): number => countWhile(bindings, ({ line }) => line < limit);
    const own = bindings.slice(countBefore(symbol.startLine), countBefore(symbol.endLine + 1));
    return groupBy(
      own.filter(({ isImport }) => !isImport),
      ({ name }) => name,
    );
  }
}

type Locals = ReadonlyMap<string, readonly Binding[]>;
