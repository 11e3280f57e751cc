// The runs that a function stopped and now lets pass, and the values that then go unchecked.
import type { Place } from "../../graph/steps.ts";
import { uniqueBy } from "../../support/collections.ts";
import { INDIRECT, type Source } from "../../values/arrival.ts";
import { type Code, isVariable, partsOf, plainSourceOf, runsAfter, type Value } from "../../values/value.ts";
import { Checkers, stops } from "./checkers.ts";
import type { Differences } from "./differences.ts";
import type { Numbering } from "./numbering.ts";
import type { Numbers } from "./numbers.ts";

/** A test of the base by which a function, which is `code` at head, stopped a run that it now lets pass. */
interface LostStop {
  readonly code: Code;
  readonly test: Value;
  readonly anchor: Place;
}

/** The calls of a function that only checks, if it lets a run pass that it stopped. */
export function weakenedChecks(differences: Differences, lost: readonly LostStop[]): Source[] {
  const checkers = new Checkers(differences.flows.base);
  return uniqueBy(lost, ({ code }) => code).flatMap(({ code, test, anchor }) =>
    checkers.onlyChecks(test.code) ? checksBy(differences, code, anchor) : [],
  );
}

export function checksBy(differences: Differences, checker: Code, anchor: Place): Source[] {
  return differences
    .crossingsInto(checker)
    .flatMap(({ call }) => (call.node.isStatement ? { value: call, anchor } : []));
}

/** A function keeps an argument that it used to refuse. It may have done so after storing it, as constructors do. */
export function uncheckedStores({ code, test, anchor }: LostStop): Source[] {
  const parametersIn = ({ from }: Value): string[] =>
    partsOf(from)
      .map(plainSourceOf)
      .flatMap(({ kind, name }) => (kind === "parameter" ? name : []));
  const checked = parametersIn(test);
  const keepsIt = (value: Value): boolean =>
    value.kind === "store" && parametersIn(value).some((name) => checked.includes(name));
  return code.values.filter(keepsIt).map((value) => ({ value, anchor, hasLostTest: true, distance: INDIRECT }));
}

/** The loads of a field that is no longer checked when its object is made: by `__post_init__`, or `init_port`. */
export function uncheckedFields(differences: Differences, lost: readonly LostStop[]): Source[] {
  const { flows, code, ancestry } = differences;
  const initializes = ({ name }: Code): boolean => /(?:^|_)(?:init|constructor)(?:_|$)/.test(name);
  const isDeleted = (routine: Code): boolean => {
    const symbol = flows.base.files.symbolOf(routine);
    return !!symbol && ancestry.isGone(symbol);
  };
  const hasNewStop = () =>
    differences.all("head").some(({ value }) => stops(value) && differences.placeOf("head", value));
  const deleted = code.all.base.filter(
    (routine) => !routine.entry && initializes(routine.code) && isDeleted(routine.code) && !hasNewStop(),
  );
  const tests = [
    ...lost.filter(({ test }) => initializes(test.code)),
    ...deleted.flatMap((routine) => editedStopsIn(differences, routine.code)),
  ];
  return tests.flatMap(({ test, anchor }) => {
    const fields = partsOf(test.from).filter(
      (part) => part.kind === "load" && isVariable(part) && flows.base.isOfReceiver(part),
    );
    return differences.loadsOf(fields).map((value) => ({ value, anchor, distance: 1 + INDIRECT }));
  });
}

/** The edited tests of a function that now stops only some of the runs that it stopped, and no others. */
export function lostStops(differences: Differences, now: Numbering): LostStop[] {
  const { numbers, numberings } = differences.code;
  const former = differences.code.formerFunctionOf(now.code);
  const edited = former ? editedStopsIn(differences, former).map((stop) => ({ ...stop, code: now.code })) : [];
  if (!former || edited.length === 0) return [];
  const [before, after] = [numberings.base.whole(former), now].map((routine) => whenStopped(numbers, routine));
  const isWeaker = numbers.implies(after, before) && numbers.implies(before, after) === false;
  const checkers = new Checkers(differences.flows.head);
  const isNewCheck = (it: Value) =>
    it.kind === "call" && differences.placeOf("head", it) && !now.inlined.has(it) && checkers.isCheck(it);
  return isWeaker && !now.code.values.some(isNewCheck) ? edited : [];
}

function editedStopsIn(differences: Differences, former: Code): Omit<LostStop, "code">[] {
  return former.values.filter(stops).flatMap((stop) => {
    const test = stop.kind === "raise" ? (stop.control as Value) : stop;
    const anchor = differences.placeOf("base", stop) ?? differences.placeOf("base", test);
    return anchor ? { test, anchor } : [];
  });
}

/** Itself, or in its new helpers. Undefined if a path to a stop is not known. */
function whenStopped(numbers: Numbers, routine: Numbering): number | undefined {
  const own = routine.code.values
    .filter(stops)
    .map((stop) => [routine.pathTo(stop), ...(stop.kind === "raise" ? [] : [numbers.not(routine.signed(stop))])]);
  const inHelpers = [...routine.inlined].map(([call, helper]) => [routine.pathTo(call), whenStopped(numbers, helper)]);
  return numbers.joined(
    "or",
    [...own, ...inHelpers].map((parts) => numbers.joined("and", parts)),
  );
}

/** Where the caller goes on to use what it gave to such a check. */
export function readsAfter({ value: check, anchor }: Source): Source[] {
  const checked = new Set(
    partsOf(check.from)
      .filter(({ kind }) => kind === "read")
      .map(({ name }) => name),
  );
  const reads = check.code.values.filter((it) => it.kind === "read" && checked.has(it.name) && runsAfter(it, check));
  return reads.map((value) => ({ value, anchor, distance: INDIRECT }));
}
