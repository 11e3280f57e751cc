// The places in one file that make an agent or change one. They are found by their form; no value is followed.

import {
  type Call,
  callAt,
  callAtSite,
  type Definition,
  type ExpressionId,
  keywordOf,
  type PlacedSite,
  receiverClassOf,
  storesIn,
  UNKNOWN,
  type Unit,
} from "../../languages/python/code.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { uniqueBy } from "../../support/collections.ts";
import { localValuesOf, originalNameOf, partialAt, variableHolding } from "./expressions.ts";
import type { ApplicationCode } from "./python.ts";
import {
  type Capability,
  isCapability,
  namesAgentClass,
  type Sdk,
  sdkOfClassAt,
  sdkOfSubclass,
  sdkUsedBy,
} from "./sdk.ts";

export interface AgentWiring {
  readonly constructions: readonly Construction[];
  readonly rewires: readonly Rewire[];
  readonly subclasses: readonly Definition[];
  /** False when there are none of these, or only uses of a subclass that another file defines. */
  readonly isDirect: boolean;
}

/** A call that makes an agent: of its class, of `super().__init__`, or one that copies another agent. */
export interface Construction {
  readonly call: Call;
  readonly site: PlacedSite;
  /** Unknown for a copy in a file that imports neither SDK. */
  readonly sdk: Sdk | undefined;
  /** The agent that a copy starts from. */
  readonly original?: ExpressionId;
}

/** A statement that changes a capability of an object that exists already. */
export interface Rewire {
  readonly unit: Unit;
  readonly line: number;
  readonly object: ExpressionId;
  readonly capability: Capability;
  /** What it puts in: one entry, or a list of them. Both are absent when it only takes something out. */
  readonly entry?: ExpressionId;
  readonly list?: ExpressionId;
}

const COPYING = new Set(["clone", "replace", "model_copy"]);
const REMOVING = new Set(["remove", "pop", "clear"]);

export function wiringIn(code: ApplicationCode, unit: Unit): AgentWiring {
  const sites = uniqueBy(code.sitesIn(unit), (site) => `${site.kind} ${site.method} ${site.expression} ${site.line}`);
  sites.sort((a, b) => a.line - b.line);
  const subclasses = unit.definitions.filter(
    (definition) =>
      definition.scope.bases?.some((base) => /(Agent|Workflow)$/.test(originalNameOf(unit, base))) &&
      sdkOfSubclass(code, definition),
  );
  const constructions = sites.flatMap((site): Construction | never[] => {
    const call = callAtSite(unit, site);
    if (!call) return [];
    const original = originalOf(code, call);
    if (original !== undefined) return { call, site, sdk: sdkUsedBy(unit), original };
    const sdk = sdkConstructedBy(code, call, site.owner);
    return sdk ? { call, site, sdk } : [];
  });
  const rewires = [...additionsIn(unit), ...sites.flatMap((site) => removalsAt(unit, site))];
  const named = [
    ...constructions.flatMap(({ call, original }) => (original === undefined ? classCalledBy(call) : [])),
    ...subclasses.flatMap(({ scope }) => scope.bases ?? []),
  ];
  const hasCopy = constructions.some(({ original }) => original !== undefined);
  const isDirect = hasCopy || rewires.length > 0 || named.some((id) => namesAgentClass(unit, id));
  return { constructions, rewires, subclasses, isDirect };
}

/** The object on which a copying method is called, whatever the copy overrides. */
export function copiedBy({ unit, callee, positional }: Call): ExpressionId | undefined {
  const name = originalNameOf(unit, callee);
  const method = unit.expression(callee);
  if (!COPYING.has(name)) return undefined;
  return name === "replace" || method.kind !== "attribute" ? positional[0] : method.object;
}

function classCalledBy({ unit, callee }: Call): ExpressionId {
  return partialAt(unit, callee)?.positional[0] ?? callee;
}

function sdkConstructedBy(code: ApplicationCode, call: Call, caller: CodeSymbol): Sdk | undefined {
  const { unit, callee } = call;
  if (unit.spelling(callee) === "__init__") {
    const subclass = unit.definitionOf(caller)?.owner;
    return subclass && sdkOfSubclass(code, subclass);
  }
  const sdk = sdkOfClassAt(code, unit, classCalledBy(call));
  if (sdk || !call.keywords?.some(([name]) => isCapability(name, unit))) return sdk;
  // A subclass with an `__init__` is read there, with the arguments of each of its callers.
  const [found] = code.denotationsOf(unit, callee);
  if (found?.kind !== "definition") return undefined;
  return code.initializingClassOf(found.definition) ? undefined : sdkOfSubclass(code, found.definition);
}

/** The original, if the call copies something and gives the copy capabilities or a model of its own. */
function originalOf(code: ApplicationCode, call: Call): ExpressionId | undefined {
  const { unit } = call;
  const original = copiedBy(call);
  if (original === undefined || call.keywords?.some(([name]) => isCapability(name, unit))) return original;
  // Settings are copied with another `model` too, but not by `clone`. A copy without a variable has no name for a row.
  const hasOwnModel = unit.spelling(call.callee) === "clone" && keywordOf(call, "model") !== undefined;
  if (hasOwnModel && variableHolding(unit, call.id)) return original;
  const update = keywordOf(call, "update");
  if (update === undefined) return undefined;
  const overrides = unit.expression(update);
  const mayOverride =
    overrides.kind === "display"
      ? overrides.keys?.some((key) => unit.literal(key) === undefined || isCapability(unit.literal(key), unit))
      : localValuesOf(unit, original).some((id) => {
          const made = callAt(unit, id);
          return made && sdkOfClassAt(code, unit, made.callee);
        });
  return mayOverride ? original : undefined;
}

function additionsIn(unit: Unit): Rewire[] {
  return storesIn(unit).flatMap(({ object, attribute, value, line }): Rewire[] => {
    if (attribute === undefined) return capabilitiesAt(unit, object).map((of) => ({ ...of, line, entry: value }));
    return isCapability(attribute, unit) ? [{ unit, object, capability: attribute, line, list: value }] : [];
  });
}

/** Also `+=` on an alias, for which the facts have no store: `tools = agent.tools; tools += more`. */
function removalsAt(unit: Unit, site: PlacedSite): Rewire[] {
  const { kind, method, expression, line } = site;
  const at = (id: ExpressionId): Rewire[] => capabilitiesAt(unit, id).map((of) => ({ ...of, line }));
  if (kind === "delete" || method === "__delitem__") return at(expression);
  if (method === "__iadd__") return unit.storesTo(unit.spelling(expression)).length > 0 ? [] : at(expression);
  const call = callAtSite(unit, site);
  if (!call) return [];
  const callee = unit.expression(call.callee);
  if (callee.kind === "attribute") return REMOVING.has(callee.name) ? at(callee.object) : [];
  const [object, name] = call.positional;
  const capability = unit.spelling(call.callee) === "delattr" && unit.literal(name);
  return object !== undefined && isCapability(capability, unit) ? [{ unit, object, capability, line }] : [];
}

/** Whose capability an expression is: `x.tools` itself, or an alias of it. */
function capabilitiesAt(unit: Unit, id: ExpressionId): Omit<Rewire, "line">[] {
  return localValuesOf(unit, id).flatMap((value) => {
    const read = unit.expression(value);
    return read.kind === "attribute" && isCapability(read.name, unit)
      ? { unit, object: read.object, capability: read.name }
      : [];
  });
}

/** The class of which an expression is `self`, or an alias of that. */
export function classOfReceiver(unit: Unit, id: ExpressionId): Definition | undefined {
  return receiverClassOf(unit, localValuesOf(unit, id)[0] ?? UNKNOWN);
}
