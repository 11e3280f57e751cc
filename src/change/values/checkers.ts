// Functions that only check, and what follows where a function checks less.
import type { Place } from "../../graph/steps.ts";
import { remembered, uniqueBy } from "../../support/collections.ts";
import { INDIRECT, type Source } from "../../values/arrival.ts";
import type { Flows } from "../../values/flows.ts";
import {
  type Code,
  isSurelyWritten,
  isVariable,
  partsOf,
  plainSourceOf,
  runsAfter,
  type Value,
} from "../../values/value.ts";
import type { Differences } from "./differences.ts";
import type { Numbering } from "./numbering.ts";
import type { Numbers } from "./numbers.ts";

/** A check may leave its work to others, this deep. */
const MAX_DEPTH = 2;

/** A test of the base by which a function, which is `code` at head, stopped a run that it now lets pass. */
interface LostStop {
  readonly code: Code;
  readonly test: Value;
  readonly anchor: Place;
}

export class Checkers {
  readonly #flows: Flows;
  readonly #known = new Map<Code, boolean>();

  constructor(flows: Flows) {
    this.#flows = flows;
  }

  isCheck(call: Value, depth = 0): boolean {
    const { transfers, files } = this.#flows;
    const codes = call.node.isStatement ? transfers.crossingsOf(call).map(({ callee }) => files.codeOf(callee)) : [];
    return codes.length > 0 && codes.every((code) => code && this.onlyChecks(code, depth));
  }

  onlyChecks(code: Code, depth = 0): boolean {
    return remembered(this.#known, code, () => {
      const { values } = code;
      const checks = new Set(
        depth < MAX_DEPTH ? values.filter((it) => it.kind === "call" && this.isCheck(it, depth + 1)) : [],
      );
      return (checks.size > 0 || values.some(stops)) && !values.some((value) => !checks.has(value) && acts(value));
    });
  }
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
  const former = now.code.line > 0 ? differences.code.formerOf(now.code) : undefined;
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

function stops({ kind, name, control }: Value): boolean {
  return kind === "raise" ? control !== undefined : kind === "condition" && name === "assertion";
}

/** A call in a branch is taken to report the failure: `if (bad) { log(); throw Error(); }`. */
function acts(value: Value): boolean {
  const { kind, node, users, control } = value;
  if (kind === "store" || kind === "emit") return isSurelyWritten(value);
  return node.isStatement === true && control?.name !== "branch" && users.every((user) => user.kind === "output");
}
