// The checks whose own code lets more requests to a route through than it did.
import { functionsWithin } from "../../graph/enclosing.ts";
import type { Place } from "../../graph/steps.ts";
import { AUTHENTICATIONS } from "../../languages/models.ts";
import { conventionsOf } from "../../languages/registry.ts";
import type { AccessCheck, CodeSymbol, ResolvedEntryPoint } from "../../languages/resolver.ts";
import { wordsOf } from "../../languages/text.ts";
import { groupBy, lazy, remembered, unique } from "../../support/collections.ts";
import type { Arrival } from "../../values/arrival.ts";
import type { Code, Value } from "../../values/value.ts";
import type { Comparison } from "../comparison.ts";
import type { ChangedValues } from "../values/changed-values.ts";
import { type Choice, choiceAt } from "./choices.ts";
import { answersForView, refuses, sharesContinuation } from "./exits.ts";
import { type Outcomes, Refusals, type RefusalTerms } from "./refusals.ts";
import { RouteTexts } from "./route-texts.ts";

export class WeakenedChecks {
  readonly #comparison: Comparison;
  readonly #values: ChangedValues;
  readonly #texts: RouteTexts;
  readonly #functions = new Map<CodeSymbol, readonly CodeSymbol[]>();
  readonly #choices = new Map<Value, Choice | undefined>();

  constructor(comparison: Comparison, values: ChangedValues, routes: readonly ResolvedEntryPoint[]) {
    this.#comparison = comparison;
    this.#values = values;
    this.#texts = new RouteTexts(routes);
  }

  /** The edit by which one of a route's checks came to pass more. */
  anchorAt(route: ResolvedEntryPoint): Place | undefined {
    for (const guard of route.guards) {
      const { symbol, predicates = [], chosenBy } = guard;
      const own = [symbol ?? [], predicates].flat().flatMap((one) => this.#functionsOf(one));
      for (const part of unique([...own, ...(chosenBy ? [chosenBy] : [])])) {
        const anchor = this.#mayDiffer(part) ? this.#weakening(part, guard, route) : undefined;
        if (anchor) return anchor;
      }
    }
    return undefined;
  }

  /** Those in it and in its bases, and the ones that they call in order to refuse. */
  #functionsOf(check: CodeSymbol): readonly CodeSymbol[] {
    return remembered(this.#functions, check, () => {
      const { head } = this.#comparison;
      const own = [check, ...head.basesOf(check)].flatMap((owner) =>
        functionsWithin(head.symbolsIn(owner.path), owner),
      );
      const isRefusal = (value: Value): boolean => value.kind === "raise" && refuses(value);
      const refusing = own
        .flatMap((one) => this.#calleesOf(one))
        .filter(
          (callee) => this.#isAffected(callee) && this.#codesOf(callee).some(({ values }) => values.some(isRefusal)),
        );
      return unique([...own, ...refusing]);
    });
  }

  #calleesOf(caller: CodeSymbol): CodeSymbol[] {
    const calls = this.#comparison.head.edgesFrom(caller);
    return calls.flatMap(({ kind, confidence, callee }) => (kind === "call" && confidence !== "guess" ? callee : []));
  }

  #mayDiffer(symbol: CodeSymbol): boolean {
    return this.#isAffected(symbol) || this.#calleesOf(symbol).some((callee) => this.#isAffected(callee));
  }

  #isAffected(symbol: CodeSymbol): boolean {
    const { path, startLine, endLine } = symbol;
    // A deletion at the end of a function touches no line of it.
    const isTouched = this.#comparison.firstTouched(path, { startLine, endLine: endLine + 1 }) !== undefined;
    return isTouched || this.#arrivalsIn().has(symbol);
  }

  /** At the base and at head, if both have it. */
  #codesOf(symbol: CodeSymbol): [Code, Code] | [] {
    const code = this.#values.flows.files.codeOf(symbol);
    const former = code && this.#values.differences().code.formerOf(code);
    return code && former ? [former, code] : [];
  }

  #weakening(part: CodeSymbol, guard: AccessCheck, route: ResolvedEntryPoint): Place | undefined {
    const [former, code] = this.#codesOf(part);
    if (!former || !code) return undefined;
    const { flows } = this.#comparison;
    const differences = this.#values.differences();
    const { numbers } = differences.code;
    const around: RefusalTerms = {
      differences,
      arrivalAt: (value) => this.#arrivalsAt().get(value),
      choiceAt: (side, test) => remembered(this.#choices, test, () => choiceAt(flows[side], test)),
      mayHold: (aspect, matcher, text) => this.#texts.mayHoldFor(route, aspect, matcher, text),
    };
    const [base, head] = [new Refusals(around, "base"), new Refusals(around, "head")];
    // What is too involved to compare counts as weaker.
    const implies = (a: number, b: number): boolean => numbers.implies(a, b) === true;
    const any = (...formulas: number[]): number => numbers.operation("or", formulas);
    const choosesAsStrictly = (): boolean => {
      const [applied, waived] = [{ isMarked: applies(guard, route) }, { isMarked: waives(route) }];
      const [before, after] = [base.of(former, applied), head.of(code, applied)];
      return (
        implies(any(before.marked, before.raised), any(after.marked, after.raised)) &&
        implies(head.of(code, waived).marked, base.of(former, waived).marked)
      );
    };
    const approvesNoMore = (): boolean =>
      implies(head.of(code, { isAsked: true }).approved, base.of(former, { isAsked: true }).approved);
    const passesNoMore = (): boolean => {
      const [before, after] = [base.of(former, {}), head.of(code, {})];
      const continues = base.met.has("continued") && head.met.has("continued");
      if (continues && !implies(after.continued, before.continued)) return false;
      if (continues && !sharesContinuation(flows.base, former) && !sharesContinuation(flows.head, code)) return true;
      const mayAnswer = continues || base.met.has("answered") || answersForView(code);
      const refusalOf = ({ raised, answered }: Outcomes): number => (mayAnswer ? any(raised, answered) : raised);
      return implies(refusalOf(before), refusalOf(after));
    };
    const isChooser = part === guard.chosenBy;
    const isPredicate = guard.predicates?.includes(part) === true;
    const isAsStrict = isChooser ? choosesAsStrictly() : isPredicate ? approvesNoMore() : passesNoMore();
    if (!isAsStrict) return this.#editIn(head.codes, base.codes);
    // An exit that is not evidently a refusal may be one, so other texts before it are not yet accounted for.
    const hasSameTexts =
      isChooser || isPredicate || (isWithin(base.texts, head.texts) && isWithin(head.texts, base.texts));
    const decisive = isChooser ? (["marked"] as const) : (["raised", "answered", "approved"] as const);
    const isExplained =
      decisive.some((outcome) => base.met.has(outcome)) && hasSameTexts && isWithin(base.tests, head.tests);
    const results = isExplained ? [] : (this.#arrivalsIn().get(part) ?? []);
    return results.find((arrival) => passesMore(arrival, isChooser || isPredicate))?.source.anchor;
  }

  #editIn(now: ReadonlySet<Code>, then: ReadonlySet<Code>): Place | undefined {
    const differences = this.#values.differences();
    const arrived = [...now].flatMap(({ values }) => values.flatMap((value) => this.#arrivalsAt().get(value) ?? []));
    return [
      ...[...now].flatMap((code) => differences.placeOf("head", { ...code, code }) ?? []),
      ...[...then].flatMap((code) => differences.placeOf("base", { ...code, code }) ?? []),
      ...arrived.map(({ source }) => source.anchor),
    ][0];
  }

  readonly #arrivalsAt = lazy(() => new Map([...this.#values.arrivals()].map((arrival) => [arrival.value, arrival])));

  readonly #arrivalsIn = lazy(() =>
    groupBy([...this.#values.arrivals()], ({ value }) => this.#values.flows.files.ownerOf(value)),
  );
}

function isWithin(these: ReadonlySet<number>, those: ReadonlySet<number>): boolean {
  return [...these].every((one) => those.has(one));
}

/** Where a method that chooses the checks names this one or a stricter one, or leaves the choice to its base. */
function applies({ authenticates, chosenBy }: AccessCheck, { guards }: ResolvedEntryPoint): (value: Value) => boolean {
  const least = AUTHENTICATIONS.indexOf(authenticates);
  const names = guards.flatMap((one) => (AUTHENTICATIONS.indexOf(one.authenticates) >= least ? wordsOf(one.name) : []));
  return ({ kind, name }) => (kind === "load" ? names.includes(name) : kind === "call" && name === chosenBy?.name);
}

/** Where, in some branch, it names a class that is no check, or an empty list. */
function waives({ guards }: ResolvedEntryPoint): (value: Value) => boolean {
  const names = guards.flatMap(({ name }) => wordsOf(name));
  return ({ kind, name, from, control }) =>
    control !== undefined &&
    (kind === "load"
      ? /^[A-Z][a-z]/.test(name) && !names.includes(name)
      : /^(?:list|tuple)$/.test(name) && from.length === 0);
}

/** Where no refusal is evident: it returns after fewer tests, or has a new answer that is not a plain refusal. */
function passesMore({ value, source, distance }: Arrival, answers: boolean): boolean {
  if (value.kind !== "result") return false;
  if (!answers) return distance === 0 && source.hasLostTest === true;
  const [answer] = value.from;
  const isOwn = distance === 0 || (distance === 1 && source.value.code.line === 0);
  const { falsy } = conventionsOf(value.code.file.path).lexicon.literals;
  return isOwn && !(answer?.kind === "literal" && falsy.test(answer.name));
}
