// Which functions a parameter or a member is given. The code that gives one says so in a summary, and the code that
// calls one reads those.
//   retry(upload)                       function retry(job) { job(); }
//   <Field onChange={save} />           props.onChange(value)
//   class Smtp implements Transport     transport.send(mail)

import { addNew } from "../../../support/collections.ts";
import type { CodeSymbol, Sources, Summary } from "../../resolver.ts";
import { encloses } from "../../spans.ts";
import { isTypeScriptTest } from "../conventions.ts";
import type { Call, Site, TermId } from "../detail.ts";
import { type Answers, functionsIn, symbolsIn } from "./answers.ts";
import { isCollection } from "./collections.ts";
import { outermostFunction } from "./edge-set.ts";
import type { AbstractValue, Frame } from "./values.ts";

/** A function, or all that another hole is given. */
export interface Filling {
  readonly symbol?: string;
  readonly hole?: string;
  /** The function in a call of which it is given. */
  readonly taker?: string;
  /** It is the method by which a class implements an interface. */
  readonly isMethod?: true;
  /** It is nested in a function, whose parameters it may call. */
  readonly isClosure?: true;
}

export function fillingsAt(answers: Answers, { term, to }: Site): Summary[] {
  // Most values are plain data. Each has one term for all its uses, whereas each place has its own.
  if (!answers.mayHold(term, (value) => /^(?:function|class|hole)$/.test(value.kind) || isObject(value))) return [];
  const places = answers.valuesOf(to as TermId).filter((value) => value.kind === "hole" || isObjectType(value));
  if (places.length === 0) return [];
  const given = answers.valuesOf(term);
  const objects = given.filter(isObject);
  const fillings = [
    ...filled(answers, places, given),
    ...objects.flatMap((object) => conformed(answers, places, object)),
  ];
  // Passing a collection gives no edge to what it holds, so that is left to the taker.
  const isCovered = fillings.length > 0 && !given.some(isCollection);
  const takers = isCovered ? takersOf(answers, to as TermId) : [];
  if (takers.length === 0) return fillings;
  return takers.flatMap((taker) =>
    fillings.map(({ key, value }) => ({ key, value: { ...(value as Filling), taker } })),
  );
}

function isObject(value: AbstractValue): boolean {
  return value.kind === "instance" || (value.kind === "shape" && !isObjectType(value));
}

function isObjectType(value: AbstractValue): boolean {
  return value.kind === "shape" && value.term.owner === undefined;
}

export function filled(
  answers: Answers,
  places: readonly AbstractValue[],
  given: readonly AbstractValue[],
  isMethod?: true,
): Summary[] {
  const made = given.flatMap((value) =>
    value.kind === "class" ? answers.inference.instanceOf(value.frame, value.term) : [],
  );
  const isNested = (symbol: CodeSymbol): boolean =>
    (outermostFunction(answers.inference.program.unit(symbol.path)?.symbols ?? [], symbol) ?? symbol) !== symbol;
  const fillings: Filling[] = [
    ...symbolsIn([...given, ...answers.memberOf(made, "constructor")]).map((symbol) => ({
      symbol: answers.idOf(symbol),
      isMethod,
      isClosure: isNested(symbol) || undefined,
    })),
    ...given.flatMap((value) => (value.kind === "hole" ? { hole: value.key } : [])),
  ];
  return places.flatMap((place) =>
    place.kind === "hole"
      ? fillings.filter(({ hole }) => hole !== place.key).map((value) => ({ key: place.key, value }))
      : [],
  );
}

/** An object that is taken for an interface gives each of its methods to the member of that name. */
export function conformed(answers: Answers, types: readonly AbstractValue[], object: AbstractValue): Summary[] {
  const members = types.filter(isObjectType).flatMap((type) => answers.membersOf(type));
  return members.flatMap(({ id, frame }) => {
    const places = answers.valuesOf(id, frame).filter(({ kind }) => kind === "hole");
    const given = places.length > 0 ? answers.memberOf([object], frame.unit.variable(id).name) : [];
    return filled(answers, places, given, object.kind === "instance" || undefined);
  });
}

function takersOf(answers: Answers, place: TermId): string[] {
  let term = answers.unit.term(place);
  while (term.kind === "member" || term.kind === "element") term = answers.unit.term(term.of);
  const call = term.kind === "argument" ? (answers.unit.term(term.call) as Call) : undefined;
  return call ? functionsIn(answers.valuesOf(call.callee)).map((symbol) => answers.idOf(symbol)) : [];
}

/** Functions and classes, and the holes that hold more. */
export interface Passed {
  readonly symbols: readonly CodeSymbol[];
  readonly keys: readonly string[];
}

/** For a closure among some values, the code in the arguments of the calls that made it: `save` in `debounce(save)`. */
export function passedToMakers(answers: Answers, values: readonly AbstractValue[], closure: CodeSymbol): Passed {
  const given: AbstractValue[] = [];
  for (const value of values) {
    if (value.kind !== "function" || value.frame.unit.symbolAt(value.term.symbol) !== closure) continue;
    for (let frame: Frame | undefined = value.frame; frame; frame = frame.outer)
      for (const id of frame.call?.term.arguments ?? []) given.push(...answers.valuesOf(id, frame.call?.frame));
  }
  const all = given.flatMap((value) => [value, ...(value.kind === "instance" ? [] : answers.elementsOf(value))]);
  const classes = all.flatMap((value) => (value.kind === "instance" ? answers.classesOf(value) : []));
  return { symbols: [...symbolsIn(all), ...classes], keys: keysOf(all) };
}

export function keysOf(values: readonly AbstractValue[]): string[] {
  return values.flatMap((value) => (value.kind === "hole" ? value.key : []));
}

interface Filler extends Pick<Filling, "isMethod" | "isClosure"> {
  readonly symbol: CodeSymbol;
  /** It comes as an argument of the very function that `user` is, or lies in. Whoever passes it reaches it anyway. */
  readonly isArgument: boolean;
}

/** All that some holes are given, at any remove. The product does not call back into tests. */
export function fillersOf(sources: Sources, keys: readonly string[], user: CodeSymbol): Filler[] {
  const isOwn = (id: string | undefined): boolean => {
    const taker = id === undefined ? undefined : sources.symbolOf(id);
    // Two methods on one line enclose each other.
    return taker?.path === user.path && encloses(taker, user) && user.qualifiedName.startsWith(taker.qualifiedName);
  };
  const fillers: Filler[] = [];
  const pending = keys.map((key) => ({ key, isArgument: false }));
  const seen = new Set(keys.map((key) => `false${key}`));
  for (const from of pending) {
    for (const { symbol: giver, value } of sources.summaries(from.key)) {
      if (giver.path !== user.path && isTypeScriptTest(giver.path)) continue;
      const { symbol: id, hole, taker, isMethod, isClosure } = value as Filling;
      const isArgument = from.isArgument || isOwn(taker);
      const symbol = id === undefined ? undefined : sources.symbolOf(id);
      if (symbol) fillers.push({ symbol, isArgument, isMethod, isClosure });
      else if (hole && addNew(seen, `${isArgument}${hole}`)) pending.push({ key: hole, isArgument });
    }
  }
  return fillers;
}
