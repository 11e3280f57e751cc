// Calls the functions that overload resolution chose, and types the result.
import type { EdgeKind } from "../../resolver.ts";
import type { Evaluator, Frame } from "./frame.ts";
import type { Site } from "./observer.ts";
import type { Match } from "./overloads.ts";
import { isUnknown, type Type, UNKNOWN } from "./types.ts";

/** `receiver` is given where the call may dispatch to an override. */
export function invoke(
  frame: Frame,
  evaluator: Evaluator,
  matches: readonly Match[],
  kind: EdgeKind,
  site: Site,
  receiver?: Type,
): Type {
  frame.effects.call(matches, kind, site, receiver);
  const results = matches.map((match) => evaluator.typeOf(match, match.bindings));
  const [result = UNKNOWN, ...others] = results.filter((each) => !isUnknown(each));
  if (others.some(({ name, kind }) => name !== result.name && kind !== "builtin")) return UNKNOWN;
  if (result.reference || result.pointers > 0) return result;
  frame.effects.destroy(result, site);
  return { ...result, isTemporary: true };
}
