// The tracer's rules for what lists and dictionaries hold: what is written in them, and what is put in later.

import { type ExpressionId, UNKNOWN, type Unit } from "../../../languages/python/code.ts";
import { localValuesOf, withoutStars } from "../expressions.ts";
import { argumentOf, callsAround, parameterAt } from "./calls.ts";
import { type ContainerKey, callOf, isSame, locate, regionOf, step, type TracedTerm, type Tracing } from "./terms.ts";

export function entriesOf(tracer: Tracing, origin: TracedTerm): TracedTerm[] {
  const value = origin.unit.expression(origin.id);
  if (value.kind === "operation" && (value.operator === "add" || value.operator === "or")) {
    return [value.left, value.right].flatMap((id) => tracer.entries(step(origin, id)));
  }
  const written = writtenEntriesOf(tracer, origin);
  if (!written) return [{ ...origin, isUnread: true }];
  const listed = written.map((entry): TracedTerm => {
    return { ...entry, listed: locate(tracer.code, entry) ?? entry.listed };
  });
  return [...listed, ...storesInto(tracer, origin).map(({ value }) => value)].flatMap((entry) => tracer.origins(entry));
}

export function itemsOf(tracer: Tracing, origin: TracedTerm, key: ContainerKey | undefined): TracedTerm[] {
  const written = writtenItemsOf(tracer, origin, key);
  if (!written) return [step(origin, UNKNOWN)];
  const stored = storesInto(tracer, origin).flatMap((store) => underKey(tracer, store.value, store.key, key));
  return [...written, ...stored];
}

/** Undefined for anything but a dictionary's display, and where a key is no literal. */
export function keysOf(tracer: Tracing, origin: TracedTerm): TracedTerm[] | undefined {
  const value = origin.unit.expression(origin.id);
  if (value.kind !== "display" || !value.keys) return undefined;
  const keys = [
    ...value.keys.map((key) => step(origin, key)),
    ...storesInto(tracer, origin).map((store) => step(store.value, store.key)),
  ].flatMap((key) => tracer.origins(key));
  return keys.every(({ unit, id }) => unit.literal(id) !== undefined) ? keys : undefined;
}

/** Undefined for anything but a display, `list()` and `*args`. */
function writtenEntriesOf(tracer: Tracing, origin: TracedTerm): TracedTerm[] | undefined {
  const value = origin.unit.expression(origin.id);
  if (value.kind === "display") return value.items.map((item) => step(origin, item));
  if (value.kind === "call") return origin.unit.spelling(value.callee) === "list" ? [] : undefined;
  const parameter = parameterAt(origin);
  const calls = parameter?.kind === "*" ? callsAround(tracer, origin, parameter.definition) : [];
  const given = calls.flatMap((call) =>
    (callOf(call)?.positional ?? []).slice(parameter?.position).map((id) => step(call, id)),
  );
  return calls.length > 0 ? given : undefined;
}

/** Undefined for anything but a display, `dict(...)` and `**kwargs`. */
function writtenItemsOf(tracer: Tracing, origin: TracedTerm, key: ContainerKey | undefined): TracedTerm[] | undefined {
  const { unit, id } = origin;
  const value = unit.expression(id);
  if (value.kind !== "display") {
    const parameter = parameterAt(origin);
    const isDictionary = value.kind === "call" && unit.spelling(value.callee) === "dict" && !value.positional.length;
    const calls =
      parameter?.kind === "**" ? callsAround(tracer, origin, parameter.definition) : isDictionary ? [origin] : [];
    if (calls.length === 0 || typeof key !== "string") return undefined;
    const isTaken = parameter?.definition.scope.parameters?.some(({ name }) => name === key);
    return isTaken ? [] : calls.flatMap((call) => argumentOf(tracer, call, key));
  }
  const { items, keys, summarized } = value;
  const isSpread = (item: ExpressionId): boolean => withoutStars(unit, item) !== item;
  if (!keys) {
    const isPlaced = typeof key === "number" && !summarized && !items.some(isSpread);
    return (isPlaced ? items.slice(key).slice(0, 1) : items).map((item) => step(origin, item));
  }
  return items.flatMap((item, i) => {
    if (isSpread(item)) return tracer.items(step(origin, withoutStars(unit, item)), key);
    return underKey(tracer, step(origin, item), keys[i] ?? UNKNOWN, key);
  });
}

/** The value, unless it was put under another key. A key that a loop gave tells the row of the value too. */
function underKey(tracer: Tracing, value: TracedTerm, written: ExpressionId, key: ContainerKey | undefined) {
  const term = step(value, written);
  // Asking for the origins of each literal would use up the tracer's steps on a long table.
  const keys = key === undefined ? [] : value.unit.literal(written) === undefined ? tracer.origins(term) : [term];
  const literals = keys.map(({ unit, id }) => unit.literal(id));
  if (keys.length === 0 || literals.includes(undefined)) return [value];
  return keys.filter((_, i) => literals[i] === key).map(({ rounds }) => ({ ...value, rounds }));
}

/** What statements put into a container: on the way to it, and wherever the global that holds it is named. */
function storesInto(tracer: Tracing, container: TracedTerm): { key: ExpressionId; value: TracedTerm }[] {
  const { code } = tracer;
  const { unit: home, id } = container;
  const holders = home.holdersOf(id).map(({ name }) => name);
  const onTheWay = new Set([home, ...container.trail.flatMap(({ path }) => code.unit(path) ?? [])]);
  const naming = holders.flatMap((name) => code.unitsNaming(home, name));
  const mayHold = (unit: Unit, object: ExpressionId): boolean =>
    localValuesOf(unit, object).some((value) => {
      if (isSame({ unit, id: value }, container)) return true;
      // Following the object of every store would load the whole repository.
      const isHandedOver = onTheWay.has(unit) && ["call", "parameter"].includes(unit.expression(value).kind);
      const isPlausible = isHandedOver || holders.includes(unit.spelling(value));
      return isPlausible && tracer.originsAnywhere(unit, value).some((found) => isSame(found, container));
    });
  return [...new Set([...onTheWay, ...naming])].flatMap((unit) =>
    unit
      .storesTo(undefined)
      .filter(({ object }) => mayHold(unit, object))
      .map((store) => {
        const listed = regionOf(unit.path, store);
        return { key: store.key ?? UNKNOWN, value: { ...step(container, store.value, unit, listed), listed } };
      }),
  );
}
