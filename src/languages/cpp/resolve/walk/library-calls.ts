// The repository's functions that the standard library calls on its user's behalf.

import { isKeyed, isMap, valuesIn } from "../types/library.ts";
import { type CppType, isObject, pointee, typeWith, UNKNOWN } from "../types/type.ts";
import { fill, handToLibrary } from "./callbacks.ts";
import { construct, convert, initialize } from "./construction.ts";
import type { Frame } from "./frame.ts";
import type { CodeSite } from "./observer.ts";
import { destroy } from "./parts.ts";
import { callMethod, reach } from "./reach.ts";
import { specializationFor } from "./specializations.ts";

/** These put their other arguments into the first. Like the next, they call none. */
const STORING = /(?:^|_)(?:swap|exchange|store|memcpy|memmove)(?:_|$)/;
const INERT =
  /^(?:move|forward|addressof|make_(?:pair|tuple)|tie|get|memset|free|va_\w+)$|printf$|assert|(?:^|_)load(?:_|$)/i;
const ORDERING =
  /^((stable_|partial_)?sort|(min|max)(_element)?|(lower|upper)_bound|binary_search|(make|push|pop)_heap)$/;
const COMPARING = /^(find|count|remove|unique|equal|(EXPECT|ASSERT)_EQ)$/;
/** The method of its first argument that each of these calls. */
const FORWARDED: Record<string, string> = {
  size: "size",
  empty: "empty",
  data: "data",
  begin: "begin",
  end: "end",
  back_inserter: "push_back",
  inserter: "insert",
};
const LOOKING_UP =
  /^(find|count|contains|insert|emplace|try_emplace|erase|at|operator\[\]|(lower|upper)_bound|push|pop)$/;

export function callLibraryFunction(
  frame: Frame,
  name: string,
  explicit: readonly CppType[],
  args: readonly CppType[],
  site: CodeSite,
): void {
  const first = args[0] ?? UNKNOWN;
  const operand = first.name === "iterator" ? (first.args[0] ?? UNKNOWN) : first;
  const [made = UNKNOWN] = explicit;
  if (made.isArray && name.startsWith("make_"))
    construct(frame, typeWith(made, { pointers: 0 }), [], "construct", site);
  else if (/^make_(unique|shared|optional)$/.test(name)) construct(frame, made, args, "construct", site);
  else if (name === "allocate_shared") construct(frame, made, args.slice(1), "construct", site);
  else if (name === "construct_at")
    construct(frame, typeWith(first, { pointers: 0 }), args.slice(1), "construct", site);
  else if (name === "destroy_at") destroy(frame, pointee(first), site, "pointee");
  else if (STORING.test(name)) fill(frame, first, undefined, args.slice(1));
  else if (!INERT.test(name)) handToLibrary(frame, args, site);
  format(frame, args, site);
  if (Object.hasOwn(FORWARDED, name)) callMethod(frame, first, FORWARDED[name] as string, site);
  const hasOrder = args.length > 2 || args.some(({ kind }) => kind === "function");
  if (ORDERING.test(name) && !hasOrder) compare(frame, operand, "operator<", site);
  if (COMPARING.test(name)) compare(frame, operand, "operator==", site);
}

export function callLibraryMethod(
  frame: Frame,
  container: CppType,
  name: string,
  args: readonly CppType[],
  site: CodeSite,
  explicit: readonly CppType[] = [],
): void {
  const [first = UNKNOWN, second = UNKNOWN] = container.args;
  if (/^(clear|erase|pop(_back|_front)?|reset)$/.test(name)) destroy(frame, container, site, "contents");
  else if (name === "lock" || name === "unlock") callMethod(frame, first, name, site, []);
  else if (isMap(container)) {
    if (name === "operator[]") construct(frame, second, [], "implicit", site);
    else if (name.endsWith("emplace") && args[0]?.name !== "pair")
      construct(frame, second, args.slice(1), "implicit", site);
  } else if (/^(push(_back|_front)?|insert)$/.test(name)) insert(frame, first, args.at(-1) ?? UNKNOWN, site);
  else if (/^emplace(_back|_front)?$/.test(name)) construct(frame, explicit[0] ?? first, args, "implicit", site);
  else if (name === "sort" && args.length === 0) compare(frame, first, "operator<", site);
  else if (name === "resize" && args.length === 1) construct(frame, first, [], "implicit", site);

  format(frame, args, site);
  if (LOOKING_UP.test(name) && (isKeyed(container) || container.name === "priority_queue"))
    lookUp(frame, container, args[0], site);
}

function insert(frame: Frame, element: CppType, value: CppType, site: CodeSite): void {
  if (isObject(value) && value.name === element.name) {
    const source: CppType = typeWith(value, {
      isTemporary: false,
      reference: value.isTemporary ? "&&" : value.reference,
    });
    construct(frame, element, [source], "implicit", site);
  } else if (value.name !== "iterator") initialize(frame, element, value, site);
}

/** Finding the place of a key converts, hashes and compares it. */
function lookUp(frame: Frame, container: CppType, given: CppType | undefined, site: CodeSite): void {
  const [key = UNKNOWN] = container.args;
  const isHashed = container.name.startsWith("unordered");
  if (given && given.name !== "iterator" && given.name !== "pair") convert(frame, given, key, site, "implicit");
  const functors = container.args.slice(isMap(container) ? 2 : 1);
  if (isHashed && functors.length === 0) functors.push(specializationFor(frame, "hash", key));
  const hasFunctor = functors.map((functor) => callMethod(frame, functor, "operator()", site)).includes(true);
  if (isHashed || !hasFunctor) compare(frame, key, isHashed ? "operator==" : "operator<", site);
}

/** A container is compared by its elements. */
export function compare(frame: Frame, operand: CppType, operator: string, site: CodeSite): void {
  for (const element of valuesIn(operand)) compare(frame, element, operator, site);
  if (!isObject(operand)) return;
  const { members, lookup, overloads } = frame.program;
  const types = [operand, operand];
  const candidates = (operator === "operator<" ? [operator, "operator<=>"] : [operator]).flatMap((name) => [
    ...members.named(operand, name),
    ...lookup.associated(name, types, frame.scope),
  ]);
  const matches = overloads.viable(candidates, { types, isOperator: true });
  reach(
    frame,
    matches.map(({ entity }) => entity),
    "implicit",
    site,
  );
}

/** What follows a format string is printed by its `formatter`, in the standard library, fmt and the loggers upon them. */
function format(frame: Frame, args: readonly CppType[], site: CodeSite): void {
  const first = args.findIndex(({ name, isArray }) => name === "char" && isArray);
  for (const arg of first < 0 ? [] : args.slice(first + 1)) {
    const formatter = arg.variants.length > 0 ? specializationFor(frame, "formatter", arg) : undefined;
    if (formatter) for (const method of ["parse", "format"]) callMethod(frame, formatter, method, site);
  }
}
