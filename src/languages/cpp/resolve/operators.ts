// Resolves operators: to the repository's overloads where an operand is of its types, else to the built-in meaning.
import type { CodeOf } from "../detail.ts";
import type { Evaluator, Frame } from "./frame.ts";
import { invoke } from "./invocation.ts";
import { dereferenced, isOwningPointer, isStream, isString, libraryMember, ownedBy } from "./library.ts";
import { callLibraryMethod } from "./library-effects.ts";
import { type Site, siteOf } from "./observer.ts";
import { BOOL, builtin, INT, isObject, isUnknown, OPAQUE, pointee, pointerTo, type Type, UNKNOWN } from "./types.ts";

const LOGICAL = new Set(["!", "&&", "||"]);
const COMPARISONS = new Set(["==", "!=", "<", ">", "<=", ">="]);
const ONLY_MEMBERS = new Set(["=", "[]", "->"]);
/** A chain of `operator->` that is any longer is taken for a cycle. */
const MAX_ARROWS = 4;

export function evaluateOperator(frame: Frame, evaluator: Evaluator, code: CodeOf<"operator">): Type {
  const [, operator, operands, startLine, endLine] = code;
  const types = operands.map((operand) => evaluator.evaluate(operand));
  return applyOperator(frame, evaluator, operator, types, siteOf(startLine, endLine));
}

export function applyOperator(
  frame: Frame,
  evaluator: Evaluator,
  operator: string,
  types: readonly Type[],
  site: Site,
): Type {
  const [left = UNKNOWN, right = UNKNOWN] = types;
  if (operator === "?:") {
    frame.effects.convert(left, BOOL, site, true);
    const branches = types.slice(1);
    const chosen =
      branches.find(({ kind }) => kind === "class") ??
      branches.find((each) => !isUnknown(each) && each.name !== "0" && each.name !== "nullptr_t");
    const isTemporary = branches.some((each) => each.isTemporary);
    if (chosen && isObject(chosen)) {
      for (const branch of branches)
        frame.effects.initialize({ ...chosen, reference: isTemporary ? "" : "&" }, branch, site);
    }
    return { ...(chosen ?? UNKNOWN), isTemporary, origins: branches.flatMap(({ origins }) => origins) };
  }
  if (operator === "...") return { ...left, isPack: true };
  if (operator === "," || operator === ".*") return right;
  if (operator === "=" && right.origins.length > 0)
    for (const target of left.origins) frame.observer.flow?.(right.origins, target);
  return overloaded(frame, evaluator, operator, types, site) ?? builtIn(frame, operator, types, site);
}

/** The object whose member `a.b` or `a->b` names. */
export function objectOf(frame: Frame, evaluator: Evaluator, [, operand, operator, , line]: CodeOf<"member">): Type {
  let type = evaluator.evaluate(operand);
  if (operator === ".") return type;
  for (let count = 0; count < MAX_ARROWS && isObject(type); count++) {
    const next = overloaded(frame, evaluator, "->", [type], siteOf(line, line));
    if (!next) return libraryBase(frame, type) ? dereferenced(libraryBase(frame, type) ?? UNKNOWN) : type;
    type = next;
  }
  if (type.pointers > 0) return pointee(type);
  return type.kind === "library" ? dereferenced(type) : UNKNOWN;
}

function libraryBase(frame: Frame, type: Type): Type | undefined {
  return frame.program.hierarchy.ancestorsOf(type).find(({ kind }) => kind === "library");
}

function overloaded(
  frame: Frame,
  evaluator: Evaluator,
  operator: string,
  types: readonly Type[],
  site: Site,
): Type | undefined {
  const { names, overloads } = frame.program;
  const [left = UNKNOWN] = types;
  const isOwn = ({ kind, pointers, args }: Type): boolean =>
    pointers === 0 && (kind === "class" || kind === "enum" || args.some(isOwn));
  if (!types.some(isOwn)) return undefined;
  const name = `operator${operator}`;
  const members = isObject(left) ? names.members(left, name) : [];
  const free = ONLY_MEMBERS.has(operator)
    ? []
    : [
        ...names.lookup(name, frame.scope, "any", undefined, true).filter(({ owner }) => !owner),
        ...names.associated(name, types, frame.scope),
      ];
  const candidates = [...members, ...new Map(free.map((each) => [each.entity, each])).values()];
  // Without an operand of class type, the built-in operator beats any overload that needs a conversion.
  const matches = overloads
    .viable(candidates, { types, isOperator: true }, types.some(isObject))
    .filter(
      ({ owner, parameters }) =>
        owner ||
        parameters.some(
          (parameter, index) =>
            isOwn(types[index] ?? UNKNOWN) && (isUnknown(parameter) || parameter.kind !== "builtin"),
        ),
    );
  if (matches.length > 0) return invoke(frame, evaluator, matches, "implicit", site, isObject(left) ? left : undefined);
  // Since C++20, `a != b` may mean `!(a == b)`, and `a < b` may mean `(a <=> b) < 0`.
  const rewritten = operator === "!=" ? "==" : /^[<>]=?$/.test(operator) ? "<=>" : undefined;
  return rewritten && overloaded(frame, evaluator, rewritten, types, site) ? BOOL : undefined;
}

function builtIn(frame: Frame, operator: string, types: readonly Type[], site: Site): Type {
  const { effects } = frame;
  const [left = UNKNOWN, right] = types;
  if (LOGICAL.has(operator)) {
    for (const type of types) effects.convert(type, BOOL, site, true);
    return BOOL;
  }
  if (!right && operator === "&") return pointerTo(left);
  if (operator === "[]" || (!right && operator === "*")) {
    if (left.kind === "function") return left;
    if (left.pointers > 0) return pointee(left);
    const container = left.kind === "library" ? left : libraryBase(frame, left);
    if (!container) return UNKNOWN;
    if (!right) return dereferenced(container);
    callLibraryMethod(frame, container, "operator[]", [right], site);
    return { ...libraryMember(container, "operator[]"), origins: left.origins };
  }
  if (operator === "=" && right) {
    if (isObject(left)) {
      effects.initialize({ ...left, reference: "&" }, right, site);
      effects.assignParts(left, right, site);
    } else effects.convert(right, left, site, false);
    if (left.kind === "library" && left.pointers === 0 && isOwningPointer(left))
      for (const owned of ownedBy(left)) effects.destroy(owned, site, true);
    return left;
  }
  if (right && (left.kind === "builtin" || left.kind === "enum")) effects.convert(right, left, site, false);
  if (right && (right.kind === "builtin" || right.kind === "enum")) effects.convert(left, right, site, false);
  if (COMPARISONS.has(operator)) return BOOL;
  if (!right || isStream(left) || /^(<<|>>|\+\+|--)$|=$/.test(operator))
    return left.kind === "class" && !left.pointers ? OPAQUE : left;
  return arithmeticResult(left, right, operator);
}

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

function arithmeticResult(left: Type, right: Type, operator: string): Type {
  const string = [left, right].find((each) => each.kind === "library" && isString(each));
  if (string) return { ...string, isConst: false, reference: "", isTemporary: true };
  if (left.pointers > 0) return operator === "-" && right.pointers > 0 ? builtin("long") : { ...left, isArray: false };
  if (right.pointers > 0) return { ...right, isArray: false };
  if (left.kind !== "builtin" && left.kind !== "enum") return left.kind === "class" ? UNKNOWN : left;
  if (right.kind !== "builtin" && right.kind !== "enum") return right.kind === "class" ? UNKNOWN : right;
  const widest = WIDEST_FIRST.find((name) => name === left.name || name === right.name);
  return widest ? builtin(widest) : INT;
}
