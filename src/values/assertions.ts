// Assertions that no run can fail unless all do.
import { Operator } from "../languages/flow/nodes.ts";
import { constantOf } from "./constants.ts";
import { partsOf, testsOf, type Value } from "./value.ts";

/**
 * Whether it only compares constants, sizes and the addresses of fields or globals, and so holds in all runs or in none:
 * `assert(sizeof(header) == 8)`, `assert(&m_first == &m_items[0])`.
 */
export function isInvariant(assertion: Value): boolean {
  const compares = ({ kind, name }: Value): boolean => kind === "operation" && /^(?:[<>]=?|[=!]=)$/.test(name);
  return testsOf(assertion).every((test) => compares(test) && test.from.every(isFixed));
}

/** Whether it takes nothing but the address of a variable of that name. */
export function onlyLocates(assertion: Value, name: string): boolean {
  const addressed = new Set(partsOf(partsOf([assertion]).filter(isAddress)));
  const uses = partsOf([assertion]).filter((part) => part.name === name);
  return uses.length > 0 && uses.every((use) => addressed.has(use));
}

function isFixed(value: Value): boolean {
  const { kind, name, from } = value;
  if (isAddress(value)) return isFixedPlace(from[0] as Value);
  if (kind === "operation")
    return name === Operator.size || (/^[-+*/]$/.test(name) && from.length > 1 && from.every(isFixed));
  // A subclass may have another `self.LIMIT`.
  return (kind === "literal" || value.node.via === "name") && constantOf(value) !== undefined;
}

function isFixedPlace({ kind, name, node, from: [whole, ...indices] }: Value): boolean {
  if (kind === "load") return node.via === "name";
  return kind === "operation" && name === Operator.index && !!whole && isFixedPlace(whole) && indices.every(isFixed);
}

export function isAddress({ kind, name, from }: Value): boolean {
  return kind === "operation" && name === Operator.address && from.length === 1;
}
