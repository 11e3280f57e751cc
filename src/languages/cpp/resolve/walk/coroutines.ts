// What `co_await`, `co_yield` and `co_return` call: the methods of the awaiter, and those of the coroutine's promise.
import { type CppType, isObject, isUnknown, UNKNOWN } from "../types/type.ts";
import { construct, invoke } from "./construction.ts";
import type { Frame } from "./frame.ts";
import type { CodeSite } from "./observer.ts";
import { destroy } from "./parts.ts";

const OF_EVERY_COROUTINE = ["get_return_object", "unhandled_exception"];
const AWAITED_BY_EVERY_COROUTINE = ["initial_suspend", "final_suspend"];

export function suspend(frame: Frame, keyword: string, operand: CppType, site: CodeSite): CppType {
  const { members, overloads, lookup, types } = frame.program;
  const call = (object: CppType, name: string, ...args: CppType[]) => {
    const methods = isObject(object) ? members.named(object, name) : [];
    return invoke(frame, overloads.choose(methods, { types: args, object }), "implicit", site, object);
  };
  const awaited = (value: CppType) => {
    const free = isObject(value) ? lookup.associated("operator co_await", [value], frame.scope) : [];
    const converted = [
      call(value, "operator co_await"),
      invoke(frame, overloads.viable(free, { types: [value] }), "implicit", site),
    ];
    const awaiter = converted.find(isObject) ?? value;
    call(awaiter, "await_ready");
    call(awaiter, "await_suspend", UNKNOWN);
    return call(awaiter, "await_resume");
  };

  const task = frame.result.declared;
  const promise = isObject(task) ? types.nested(task, { name: "promise_type" }, undefined, frame.scope) : UNKNOWN;
  construct(frame, promise, [], "implicit", site);
  destroy(frame, promise, site);
  for (const name of OF_EVERY_COROUTINE) call(promise, name);
  for (const name of AWAITED_BY_EVERY_COROUTINE) awaited(call(promise, name));
  if (keyword === "co_yield") return awaited(call(promise, "yield_value", operand));
  // A coroutine may end without `co_return`.
  call(promise, "return_void");
  if (keyword === "co_return") return call(promise, "return_value", operand);
  const transformed = call(promise, "await_transform", operand);
  return awaited(isUnknown(transformed) ? operand : transformed);
}
