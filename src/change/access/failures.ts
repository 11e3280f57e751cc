// What can fail in a check's code, and which handlers may take the failure.

import { splitAt } from "../../languages/expressions.ts";
import { Passed } from "../../languages/flow/nodes.ts";
import { catchersOf } from "../../languages/lexicon.ts";
import { conventionsOf } from "../../languages/registry.ts";
import { wordsOf } from "../../languages/text.ts";
import { groupBy } from "../../support/collections.ts";
import type { Flows } from "../../values/flows.ts";
import { controlsOf, partsOf, plainSourceOf, type Value } from "../../values/value.ts";

const VERIFIES = /verif|valid|check|decode|auth/i;
/** An argument that can switch a part of the verifying off. */
const SWITCH = /option|verif|ignore|leeway|tolerance|^(?:true|false|"none")$/i;

/** Those of each `try` that a value stands in, the innermost first. */
export function handlersAround(value: Value): Value[][] {
  const { values } = value.code;
  const isAround = (handler: Value): boolean => {
    const { kind, name, from } = handler;
    if (kind !== "condition" || name !== "handler" || !from[0]) return false;
    if (value.kind !== "raise" && value.kind !== "result") return from.includes(value);
    const at = values.indexOf(value);
    return values.indexOf(from[0]) < at && at < values.indexOf(handler);
  };
  const controls = [...controlsOf(value)];
  const tries = groupBy(values.filter(isAround), ({ node }) => String(node.from));
  return [...tries.values()].filter((handlers) => !handlers.some((one) => controls.includes(one)));
}

/** A flow graph does not say what a handler catches, so these are the words of its line, up to any name that it binds. */
export function clauseOf({ graph }: Flows, { code: { file }, startLine }: Value): string[] {
  const line = graph.snapshot.lines(file.path)[startLine - 1] ?? "";
  return [...(splitAt(wordsOf(line.replace(/:.*/, "")), conventionsOf(file.path).lexicon.binders.before)[0] ?? [])];
}

/** Where no classes of exceptions are known, every handler is taken to catch all. */
export function catches([keyword = "", ...types]: readonly string[], raise: Value): boolean {
  const { lexicon } = conventionsOf(raise.code.file.path);
  const { name } = raise.from[0] ? plainSourceOf(raise.from[0]) : raise;
  const catchers = [...lexicon.catchAll, ...catchersOf(name === "abort" ? "HTTPException" : name, lexicon)];
  return (
    lexicon.exceptionBases.size === 0 || (types.length > 0 ? types : [keyword]).some((type) => catchers.includes(type))
  );
}

/** It gives or checks something. A library's call that stands alone only reports, and one in an argument prepares. */
export function mayFail({ calls }: Flows, call: Value): boolean {
  if (call.kind !== "call" || call.users.some(({ kind }) => kind === "raise")) return false;
  const isAside = call.node.isStatement || call.users.some(({ kind }) => kind === "call");
  return !isAside || calls.edgesOf(call).length > 0 || VERIFIES.test(call.name);
}

/** A statement that runs a function of ours which can raise. */
export function mayRaise({ transfers, files }: Flows, call: Value): boolean {
  const crossings = call.kind === "call" && call.node.isStatement ? transfers.crossingsOf(call) : [];
  return crossings.some(({ callee }) => files.codeOf(callee)?.values.some(({ kind }) => kind === "raise"));
}

export interface Argument {
  /** Its keyword, or else its position. */
  readonly key: string;
  readonly value: Value;
  readonly role: "switch" | "examined" | "demanded";
}

/** What comes with the request is examined, however it was prepared. The rest says what is demanded of it. */
export function argumentsOf({ from, node: { keys = [] } }: Value): Argument[] {
  return from.flatMap((value, at): Argument | [] => {
    const key = keys[at] || String(keys.slice(0, at).filter((one) => one === Passed.byPosition).length);
    if (key === Passed.asCallee) return [];
    const names = partsOf([plainSourceOf(value)]).flatMap(({ kind, name }) => (kind === "literal" ? name : []));
    if ([key, ...names].some((name) => SWITCH.test(name))) return { key, value, role: "switch" };
    return { key, value, role: isOfRequest(value) ? "examined" : "demanded" };
  });
}

function isOfRequest(value: Value): boolean {
  const sources = new Set([value]);
  for (const { from } of sources) for (const input of from) sources.add(input);
  return [...sources].some(({ kind, name }) => kind === "parameter" || (kind === "load" && name === "request"));
}
