// The input that libraries check before our code has it: the arguments of routes and commands, and the fields of forms.
import { unique } from "../../../../support/collections.ts";
import { fits, type Validation, wordsIn } from "../../../models.ts";
import type { CheckedInput, Constraint } from "../../../resolver.ts";
import { spanOf } from "../../../spans.ts";
import type { Statics } from "../flow.ts";
import { SUMMARY } from "../keys.ts";
import { firstIn } from "../lineage.ts";
import { type BoundVariable, type Definition, definitionsIn, symbolsOf } from "../unit.ts";
import { declaredConstraints, holeConstraints, validatorConstraint } from "./constraints.ts";
import type { Served, Services } from "./entry-points.ts";
import type { Written } from "./model-uses.ts";
import { textsAt } from "./texts.ts";
import { holesIn } from "./urls.ts";

const LEFT_OUT: Constraint = { name: "left out", isTotal: true };

/** Those of all entry points, and of the classes whose files, or those of whose bases, hold one of the words. */
export function checkedInputsIn(
  statics: Statics,
  { served }: Services,
  words: () => readonly string[],
): CheckedInput[] {
  const { program, hierarchy } = statics;
  const checking = program.sources.summaries(SUMMARY.validating).map(({ symbol }) => symbol);
  const paths = new Set(checking.length > 0 ? words().flatMap((word) => program.sources.mentioning(word)) : []);
  const classes = checking.flatMap((symbol) => (paths.has(symbol.path) && program.definitionOf(symbol)) || []);
  const converting = served.flatMap(({ definition, use }) => (use?.model.converts ? definition : []));
  const dependencies = withDependencies(statics, converting).filter((one) => !converting.includes(one));
  return [
    ...served.flatMap((one) => argumentsOf(statics, one)),
    ...dependencies.flatMap((definition) => argumentsOf(statics, { definition }, true)),
    ...unique(classes.flatMap((one) => hierarchy.family(one))).flatMap((one) => fieldsOf(statics, one)),
  ];
}

function withDependencies({ evident, hierarchy }: Statics, handlers: readonly Definition[]): Definition[] {
  const all = new Set(handlers);
  for (const user of all) {
    const injected = (user.scope.parameters ?? []).flatMap((_, index) => evident.injectedFor(user, index));
    for (const one of injected.flatMap((written) => evident.definitions(written)))
      for (const run of one.scope.parameters ? [one] : hierarchy.methodsOf(one, "__call__", "__init__")) all.add(run);
  }
  return [...all];
}

function argumentsOf(
  statics: Statics,
  { definition, parts = [], use }: Pick<Served, "definition" | "parts" | "use">,
  isConverted = use?.model.converts,
): CheckedInput[] {
  const { unit, scope, symbol } = definition;
  const holes = holesIn(parts);
  const parameters = (isConverted ? (scope.parameters ?? []) : []).filter(
    (_, index) => statics.evident.injectedFor(definition, index).length === 0,
  );
  const call = use?.call;
  const line = call?.unit.lineOf(call.id) ?? 1;
  const mount = call ? [{ path: call.unit.path, line, ...spanOf(line) }] : [];
  return unique([...holes.keys(), ...parameters.map(({ name }) => name)]).map((name) => {
    const [form, parameter] = [holes.get(name), parameters.find((one) => one.name === name)];
    const constraints = [
      ...(form === undefined ? [] : holeConstraints(statics, form)),
      ...declaredConstraints(statics, unit, parameter?.annotation, parameter?.default),
    ];
    return { owner: symbol, name, holders: ["kwargs"], constraints, places: mount };
  });
}

function fieldsOf(statics: Statics, owner: Definition): CheckedInput[] {
  const { hierarchy, names } = statics;
  const validation = hierarchy.modelsOf(owner).find(({ validates }) => validates)?.validates;
  if (!validation) return [];
  const records = optionsOf(statics, owner, validation.from).flatMap(({ unit, id }) => names.definitionsAt(unit, id));
  const [taken = [], skipped = []] = [validation.takes, validation.skips].map((list) =>
    optionsOf(statics, owner, list).flatMap((written) => textsAt(statics, written)),
  );
  const isLeftOut = (name: string) =>
    skipped.includes(name) || (taken.length > 0 && !taken.some((one) => fits(one, name) || one === "__all__"));
  const order = [owner, ...records].flatMap((one) => hierarchy.order(one));
  const members = unique(order.flatMap(({ variables }) => variables.map(({ name }) => name))).flatMap(
    (name) => firstIn(order, name) ?? [],
  );
  const methods = members.flatMap(definitionsIn);
  return members
    .filter((member) => definitionsIn(member).length === 0)
    .map((field) => ({
      owner: owner.symbol,
      name: field.name,
      holders: wordsIn(validation.into),
      field: field.annotation === undefined ? undefined : symbolsOf(field)[0],
      constraints: isLeftOut(field.name) ? [LEFT_OUT] : constraintsOf(statics, field, methods, validation),
      places: symbolsOf(field),
    }));
}

/** What is given to some members of a class within the class: `Meta.fields`. */
function optionsOf({ hierarchy }: Statics, owner: Definition, members: string | undefined): Written[] {
  return wordsIn(members).flatMap((member) => {
    const [outer = "", inner = ""] = member.split(".");
    const variables = hierarchy
      .methodsOf(owner, outer)
      .flatMap((options) => firstIn(hierarchy.order(options), inner) ?? []);
    return variables.flatMap(({ home, values }) => values.map((id) => ({ unit: home.unit, id })));
  });
}

function constraintsOf(
  statics: Statics,
  { name, home, annotation, values }: BoundVariable,
  methods: readonly Definition[],
  { by }: Validation,
): Constraint[] {
  const validators = wordsIn(by).map((form) => form.replace("*", name));
  const isFor = (method: Definition) =>
    statics.evident.decoratorsOf(method).some(({ model, call }) => {
      const named = call?.positional.map((id) => call.unit.literal(id)) ?? [];
      const isNamed = named.length === 0 || named.some((one) => one === name || one === "*");
      return isNamed && validators.includes(model.marks ?? "");
    });
  return [
    ...declaredConstraints(statics, home.unit, annotation, values.at(-1)),
    ...methods.filter((method) => validators.includes(method.name) || isFor(method)).map(validatorConstraint),
  ];
}
