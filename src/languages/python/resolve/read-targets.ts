// Where reading or writing a name or an attribute leads: to an initializer, an accessor, or a function taken as a value.
import type { EdgeKind } from "../../resolver.ts";
import type { AttributeExpression, ExpressionId, PythonScope, SiteKind } from "../detail.ts";
import type { Flow } from "./flow.ts";
import { everyMethodNamed, guessedTargets, isData } from "./guesses.ts";
import type { Overrides } from "./hierarchy.ts";
import { SUMMARY } from "./keys.ts";
import { instantiationTargets, modelTargets } from "./libraries/model-targets.ts";
import { madeOf, methodOf, propertyOf } from "./libraries/operands.ts";
import type { Referent } from "./names.ts";
import {
  acrossValues,
  asDispatch,
  type EdgeTarget,
  guessAt,
  initializersOf,
  methodTargets,
  targetsOf,
} from "./targets.ts";
import { type BoundVariable, definitionsIn, type Unit } from "./unit.ts";
import { type AbstractValue, CUT_VALUE, isObject } from "./values.ts";

interface Access {
  readonly accessor: NonNullable<PythonScope["accessor"]>;
  /** The accessor's place among the arguments of `property`. */
  readonly position: number;
  readonly descriptorMethod: string;
  readonly interceptor: string;
  /** The kind of edge to a function that is handed on. */
  readonly handedOnAs?: EdgeKind;
}

const GET: Access = { accessor: "getter", position: 0, descriptorMethod: "__get__", interceptor: "__getattribute__" };
const ACCESSES: Partial<Record<SiteKind, Access>> = {
  value: { ...GET, handedOnAs: "reference" },
  entry: { ...GET, handedOnAs: "registration" },
  write: { accessor: "setter", position: 1, descriptorMethod: "__set__", interceptor: "__setattr__" },
  delete: { accessor: "deleter", position: 2, descriptorMethod: "__delete__", interceptor: "__delattr__" },
};

export function accessTargets(flow: Flow, unit: Unit, id: ExpressionId, kind: SiteKind): EdgeTarget[] {
  const access = ACCESSES[kind] ?? GET;
  const expression = unit.expression(id);
  if (expression.kind === "attribute") {
    const objects = flow.valuesOf(unit, expression.object);
    const known = acrossValues(objects, (object) =>
      object.kind === "module" || object.kind === "super" || isObject(object)
        ? flow.targets.get(object, `${kind} ${expression.name}`, () =>
            memberTargets(flow, object, expression.name, access),
          )
        : [],
    );
    const modelled =
      access.position > 0 ? [] : objects.flatMap((object) => modelledRead(flow, unit, object, expression.name, access));
    const hidden = objects.includes(CUT_VALUE) ? interceptingTargets(flow, unit, expression.name, access) : [];
    return [...known, ...modelled, ...hidden, ...guessedAccess(flow, unit, expression, access)];
  }
  if (expression.kind !== "definition") return referentTargets(flow, flow.names.referents(unit, id), access);
  return access.handedOnAs ? handedOn(flow, unit, id, access.handedOnAs) : [];
}

/** What a library's property runs, and what its method will once it has been handed on: `on_commit(purge.delay)`. */
function modelledRead(flow: Flow, unit: Unit, object: AbstractValue, name: string, access: Access): EdgeTarget[] {
  const { handedOnAs } = access;
  if (object.kind !== "library" && object.kind !== "function" && !isObject(object)) return [];
  const globals = object.kind === "library" ? flow.names.globalsOf(object, name) : [];
  if (globals.length > 0) return referentTargets(flow, globals, access);
  const receivers = object.kind === "function" ? madeOf(flow, object.definition) : [object];
  return receivers.flatMap((receiver) => {
    if (!flow.attributes.isModelled(receiver, name) || flow.attributes.membersOf(receiver, name)?.inherited) return [];
    const [property, method] = [propertyOf(flow, receiver, name), handedOnAs && methodOf(flow, receiver, name)];
    const handed = handedOnAs && method ? modelTargets(flow, { ...method, unit }) : [];
    return [
      ...modelTargets(flow, property && { ...property, unit }),
      ...handed.map((target) => ({ ...target, kind: handedOnAs ?? target.kind })),
    ];
  });
}

function referentTargets(flow: Flow, referents: readonly Referent[], { handedOnAs }: Access): EdgeTarget[] {
  return [...flow.names.variablesBehind(referents)].flatMap((variable) => [
    ...initializersOf(variable, "exact"),
    ...(handedOnAs ? definedTargets(flow, variable, handedOnAs) : []),
  ]);
}

function memberTargets(flow: Flow, object: AbstractValue, name: string, access: Access): EdgeTarget[] {
  if (object.kind === "module") {
    if (access.position > 0) return [];
    const members = flow.names.memberOf(object.stem, name);
    return members.length > 0
      ? referentTargets(flow, members, access)
      : referentTargets(flow, flow.names.memberOf(object.stem, "__getattr__"), { ...access, handedOnAs: "implicit" });
  }
  const members = flow.attributes.membersOf(object, name);
  if (!members) return [];
  const targets = members.variables.flatMap((variable) => {
    const found = variableTargets(flow, variable, access);
    return variable === members.inherited ? found : found.map(asDispatch);
  });
  if (members.overrides) targets.push(...overrideTargets(members.overrides, access));
  if (object.kind !== "instance") return targets;
  const isMissing = access.position === 0 && !members.inherited && members.fields.length === 0;
  const interceptors = isMissing ? [access.interceptor, "__getattr__"] : [access.interceptor];
  // Only the class's own interceptors count: one in a subclass would attach to every attribute of the base.
  const exact = flow.pool.object("instance", object.definition, false);
  return [...targets, ...interceptors.flatMap((method) => methodTargets(flow, exact, method, "implicit"))];
}

function variableTargets(flow: Flow, variable: BoundVariable, access: Access): EdgeTarget[] {
  const accessors = [
    ...definitionsIn(variable).filter(({ scope }) => scope.accessor === access.accessor),
    ...flow.attributes.accessorsOf(variable, access.position),
  ];
  if (accessors.length > 0) return targetsOf(accessors, "implicit", "exact");
  const mayBeDescriptor = variable.values.some((id) =>
    /^(?:call|definition)$/.test(variable.home.unit.expression(id).kind),
  );
  const descriptors = mayBeDescriptor
    ? flow.solve(flow.variable(variable)).filter(({ kind }) => kind === "instance")
    : [];
  const targets = descriptors.flatMap((descriptor) =>
    methodTargets(flow, descriptor, access.descriptorMethod, "implicit"),
  );
  if (access.position > 0) return targets;
  // A descriptor that decorates a method is how that method gets called.
  const kind = access.handedOnAs ?? (targets.length > 0 ? "implicit" : undefined);
  return [...targets, ...initializersOf(variable, "exact"), ...(kind ? definedTargets(flow, variable, kind) : [])];
}

function guessedAccess(
  flow: Flow,
  unit: Unit,
  read: AttributeExpression,
  { accessor, handedOnAs }: Access,
): EdgeTarget[] {
  // A name that anything assigns to is far more often that data than a method taken as a value.
  const methods = handedOnAs ? guessedTargets(flow, unit, read, { role: "method", kind: handedOnAs }) : [];
  return [
    ...guessedTargets(flow, unit, read, { role: accessor, kind: "implicit" }),
    ...(methods.length > 0 && isData(flow, read.name) ? [] : methods),
  ];
}

/** An object that was cut off may have a descriptor of this name, or answer for every name. */
function interceptingTargets({ program }: Flow, unit: Unit, name: string, access: Access): EdgeTarget[] {
  const descriptors = SUMMARY.descriptors(unit.realm, name);
  const hasDescriptors =
    program.isDeclared(access.descriptorMethod) && program.sources.summaries(descriptors).length > 0;
  const methods = [
    access.interceptor,
    ...(access.position === 0 ? ["__getattr__"] : []),
    ...(hasDescriptors ? [access.descriptorMethod] : []),
  ];
  return [
    ...methods.flatMap((method) =>
      program.isDeclared(method) ? everyMethodNamed(unit, "method", method, "implicit") : [],
    ),
    ...(hasDescriptors ? [guessAt(descriptors, "implicit")] : []),
  ];
}

function overrideTargets({ slot, owners }: Overrides, { position, handedOnAs }: Access): EdgeTarget[] {
  const kind =
    (owners.has("method") && handedOnAs) || (owners.has("getter") && "implicit") || (owners.has("constant") && "use");
  return kind && position === 0 ? [{ slot, kind, confidence: "dispatch" }] : [];
}

/** The functions and classes that `def` and `class` bind to the name. What is assigned to it is its initializer's business. */
function definedTargets(flow: Flow, { home: { unit }, values }: BoundVariable, kind: EdgeKind): EdgeTarget[] {
  const defined = values.filter((id) => unit.expression(id).kind === "definition");
  return defined.flatMap((id) => handedOn(flow, unit, id, kind));
}

/** `id` is a definition, perhaps decorated. */
function handedOn(flow: Flow, unit: Unit, id: ExpressionId, kind: EdgeKind): EdgeTarget[] {
  return flow.valuesOf(unit, id).flatMap((value) => {
    if (value === CUT_VALUE)
      return [
        ...targetsOf(flow.names.definitionsAt(unit, id), kind, "exact"),
        guessAt(SUMMARY.callbacks(unit.realm), kind),
      ];
    if (value.kind === "function")
      return value.definition.scope.accessor ? [] : targetsOf([value.definition], kind, "exact");
    if (value.kind !== "class") return [];
    if (flow.isRecord(value.definition)) return targetsOf([value.definition], "use", "exact");
    return instantiationTargets(flow, value).map((target) => ({ ...target, kind }));
  });
}
