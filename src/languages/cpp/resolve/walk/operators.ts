// Resolves operators: to the repository's overloads where an operand is of its types, else to the built-in meaning.

import { uniqueBy } from "../../../../support/collections.ts";
import type { CodeOf } from "../../detail.ts";
import { dereferenced, isOwningPointer, isString, libraryMember, valuesIn } from "../types/library.ts";
import {
  BOOL,
  builtin,
  type CppType,
  decayed,
  INT,
  isNull,
  isObject,
  isUnknown,
  OPAQUE,
  pointee,
  pointerTo,
  sharesVariant,
  typeWith,
  UNKNOWN,
} from "../types/type.ts";
import { takenFrom } from "./callbacks.ts";
import { convert, initialize, invoke } from "./construction.ts";
import { suspend } from "./coroutines.ts";
import type { Frame } from "./frame.ts";
import { callLibraryMethod, compare } from "./library-calls.ts";
import { callModelledMethod } from "./modelled-calls.ts";
import { type CodeSite, siteOf } from "./observer.ts";
import { assignParts, destroy } from "./parts.ts";

const LOGICAL = new Set(["!", "&&", "||"]);
const COMPARISONS = new Set(["==", "!=", "<", ">", "<=", ">="]);
const ONLY_MEMBERS = new Set(["=", "[]", "->"]);
/** Since C++20, `a != b` may mean `!(a == b)`, and `a < b` may mean `(a <=> b) < 0`. */
const REWRITTEN: Record<string, string> = { "!=": "==", "<": "<=>", ">": "<=>", "<=": "<=>", ">=": "<=>" };
const WIDEST_FIRST = [
  "long double",
  "double",
  "float",
  "unsigned long long",
  "long long",
  "unsigned long",
  "long",
  "unsigned int",
];
/** At the end of a longer chain of `operator->`, the object is unknown. */
const MAX_ARROWS = 8;

export function applyOperator(frame: Frame, operator: string, operands: readonly CppType[], site: CodeSite): CppType {
  const left = operands[0] ?? UNKNOWN;
  const right = operands[1] ?? UNKNOWN;
  if (operator === "?:") return choose(frame, left, operands.slice(1), site);
  if (operator.startsWith("co_")) return suspend(frame, operator, left, site);
  if (operator === "," || operator === ".*") return right;
  return overloaded(frame, operator, operands, site) ?? builtIn(frame, operator, operands, site);
}

/** The object whose member `a.b` or `a->b` names. */
export function objectOf(frame: Frame, [, operand, operator, , line]: CodeOf<"member">): CppType {
  let type = frame.evaluate(operand);
  if (operator === "." || type.isUndeclared) return type;
  for (let count = 0; canOverload(type); count++) {
    if (count > MAX_ARROWS) return UNKNOWN;
    const next = overloaded(frame, "->", [type], siteOf(line, line));
    if (!next) break;
    type = next;
  }
  if (type.pointers > 0) return pointee(type);
  const pointer = frame.program.hierarchy.libraryPartOf(type);
  if (pointer) return takenFrom(type, dereferenced(pointer));
  return type.kind === "class" ? type : UNKNOWN;
}

function choose(frame: Frame, condition: CppType, branches: readonly CppType[], site: CodeSite): CppType {
  convert(frame, condition, BOOL, site, "explicit");
  const chosen =
    branches.find(({ kind }) => kind === "class") ??
    branches.find((each) => !isUnknown(each) && !isNull(each)) ??
    UNKNOWN;
  const isTemporary = branches.some((each) => each.isTemporary);
  if (isObject(chosen))
    for (const branch of branches)
      initialize(frame, typeWith(chosen, { reference: isTemporary ? "" : "&" }), branch, site);
  // `flag ? derived : base` is a base.
  const common = branches.find(
    (each) =>
      each.kind === "class" && frame.program.hierarchy.ancestorsOf(chosen).some((base) => sharesVariant(base, each)),
  );
  return typeWith(common ?? chosen, {
    isTemporary,
    referent: "any",
    origins: branches.flatMap(({ origins }) => origins),
  });
}

function overloaded(frame: Frame, operator: string, types: readonly CppType[], site: CodeSite): CppType | undefined {
  if (!types.some(canOverload)) return undefined;
  const { members, lookup, overloads } = frame.program;
  const left = types[0] ?? UNKNOWN;
  const name = `operator${operator}`;
  const free = ONLY_MEMBERS.has(operator)
    ? []
    : [...frame.lookup(name, true), ...lookup.associated(name, types, frame.scope)];
  const candidates = [
    ...(isObject(left) ? members.named(left, name) : []),
    ...uniqueBy(
      free.filter(({ owner }) => !owner),
      ({ entity }) => entity,
    ),
  ];
  // Without an operand of class type, the built-in operator beats any overload that needs a conversion.
  const viable = overloads.viable(candidates, { types, isOperator: true, forbidsConversions: !types.some(isObject) });
  const matches = viable.filter(
    ({ owner, parameters }) =>
      owner || parameters.some(({ kind }, index) => kind !== "builtin" && canOverload(types[index] ?? UNKNOWN)),
  );
  if (matches.length > 0) return invoke(frame, matches, "implicit", site, isObject(left) ? left : undefined);
  const rewritten = REWRITTEN[operator];
  return rewritten && overloaded(frame, rewritten, types, site) ? BOOL : undefined;
}

function canOverload({ kind, pointers, args }: CppType): boolean {
  return pointers === 0 && (kind === "class" || kind === "enum" || (kind === "library" && args.some(canOverload)));
}

function builtIn(frame: Frame, operator: string, operands: readonly CppType[], site: CodeSite): CppType {
  const left = operands[0] ?? UNKNOWN;
  const right = operands[1];
  if (LOGICAL.has(operator)) {
    for (const operand of operands) convert(frame, operand, BOOL, site, "explicit");
    return BOOL;
  }
  if (operator === "[]" || (!right && operator === "*")) return indirect(frame, left, right, site);
  if (!right) return operator === "&" ? addressOf(left) : left;
  if (operator === "=") return assign(frame, left, right, site);
  if (isArithmetic(left)) convert(frame, right, left, site, "implicit");
  if (isArithmetic(right)) convert(frame, left, right, site, "implicit");
  if (COMPARISONS.has(operator)) {
    if (left.kind === "library" && left.name === right.name)
      compare(frame, left, /^[=!]=$/.test(operator) ? "operator==" : "operator<", site);
    return BOOL;
  }
  if (/^(<<|>>|\+\+|--)$|=$/.test(operator)) return isObject(left) ? OPAQUE : left;
  return arithmeticResult(left, right, operator);
}

function addressOf(operand: CppType): CppType {
  const pointer = pointerTo(operand);
  const isOwn = operand.kind === "function" || (isObject(operand) && !operand.reference);
  return isOwn ? typeWith(pointer, { referent: "exact" }) : pointer;
}

/** `*operand` or `operand[index]`. */
function indirect(frame: Frame, operand: CppType, index: CppType | undefined, site: CodeSite): CppType {
  if (operand.kind === "function") return operand;
  if (operand.pointers > 0) {
    if (index) convert(frame, index, INT, site, "implicit");
    return pointee(operand);
  }
  const container = frame.program.hierarchy.libraryPartOf(operand);
  if (!container) return UNKNOWN;
  if (!index) return takenFrom(operand, dereferenced(container));
  callLibraryMethod(frame, container, "operator[]", [index], site);
  const modelled = callModelledMethod(frame, { name: "operator[]", self: container, args: [index], site });
  return takenFrom(operand, modelled ?? libraryMember(container, "operator[]"));
}

function assign(frame: Frame, target: CppType, value: CppType, site: CodeSite): CppType {
  initialize(frame, typeWith(target, { reference: "&" }), value, site);
  if (isObject(target)) assignParts(frame, target, value, site);
  else if (target.kind === "library" && target.pointers === 0 && isOwningPointer(target))
    destroy(frame, target, site, "contents");
  else if (valuesIn(target).length > 0) initialize(frame, typeWith(target, { reference: "" }), value, site);
  return target;
}

function arithmeticResult(left: CppType, right: CppType, operator: string): CppType {
  const string = [left, right].find((each) => each.kind === "library" && isString(each) && each.pointers === 0);
  if (string) return typeWith(decayed(string), { isTemporary: true });
  if (left.pointers > 0)
    return operator === "-" && right.pointers > 0 ? builtin("long") : typeWith(left, { isArray: false });
  if (right.pointers > 0) return typeWith(right, { isArray: false });
  const other = [left, right].find((each) => !isArithmetic(each));
  if (other) return other.kind === "class" ? UNKNOWN : other;
  const widest = WIDEST_FIRST.find((name) => name === left.name || name === right.name);
  return widest ? builtin(widest) : INT;
}

function isArithmetic({ kind }: CppType): boolean {
  return kind === "builtin" || kind === "enum";
}
