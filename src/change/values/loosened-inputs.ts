// The input that a library checks less than it did, at the places where our code takes it.
//   -    name = forms.SlugField()
//   +    name = forms.CharField()        # more can come to `form.cleaned_data["name"]`, and to no other entry
import { functionsWithin } from "../../graph/enclosing.ts";
import type { Place } from "../../graph/steps.ts";
import { Operator } from "../../languages/flow/nodes.ts";
import type { CheckedInput, CodeSymbol, Constraint } from "../../languages/resolver.ts";
import { covers } from "../../languages/spans.ts";
import { groupBy, lazy, unique } from "../../support/collections.ts";
import type { Source } from "../../values/arrival.ts";
import { holdersOf, plainSourceOf, type Value } from "../../values/value.ts";
import type { Ancestry } from "../ancestry.ts";
import { editNear } from "../anchors.ts";
import type { Comparison } from "../comparison.ts";
import { usesOf } from "../named-uses.ts";

/** `changed` are the other sources, which tell the validators of ours that refuse less. */
export function withLoosenedInputs(comparison: Comparison, ancestry: Ancestry, changed: Source[]): Source[] {
  const { base, head, product, flows } = comparison;
  const [languages, words] = [comparison.changedLanguages(), lazy(() => touchedNames(comparison))];
  const constrained = groupBy(base.code.checkedInputs(languages, words), ({ owner }) => owner);
  if (constrained.size === 0) return changed;
  const untested = changed.filter(({ value, hasLostTest }) => hasLostTest && value.kind === "result");
  const weakened = new Map(untested.map(({ value, anchor }) => [flows.head.files.ownerOf(value), anchor]));
  const loosened = head.code.checkedInputs(languages, words).flatMap((input) => {
    const former = product.has(input.owner) ? ancestry.formerOf(input.owner) : undefined;
    const ways = (former && constrained.get(former))?.filter(({ name }) => name === input.name) ?? [];
    const edit = editOf(comparison, input);
    const losses = ways.map((before) => lossBetween(ancestry, before, input, edit !== undefined));
    // If one of the old ways in took as much, nothing is new.
    const [loss] = losses.includes(undefined) ? [] : losses;
    const anchor = loss
      ? (edit ?? editNear(comparison, [loss.symbol ?? [], former ?? [], ways[0]?.places ?? []].flat()))
      : input.constraints.flatMap(({ symbol }) => (symbol && weakened.get(symbol)) ?? [])[0];
    return anchor ? takersOf(comparison, input).map((value) => ({ value, anchor })) : [];
  });
  return [...changed, ...loosened];
}

/** The first changed line of its declaration. */
function editOf(comparison: Comparison, { owner, name, places }: CheckedInput): Place | undefined {
  const isTouched = owner.kind === "function" && comparison.firstTouched(owner.path, owner) !== undefined;
  const parameters = isTouched ? (comparison.flows.head.files.codeOf(owner)?.parameters ?? []) : [];
  const own = parameters.flatMap((one) => (one.name === name ? { ...one.value, path: owner.path } : []));
  return [...own, ...places].flatMap(({ path, ...span }) => {
    const line = comparison.firstTouched(path, span);
    return line === undefined ? [] : { path, line };
  })[0];
}

/** Those of the changed classes, globals and functions, and of the classes and globals that use such a global. */
function touchedNames(comparison: Comparison): readonly string[] {
  const { files, head: graph } = comparison;
  const symbols = new Set(
    files.flatMap(({ base, head }) =>
      [base, head].flatMap((side) => side?.symbols.filter((one) => side.diff.firstTouched(one) !== undefined) ?? []),
    ),
  );
  for (const symbol of symbols) {
    const isGlobal = symbol.kind === "variable" && graph.symbolsIn(symbol.path)[symbol.index] === symbol;
    for (const { user } of isGlobal ? usesOf(comparison, symbol) : []) if (user.kind !== "function") symbols.add(user);
  }
  return unique([...symbols].flatMap(({ qualifiedName }) => qualifiedName.split(".")[0] || []));
}

/** A constraint that is gone or wider, or a new waiver. What is now parsed needs none of the constraints on a text. */
function lossBetween(
  ancestry: Ancestry,
  before: CheckedInput,
  after: CheckedInput,
  isEdited: boolean,
): Constraint | undefined {
  if (after.constraints.some(({ isTotal }) => isTotal)) return undefined;
  const [wasParsed, isParsed] = [before, after].map(({ constraints }) => constraints.some((one) => one.isParsed));
  const isKeptBy = (then: Constraint) => (now: Constraint) => {
    if (now.name !== then.name)
      return then.symbol !== undefined && now.symbol && ancestry.formerOf(now.symbol) === then.symbol;
    if (then.isUnread || now.isUnread) return !isEdited || (!!then.spelling && then.spelling === now.spelling);
    const slack = (now.most ?? 0) - (then.most ?? 0);
    return slack < 0 || (slack === 0 && (now.isExclusive || !then.isExclusive));
  };
  const demanded = before.constraints.filter(
    ({ isWaiver, isTotal }) => isTotal || !(isWaiver || (isParsed && !wasParsed)),
  );
  return (
    demanded.find((then) => !after.constraints.some(isKeptBy(then))) ??
    after.constraints.find(({ name, isWaiver }) => isWaiver && !before.constraints.some((then) => then.name === name))
  );
}

function takersOf(comparison: Comparison, { owner, name, holders, field }: CheckedInput): Value[] {
  const { files } = comparison.flows.head;
  const readers = owner.kind === "class" ? usersOf(comparison, owner) : [owner];
  const values = readers.flatMap((reader) => files.codeOf(reader)?.values ?? []);
  // What the request itself holds was never checked.
  const held = values.filter(
    ({ kind, name, from }) =>
      /^(?:load|call|parameter)$/.test(kind) && holders.includes(name) && from[0]?.name !== "request",
  );
  const stores = field ? files.at(field.path).accesses("store", name) : [];
  return [
    ...values.filter((value) => owner.kind !== "class" && value.kind === "parameter" && value.name === name),
    ...stores.filter(({ startLine }) => field && covers(field, startLine)),
    ...held.flatMap((holder) => takenFrom(holder, name)),
  ];
}

/** Its methods, the functions that name it, the methods of the classes that do, and what all those call. */
function usersOf(comparison: Comparison, checker: CodeSymbol): CodeSymbol[] {
  const { head, product } = comparison;
  const users = [checker, ...usesOf(comparison, checker).map(({ user }) => user)].flatMap((user) => {
    if (user.kind === "function") return user;
    const symbols = head.symbolsIn(user.path);
    const around = symbols.findLast((one) => one.kind === "class" && covers(one, user.line));
    const related = around ? [around, ...head.basesOf(around)] : [];
    return related.flatMap((own) => functionsWithin(head.symbolsIn(own.path), own));
  });
  const calls = users.flatMap((user) => head.edgesFrom(user));
  const callees = calls.flatMap(({ kind, confidence, callee }) =>
    kind === "call" && confidence === "exact" ? callee : [],
  );
  return unique([...users, ...callees]).filter((user) => user.kind === "function" && product.has(user));
}

/** Where one entry is taken out of a table, or the table is used whole. */
function takenFrom(table: Value, key: string): Value[] {
  return holdersOf(table, true).flatMap((holder) =>
    holder.users.flatMap((user) => {
      const isLookUp = user.from[0] === holder && (user.name === Operator.index || /^(?:get|pop)$/.test(user.name));
      const index = isLookUp && user.from[1] ? plainSourceOf(user.from[1]) : undefined;
      if (/^(?:assign|read|merge|output|condition)$/.test(user.kind)) return [];
      if (index?.kind === "literal") return index.name === `"${key}"` ? user : [];
      return user.kind === "call" && !isLookUp ? holder : user;
    }),
  );
}
