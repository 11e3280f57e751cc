// What library code gives back where no model says. Mostly that is an object of the library's own.
import { UNKNOWN } from "../../detail.ts";
import type { Call } from "../calls.ts";
import type { Flow } from "../flow.ts";
import { isStandard, SCALAR_TYPES, words } from "../standard-library.ts";
import { type AbstractValue, type LibraryValue, SCALAR_VALUE, UNKNOWN_VALUE, type ValueCell } from "../values.ts";
import { BUILTINS } from "./builtins.ts";
import { identityOf } from "./model-uses.ts";
import { includeResult, invocationOf } from "./operands.ts";

/** Each stands for a kind of library, where the exact name no longer matters. */
const [STANDARD, MODELLED, THIRD_PARTY] = ["builtins", "modelled", "library"];

/** Classes that exist to hold the program's own objects. The empty name is a base that could not be resolved. */
const HOLDER = /^(?:threading\.local|types\.SimpleNamespace|argparse\.Namespace|collections\.namedtuple|)$/;

export function attributeOfLibrary(flow: Flow, name: string): AbstractValue {
  if (HOLDER.test(name)) return UNKNOWN_VALUE;
  return flow.pool.library("member", isStandard(name) ? STANDARD : isModelled(flow, name) ? MODELLED : THIRD_PARTY);
}

/** What iterating or indexing takes out of a library's object. Only a model can say that it is none of ours. */
export function partOfLibrary(flow: Flow, name: string): AbstractValue {
  return isModelled(flow, name) ? flow.pool.library("result", MODELLED) : UNKNOWN_VALUE;
}

export function isModelled({ program }: Flow, name: string): boolean {
  return name === MODELLED || program.catalog.isModelled(name);
}

export function includeLibraryCall(flow: Flow, out: ValueCell, callee: LibraryValue, call: Call): void {
  const { form, name } = callee;
  const spelled = call.unit.spelling(call.callee);
  const invocation = invocationOf(flow, callee, call);
  if (invocation && includeResult(flow, out, invocation)) return;
  const builtin = BUILTINS.get(form === "named" ? name : form === "member" ? `.${spelled}` : `${name}()`);
  if (builtin) builtin({ flow, out, call, argument: (index) => flow.of(call.unit, call.positional[index] ?? UNKNOWN) });
  else out.add(opaqueResult(flow, callee, call));
}

/** A constructor gives a library object. A function may give back one of the repository's, unless it is known not to. */
function opaqueResult(flow: Flow, { form, name, model }: LibraryValue, call: Call): AbstractValue {
  const { pool } = flow;
  const last = form === "named" ? name.slice(name.lastIndexOf(".") + 1) : call.unit.spelling(call.callee);
  if (model) return pool.library("result", MODELLED);
  if (form === "named") {
    if (name.startsWith("builtins.") && (SCALAR_TYPES.has(last) || SCALAR_MAKERS.has(last))) return SCALAR_VALUE;
    if (flow.program.catalog.hasIdentity(name)) return pool.libraryObject(name, undefined, identityOf(call));
    if (/^[A-Z]/.test(last) || HOLDER.test(name) || BUILTINS.has(`${name}()`)) return pool.library("result", name);
  }
  if (isModelled(flow, name)) return pool.library("result", MODELLED);
  const mayBeOurs = !isStandard(name) || (FETCHERS.has(last) && !name.startsWith("os."));
  return mayBeOurs ? UNKNOWN_VALUE : pool.library("result", STANDARD);
}

const SCALAR_MAKERS = words(
  "len repr ascii format hash id isinstance issubclass hasattr callable any all ord chr hex bin oct round input",
);
const FETCHERS = words(`get get_nowait pop popleft result run run_until_complete load loads eval reduce import_module
  __import__ __new__ __getitem__ __getattribute__ setdefault values items gather wait_for to_thread vars globals locals sum`);
