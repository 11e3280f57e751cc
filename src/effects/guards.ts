// Whether the guards of a line let through a run that they stopped at the base.

import type { Analysis } from "../change/analysis.ts";
import type { Ancestry } from "../change/ancestry.ts";
import type { FileSide } from "../change/comparison.ts";
import { guardsOf } from "../change/lost-guards.ts";
import type { TokenReader } from "../change/token-reader.ts";
import type { Place } from "../graph/steps.ts";
import { type Expression, keyOf, splitAt, variablesIn, withoutParentheses } from "../languages/expressions.ts";
import type { Span } from "../languages/facts.ts";
import { isStandIn } from "../languages/guards.ts";
import { catchersOf, conditionIn, type Lexicon, tokenize } from "../languages/lexicon.ts";
import type { Guard } from "../languages/outline.ts";
import { conventionsOf } from "../languages/registry.ts";
import { covering, covers, overlapping } from "../languages/spans.ts";
import { groupBy, remembered } from "../support/collections.ts";
import { atom, type Formula, formulaOf, impliedBy, unmetPartsOf } from "./conditions.ts";
import type { Frames, InlinedFrame } from "./frames.ts";

/** A line in a frame. `callee` is the name of the call on it that is meant, if one is. */
export interface FrameLine {
  readonly frame: InlinedFrame;
  readonly line: number;
  readonly callee?: string;
}

/** A guard of the base that nothing at head makes up for. */
export interface Weakening {
  /** It stood around the line, and not merely above it. */
  readonly wasAround: boolean;
  /** Fewer branches stand around the line than did. */
  readonly isDeleted?: boolean;
  /** Another took its place, of which we cannot tell whether it is weaker or stricter. */
  readonly isRewritten: boolean;
  /**
   * It was not there to keep runs from this line, so it tells against nothing but what it checked. Such are a rewritten
   * assertion, a guard with other casts, and a stop in an earlier block that remains under a rewritten condition or
   * checked that block's own work.
   */
  readonly isIncidental?: boolean;
  /** All that was lost are branches. */
  readonly isOfBranches?: boolean;
  /** All that was lost are assertions. */
  readonly isOfAssertions?: boolean;
  /** The names that it checked. */
  readonly checked: ReadonlySet<string>;
}

export const UNKNOWN_WEAKENING: Weakening = { wasAround: false, isRewritten: false, checked: new Set() };

/** A guard in the words of its frame. */
interface Check {
  readonly frame: InlinedFrame;
  readonly guard: Guard;
  readonly key: string;
  /** A run gets through if one of these holds. */
  readonly anyOf: readonly Formula[];
  /** For each of those: its tokens, its key without a negation, and the key of a branch that rules it out. */
  readonly conditions: readonly Expression[];
  readonly signlessKeys: readonly string[];
  readonly contraryKeys: readonly string[];
}

interface Loss {
  readonly before: FrameLine;
  /** All the checks of the line, at the base and at head. */
  readonly former: readonly Check[];
  readonly present: readonly Check[];
  /** Those that only the base has, and only the head. */
  readonly missing: readonly Check[];
  readonly gained: readonly Check[];
  /** The missing ones that the gained do not imply. */
  readonly lost: readonly Check[];
  readonly isImplied: (conclusion: Formula) => boolean;
}

/** Listing the guards of every line takes their number squared. In a function with more, any edit to one weakens. */
const MAX_GUARDS = 400;

export class Guards {
  readonly #ancestry: Ancestry;
  readonly #frames: Frames;
  readonly #base: TokenReader;
  readonly #values: Analysis["values"];
  readonly #controlled = new Map<FileSide, readonly (Span & { readonly guard: Guard })[]>();
  readonly #checks = new WeakMap<InlinedFrame, Map<Guard, Check>>();
  readonly #readings = new WeakMap<Check, readonly Check[]>();
  readonly #checksByLine = new WeakMap<InlinedFrame, Map<number, readonly Check[]>>();
  readonly #losses = new WeakMap<readonly Check[], Map<readonly Check[], Loss | undefined>>();
  readonly #weakenings = new WeakMap<Loss, Weakening | undefined>();
  readonly #helpers = new WeakMap<InlinedFrame, readonly InlinedFrame[]>();
  readonly #isTooLong = new WeakMap<InlinedFrame, boolean>();

  constructor({ ancestry, sources, values }: Analysis, frames: Frames) {
    this.#base = sources.base;
    this.#values = values;
    this.#ancestry = ancestry;
    this.#frames = frames;
  }

  weakening(before: FrameLine, after: FrameLine): Weakening | undefined {
    const loss = this.#lossBetween(before, after);
    if (loss === "unknown") return UNKNOWN_WEAKENING;
    return (
      loss &&
      remembered(this.#weakenings, loss, () => {
        const weakening = this.#describe(loss);
        const isEdited = weakening.isRewritten || loss.gained.some((check) => !isHandler(check));
        return isEdited && !weakening.isIncidental && this.#computesAlike(loss, after) ? undefined : weakening;
      })
    );
  }

  #computesAlike({ before, lost }: Loss, after: FrameLine): boolean {
    const [base, head] = [before, after].map(({ frame, line }) => ({ path: frame.symbol.path, line })) as [
      Place,
      Place,
    ];
    const isPlain =
      !before.frame.entry && !after.frame.entry && lost.every((check) => !isHandler(check) && !isNestedStop(check));
    return isPlain && this.#values.keepsConditions({ base, head }, lost.length);
  }

  /** Whether there may be a `weakening`, for much less work. */
  weakens(before: FrameLine, after: FrameLine): boolean {
    return this.#lossBetween(before, after) !== undefined;
  }

  #lossBetween(before: FrameLine, after: FrameLine): Loss | "unknown" | undefined {
    if (this.#hasTooMany(before.frame) || this.#hasTooMany(after.frame)) {
      const [then, now] = [before, after].map(
        ({ frame, line }) => covering(this.#fileOf(frame)?.outline.statements ?? [], line).at(-1)?.context,
      );
      return then === now ? undefined : "unknown";
    }
    const [former, present] = [this.#checksAt(before), this.#checksAt(after)];
    const known = remembered(this.#losses, former, () => new Map<readonly Check[], Loss | undefined>());
    return remembered(known, present, () => this.#compare(before, former, after, present));
  }

  #compare(before: FrameLine, former: readonly Check[], after: FrameLine, present: readonly Check[]): Loss | undefined {
    // Equal tokens need not be the same check: `if (rc) return rc;` follows each call anew. So they are counted.
    const unmatched = groupBy(present, ({ key }) => key);
    const missing = former.filter(({ key }) => !unmatched.get(key)?.pop()).filter((check) => !isOutdone(check, former));
    if (missing.length === 0) return undefined;

    // Only what was gained makes up for a loss. What an outer condition saw may have changed since.
    const handlers = present.filter(isHandler);
    const gained = [...unmatched.values(), handlers, this.#checksInHelpers(after)].flat();
    const [asItWas, asItIs] = [formulasAmong(former), formulasAmong(present)];
    const isImplied = impliedBy(gained.flatMap((check) => this.#readingsOf(check)).map(asItIs));
    const lost = missing.filter((check) => !this.#readingsOf(check).map(asItWas).some(isImplied));
    return lost.length > 0 ? { before, former, present, missing, gained, lost, isImplied } : undefined;
  }

  #describe({ before, former, present, missing, gained, lost, isImplied }: Loss): Weakening {
    const [wasImplied, asItIs] = [impliedBy(missing.map(formulasAmong(former))), formulasAmong(present)];
    const replacements = gained.filter((check) => !isHandler(check) && !wasImplied(asItIs(check)));
    const innermostOf = ({ anyOf }: Check): string => JSON.stringify(anyOf.at(-1));
    const remaining = new Set(replacements.filter(isNestedStop).map(innermostOf));
    const nested = lost.filter((check) => isNestedStop(check) && !check.conditions.flat().some(isStandIn));
    const ofBlocks = new Set(
      nested.filter((stop) => remaining.has(innermostOf(stop)) || this.#isStatusCheck(stop, before)),
    );
    const isReplaced = ({ guard }: Check): boolean => replacements.some((other) => other.guard.kind === guard.kind);
    const { lexicon } = conventionsOf(before.frame.symbol.path);
    const { withoutCasts = (key: string) => key } = lexicon;
    const uncastOf = ({ guard, conditions }: Check): string =>
      conditions.map((condition, i) => `${Math.sign(guard.anyOf[i] ?? 0)} ${withoutCasts(keyOf(condition))}`).join();
    const recast = new Set(replacements.map(uncastOf));
    const isIncidental = (check: Check): boolean =>
      ofBlocks.has(check) || recast.has(uncastOf(check)) || (check.guard.kind === "assertion" && isReplaced(check));
    const branches = present.filter(({ guard }) => guard.kind === "branch");
    const stillChecked = new Set([...branches, ...gained].flatMap(({ signlessKeys }) => signlessKeys));
    const conditions = lost
      .filter((check) => !isHandler(check))
      .flatMap((check) => {
        const own = check.conditions.slice(0, ofBlocks.has(check) ? -1 : undefined);
        return own.flatMap((condition, i) =>
          stillChecked.has(check.signlessKeys[i] as string)
            ? []
            : unmetPartsOf(condition, (check.guard.anyOf[i] ?? 0) < 0, isImplied, lexicon),
        );
      });
    return {
      wasAround: lost.some((check) => check.guard.kind === "branch" || isHandler(check)),
      isDeleted: countOfBranches(present) < countOfBranches(former),
      isRewritten: lost.every((check) => isReplaced(check) || isIncidental(check)),
      isIncidental: lost.every(isIncidental),
      isOfBranches: lost.every(({ guard }) => guard.kind === "branch"),
      isOfAssertions: lost.every(({ guard }) => guard.kind === "assertion"),
      checked: new Set(conditions.flatMap((condition) => variablesIn(condition, lexicon))),
    };
  }

  /** The exit of `if (a) { rc = f(); if (rc) return rc; }`, for a line below that. */
  #isStatusCheck({ guard, conditions }: Check, { frame, line }: FrameLine): boolean {
    const { path } = frame.symbol;
    const [status, ...others] = variablesIn(conditions.at(-1) ?? [], conventionsOf(path).lexicon);
    if (status === undefined || others.length > 0) return false;
    const [block] = this.#checksAt({ frame, line: guard.startLine })
      .map((check) => check.guard)
      .filter(({ kind, controls }) => kind === "branch" && !controls.some((span) => covers(span, line)))
      .sort((a, b) => a.startLine - b.startLine);
    const work = block && this.#base.expressionIn(path, { startLine: block.endLine + 1, endLine: guard.startLine });
    return work?.some((token, i) => token === status && work[i + 1] === "=") ?? false;
  }

  /** Guards are known by line, but the `f(x)` of `if (f(x) && y)` does not guard itself. */
  #checksAt({ frame, line, callee }: FrameLine): readonly Check[] {
    const all = this.#checksOfLine(frame, line);
    if (callee === undefined) return all;
    const isItself = (check: Check): boolean =>
      covers(check.guard, line) &&
      check.frame === frame &&
      check.conditions.some((tokens) => tokens.includes(this.#ancestry.formerName(callee)));
    return all.some(isItself) ? all.filter((check) => !isItself(check)) : all;
  }

  /** Nor does an assertion. Each line has a list of its own, under which what follows from it is remembered. */
  #checksOfLine(frame: InlinedFrame, line: number): readonly Check[] {
    const known = remembered(this.#checksByLine, frame, () => new Map<number, readonly Check[]>());
    return remembered(known, line, () => {
      const file = this.#fileOf(frame);
      const controlled = file ? remembered(this.#controlled, file, () => controlledSpansOf(file)) : [];
      const own = covering(controlled, line)
        .filter(({ guard }) => guard.kind !== "assertion" || !covers(guard, line))
        .map(({ guard }) => this.#checkOf(frame, guard));
      const { entry, symbol } = frame;
      return entry
        ? [...own, ...this.#checksAt({ frame: entry.from, line: entry.edge.line, callee: symbol.name })]
        : own;
    });
  }

  /** A check that moved into a new helper is taken to stop the lines after the helper's call. */
  #checksInHelpers({ frame, line }: FrameLine): Check[] {
    return remembered(this.#helpers, frame, () => this.#frames.helpersOf(frame))
      .filter((helper) => (helper.entry?.edge.line ?? line) < line && !this.#hasTooMany(helper))
      .flatMap((helper) =>
        this.#guardsIn(helper)
          .filter(({ kind, anyOf }) => (kind === "exit" || kind === "assertion") && anyOf.length > 0)
          .map((guard) => this.#checkOf(helper, guard)),
      );
  }

  #checkOf(frame: InlinedFrame, guard: Guard): Check {
    return remembered(
      remembered(this.#checks, frame, () => new Map()),
      guard,
      () => {
        const { lexicon } = conventionsOf(frame.symbol.path);
        const texts = this.#fileOf(frame)?.outline.conditions ?? [];
        const conditions = guard.anyOf.map((reference) => {
          const tokens = tokenize(texts[Math.abs(reference) - 1] ?? "", lexicon).map(({ text }) => text);
          return this.#frames.spell(frame, conditionIn(tokens, lexicon));
        });
        const anyOf = formulasOf(frame, guard, conditions);
        const signlessKeys = anyOf.map((formula) => JSON.stringify("not" in formula ? formula.not : formula));
        const contraryKeys = anyOf.map((formula) => JSON.stringify([negationOf(formula)]));
        return { frame, guard, key: JSON.stringify(anyOf), anyOf, conditions, signlessKeys, contraryKeys };
      },
    );
  }

  /** A check as written, and with the values that its conditions were just given: `rc = f(); if (rc)` tests `f()`. */
  #readingsOf(check: Check): readonly Check[] {
    return remembered(this.#readings, check, () => {
      const { frame, guard, conditions } = check;
      const around = this.#guardsIn(frame).filter(
        (other) => other.kind === "branch" && other.controls.some((span) => covers(span, guard.startLine)),
      );
      const inlined = conditions.map((condition, i) => {
        const isIt = ({ anyOf }: Guard): boolean => Math.abs(anyOf[0] ?? 0) === Math.abs(guard.anyOf[i] ?? 0);
        const line = ((guard.kind !== "branch" && around.findLast(isIt)) || guard).startLine;
        return this.#frames.afterAssignment(frame, line, condition);
      });
      const isSame = inlined.every((condition, i) => condition === conditions[i]);
      return isSame ? [check] : [check, { ...check, anyOf: formulasOf(frame, guard, inlined) }];
    });
  }

  #hasTooMany(frame: InlinedFrame): boolean {
    return remembered(this.#isTooLong, frame, () => this.#guardsIn(frame).length > MAX_GUARDS);
  }

  #guardsIn(frame: InlinedFrame): Guard[] {
    return overlapping(this.#fileOf(frame)?.outline.guards ?? [], frame.symbol);
  }

  #fileOf({ side, symbol }: InlinedFrame): FileSide | undefined {
    return this.#ancestry.fileOf(side, symbol.path);
  }
}

function formulasOf({ symbol }: InlinedFrame, guard: Guard, conditions: readonly Expression[]): Formula[] {
  const { lexicon } = conventionsOf(symbol.path);
  return conditions.map((condition, i) => {
    if (guard.kind === "handler") return handlerOf(condition, lexicon);
    const formula = formulaOf(condition, lexicon);
    return (guard.anyOf[i] ?? 0) < 0 ? negationOf(formula) : formula;
  });
}

/** An exit need not repeat the branches that the line is in too: in `if (a) { if (b) return; f(); }` it says `!b`. */
function formulasAmong(all: readonly Check[]): (check: Check) => Formula {
  const taken = new Set(all.flatMap((other) => (other.guard.kind === "branch" ? other.key : [])));
  return ({ guard, anyOf, contraryKeys }) => {
    if (guard.kind === "branch" || anyOf.length < 2) return { any: anyOf };
    return { any: anyOf.filter((_, i) => i === anyOf.length - 1 || !taken.has(contraryKeys[i] as string)) };
  };
}

function isNestedStop({ guard, anyOf }: Check): boolean {
  return (guard.kind === "exit" || guard.kind === "assertion") && anyOf.length > 1;
}

/** The assertion of `if (a) { assert(b); return; }` kept nothing from the lines below that the `return` does not. */
function isOutdone(check: Check, all: readonly Check[]): boolean {
  const { anyOf, startLine } = check.guard;
  const endsItsBlock = ({ frame, guard }: Check): boolean =>
    guard.kind === "exit" &&
    frame === check.frame &&
    guard.startLine > startLine &&
    (guard.anyOf.length === anyOf.length - 1 || (guard.anyOf.length < anyOf.length && returns(frame, guard))) &&
    guard.anyOf.every((condition, i) => condition === anyOf[i]);
  return isNestedStop(check) && all.some(endsItsBlock);
}

/** Whether an exit under some condition keeps runs from all the rest of its function, as a `continue` does not. */
function returns({ symbol }: InlinedFrame, { anyOf, controls }: Guard): boolean {
  return anyOf.length > 0 && controls.some((span) => covers(span, symbol.endLine));
}

function isHandler({ guard }: Check): boolean {
  return guard.kind === "handler";
}

function negationOf(formula: Formula): Formula {
  return "not" in formula ? formula.not : { not: formula };
}

function controlledSpansOf(file: FileSide): (Span & { guard: Guard })[] {
  return guardsOf(file).flatMap((guard) => guard.controls.map((span) => ({ ...span, guard })));
}

/** A handler promises that each of its types is caught, or else that all are. */
function handlerOf(types: Expression, lexicon: Lexicon): Formula {
  const { catchAll, binders } = lexicon;
  const [caught = []] = splitAt(types, binders.before);
  const everything = atom("catch");
  const all = splitAt(withoutParentheses(caught), [","])
    .filter((type) => type.length > 0)
    .map(keyOf)
    .map((type) => (catchAll.includes(type) ? [] : catchersOf(type, lexicon)))
    .map((catchers) => ({ any: [everything, ...catchers.map((type) => atom(`catch ${type}`))] }));
  return { all };
}

function countOfBranches(checks: readonly Check[]): number {
  return new Set(checks.flatMap(({ guard }) => (guard.kind === "branch" ? guard.startLine : []))).size;
}
