// The untouched guards that a changed value opens: conditions on a flag or a constant, and calls of weakened checks.
import type { Span } from "../../languages/facts.ts";
import { Operator, Passed } from "../../languages/flow/nodes.ts";
import { groupBy, uniqueBy } from "../../support/collections.ts";
import { type Arrival, type Arrived, CLOSE, type Source, startOf } from "../../values/arrival.ts";
import { constantOf } from "../../values/constants.ts";
import { type Code, controlsOf, holdersOf, partsOf, runsAfter, type Value } from "../../values/value.ts";
import type { Side } from "../ancestry.ts";
import { type Start, startAt } from "../starts/start.ts";
import { Checkers } from "./checkers.ts";
import type { Differences } from "./differences.ts";
import { checksBy } from "./lost-stops.ts";

export class OpenedGuards {
  readonly #flows: Differences["flows"]["head"];
  readonly #conditions: ReadonlyMap<Value, Arrival>;
  readonly #checks: ReadonlyMap<Code, readonly Source[]>;

  /** `edited` are the calls of checks that were weakened on their own lines. */
  constructor(differences: Differences, arrivals: readonly Arrival[], edited: readonly Source[]) {
    this.#flows = differences.flows.head;
    // A condition that was edited is compared as a guard.
    const untouched = arrivals.filter(({ value }) => value.kind === "condition" && !differences.placeOf("head", value));
    const opened = untouched.filter((arrival) => opensGuard(arrival) && !isOfNewRow(differences, arrival));
    this.#conditions = new Map(opened.map((arrival) => [arrival.value, arrival]));
    // `if not NAME.match(name): raise` passes other names once `NAME` is another pattern.
    const checkers = new Checkers(this.#flows);
    const passed = untouched.filter((it) => it.value.name === "exit" && it.turn !== false && isOfConstant(it));
    const others = uniqueBy(passed, ({ value }) => value.code).flatMap(({ value: { code }, source }) =>
      checkers.onlyChecks(code) ? checksBy(differences, code, source.anchor) : [],
    );
    this.#checks = groupBy([...edited, ...others], ({ value }) => value.code);
  }

  /** The weakened checks that every run to these lines passes first. */
  checksAt(path: string, span: Span): Arrived<Source>[] {
    const isChecked = [...this.#checks.keys()].some(({ file }) => file.path === path);
    const [value] = isChecked ? this.#flows.files.at(path).operandsOn(span) : [];
    return value ? this.#checksBefore(value).map((check) => ({ arrival: startOf(check), role: "guard" })) : [];
  }

  /** The calls under those guards, such as the ones within `#if WITH_CONSOLE`. */
  starts(): Start[] {
    const codes = new Set([...[...this.#conditions.keys()].map(({ code }) => code), ...this.#checks.keys()]);
    const calls = [...codes].flatMap(({ values }) => values.filter(({ kind }) => kind === "call"));
    return calls.flatMap((call) => {
      const [guard] = [...controlsOf(call)].flatMap((control) => this.#conditions.get(control) ?? []);
      const source = guard?.source ?? this.#checksBefore(call)[0];
      if (!source || isThrough(source.value.name, call)) return [];
      const isRewritten = guard?.turn === "either";
      return this.#flows.calls
        .edgesOf(call)
        .map((edge) => ({ ...startAt(edge, "value-changed", source.anchor), isRewritten }));
    });
  }

  #checksBefore(value: Value): Source[] {
    return this.#checks.get(value.code)?.filter((check) => runsAfter(value, check.value)) ?? [];
  }
}

function opensGuard(arrival: Arrival): boolean {
  const { value, distance, turn, isIndirect, isDiffuse, isGuess } = arrival;
  const isOfFlag = turn !== undefined && distance < CLOSE && !isIndirect && !isDiffuse && !isGuess;
  if (turn === false) return false;
  return value.name === "branch" ? isOfFlag || isOfConstant(arrival) : value.name === "exit" && isOfFlag;
}

/** The old cases of `switch (find(OPTIONS, word))` get nothing from a new row of `OPTIONS` that names none of them. */
function isOfNewRow(differences: Differences, arrival: Arrival): boolean {
  const cases = casesAfterLookUp(arrival).filter((each) => !differences.placeOf("head", each));
  if (cases.length === 0) return false;
  const table = arrival.source.value;
  const editedIn = (side: Side): Value[] => {
    const stores = differences.of(side, "store").flatMap(({ value }) => (value.name === table.name ? value.from : []));
    return partsOf(stores).filter((part) => part.from.length === 0 && differences.placeOf(side, part));
  };
  const added = new Set(editedIn("head").map(({ name }) => name));
  const isNamed = ({ from }: Value): boolean => from.slice(1).some(({ name }) => added.has(name));
  return added.size > 0 && editedIn("base").length === 0 && !cases.some(isNamed);
}

function casesAfterLookUp(arrival: Arrival): Value[] {
  const cases: Value[] = [];
  for (let step: Arrival | undefined = arrival; step?.previous && !step.hop; step = step.previous) {
    const { kind, name } = step.value;
    if (kind === "call" || (kind === "operation" && name === Operator.index))
      cases.push(...holdersOf(step.value).flatMap(({ users }) => users.filter((user) => user.name === "case")));
  }
  return cases;
}

function isOfConstant(arrival: Arrival): boolean {
  const { source, distance } = arrival;
  return source.value.kind === "store" && source.value.code.line === 0 && distance <= 1 && !isOnlyLimit(arrival);
}

/** `TABLE[i].handle()` leads to all the old entries' functions too. That of a new entry is a start of its own. */
function isThrough(table: string, { from, node }: Value): boolean {
  let part = node.keys?.[0] === Passed.byPosition ? undefined : from[0];
  if (part?.name === table) return false;
  while (part && part.name !== table && /^(?:load|operation)$/.test(part.kind)) part = part.from[0];
  return part?.name === table;
}

/**
 * What `if (depth < MAX_DEPTH)` guards ran before too. Only greater values of `depth` are new to it,
 * and those are followed as values.
 */
function isOnlyLimit(arrival: Arrival): boolean {
  const isLocal = (part: Value): boolean => part.kind === "read" && constantOf(part) === undefined;
  for (let step: Arrival | undefined = arrival; step?.previous && !step.hop; step = step.previous) {
    const { kind, name, from } = step.value;
    const carrier = step.previous.value;
    if (kind === "operation" && /^[<>]=?$/.test(name))
      return partsOf(from.filter((operand) => operand !== carrier)).some(isLocal);
  }
  return false;
}
