// The options from which a library makes an object as a module loads. Most of them are nothing to most of its uses.
//     const schema = new Schema({ name: String,
//   +                             age: Number });    // says little of what `model(schema).find()` gives
import { entryName } from "../languages/flow/nodes.ts";
import type { Flows } from "./flows.ts";
import { partsOf, type Value } from "./value.ts";

/** The entries of the objects that are spelled out in such a call. None for any other value. */
export function settingsIn({ calls }: Flows, call: Value | undefined): Value[] {
  if (call?.kind !== "call" || call.code.line > 0) return [];
  const entries = partsOf([call]).filter(({ kind, name }) => kind === "operation" && name.endsWith(entryName("")));
  return entries.length > 0 && calls.edgesOf(call).length === 0 ? entries : [];
}
