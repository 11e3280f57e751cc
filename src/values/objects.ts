// Which methods run on the object that a value was stored in. Fields are joined by name, so others' objects look alike.
import { Passed } from "../languages/flow/nodes.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import type { Flows } from "./flows.ts";
import { plainSourceOf, type Value } from "./value.ts";

/** A class with no constructor of its own has no edge to tell it by. */
const CLASS_NAME = /^_?[A-Z]\w*[a-z]/;

/** Whether a call constructs, or runs a method of, an object that the caller makes and hands to nobody. */
export function isOnOwnObject(call: Value | undefined, edges: readonly Edge[]): boolean {
  if (call && edges[0]?.kind === "construct")
    return call.users.every((user) => user.kind === "output" || (user.kind === "assign" && staysLocal(user)));
  const object = call?.node.keys?.[0] === Passed.asReceiver ? call.from[0] : undefined;
  if (object?.kind !== "read") return false;
  const sources = new Set([plainSourceOf(object)]);
  for (const { kind, from } of sources)
    for (const before of kind === "merge" ? from : kind === "output" ? from.slice(1) : [])
      sources.add(plainSourceOf(before));
  const isMade = ({ kind, name }: Value): boolean =>
    /^(?:opaque|merge|output)$/.test(kind) || (kind === "call" && CLASS_NAME.test(name));
  return [...sources].every(isMade) && staysLocal(object);
}

/** The functions that one calls, and those that they call. */
export function calleesNear({ graph }: Flows, caller: CodeSymbol): Set<CodeSymbol> {
  const calleesOf = (symbol: CodeSymbol): CodeSymbol[] => graph.edgesFrom(symbol).map(({ callee }) => callee);
  const direct = new Set(calleesOf(caller));
  return new Set([...direct, ...[...direct].flatMap(calleesOf)]);
}

/** Whether a load is from an object on its function's own stack that is no copy, and the store is in no callee near. */
export function isOutOfReach(flows: Flows, { node, code, from: [object] }: Value, store: Value): boolean {
  if (node.via !== "local" || code === store.code || !object) return false;
  const fills = (value: Value): boolean => {
    if (value.kind === "assign") return value.name === object.name;
    const [target, source] = value.from;
    const isFilled = target?.from[0]?.name === object.name && source?.kind !== "literal";
    return isFilled && flows.library.sinkAt(value)?.kind === "copy";
  };
  return !code.values.some(fills) && !calleesNear(flows, flows.files.ownerOf(object)).has(flows.files.ownerOf(store));
}

function staysLocal({ code, name }: Value): boolean {
  return code.values.every((value) => value.kind !== "read" || value.name !== name || isOnlyReceiver(value));
}

function isOnlyReceiver(read: Value): boolean {
  return read.users.every(
    ({ kind, from, node }) =>
      kind === "load" || kind === "output" || (from[0] === read && node.keys?.[0] === Passed.asReceiver),
  );
}
