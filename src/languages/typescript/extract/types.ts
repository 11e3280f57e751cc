// Types, as terms for the values that have them. Only what helps to find a member is kept: a condition gives both its
// branches, an intersection is as a union, and a promise is what it resolves to.
import type { SyntaxNode } from "../../syntax.ts";
import {
  ANY_KEY,
  type FunctionTerm,
  NOTHING,
  PRIMITIVE,
  SIGNATURES,
  type TermId,
  UNKNOWN,
  type Variable,
} from "../detail.ts";
import { childOfType, keyOf, loadedBy, parametersOf, partOf, partsOf, typesIn } from "../syntax.ts";
import type { Walk } from "./walk.ts";

/** Their values have the members of their first argument, or some of those. */
const TRANSPARENT = typesIn(
  "Awaited Promise PromiseLike Readonly Partial Required NonNullable NoInfer Pick Omit Extract Exclude PropsWithChildren",
);
const WRAPPERS = typesIn(
  "type_annotation opting_type_annotation omitting_type_annotation adding_type_annotation parenthesized_type " +
    "readonly_type optional_type constraint default_type union_type intersection_type",
);

export function typeOf(walk: Walk, node: SyntaxNode | undefined): TermId {
  if (!node) return NOTHING;
  const parts = partsOf(node);
  const [first, second] = parts;
  if (WRAPPERS.has(node.type)) return walk.union(alternativesIn(node).map((part) => typeOf(walk, part)));
  switch (node.type) {
    case "predefined_type":
      return PREDEFINED[walk.textOf(node)] ?? PRIMITIVE;
    case "literal_type":
      return first?.type === "null" || first?.type === "undefined" ? NOTHING : PRIMITIVE;
    case "type_identifier":
    case "nested_type_identifier":
    case "member_expression":
      return namedType(walk, node, []);
    case "generic_type":
      return namedType(walk, first as SyntaxNode, typeArgumentsOf(walk, node) ?? []);
    case "this_type":
      return walk.place.receiver?.value ?? UNKNOWN;
    case "type_query":
      return pathOf(walk, first);
    case "array_type":
      return walk.add({ kind: "array", items: [typeOf(walk, first)] });
    case "tuple_type":
      return walk.add({
        kind: "array",
        items: parts.map((part) => typeOf(walk, partOf(part, "type") ?? part)),
        isTuple: true,
      });
    case "rest_type":
      return walk.derived("element", typeOf(walk, first));
    case "lookup_type": {
      const key = second?.type === "literal_type" ? keyOf(second.children[0], walk.source) : undefined;
      return key === undefined ? walk.derived("element", typeOf(walk, first)) : walk.member(typeOf(walk, first), key);
    }
    case "conditional_type":
      return walk.inside({}, () => conditionalType(walk, node));
    case "function_type":
    case "constructor_type":
      return signatureOf(walk, node);
    case "object_type":
    case "interface_body":
      return objectType(walk, node);
  }
  return PRIMITIVE;
}

const PREDEFINED: Partial<Record<string, TermId>> = {
  any: UNKNOWN,
  unknown: UNKNOWN,
  object: UNKNOWN,
  void: NOTHING,
  never: NOTHING,
};

function alternativesIn(node: SyntaxNode): SyntaxNode[] {
  return WRAPPERS.has(node.type) ? partsOf(node).flatMap(alternativesIn) : [node];
}

export function typeArgumentsOf(walk: Walk, node: SyntaxNode): TermId[] | undefined {
  const list = childOfType(node, "type_arguments");
  return list && partsOf(list).map((part) => typeOf(walk, part));
}

/** Declares the type parameters of a definition in the present scope. */
export function genericsOf(walk: Walk, node: SyntaxNode): TermId[] | undefined {
  const list = partOf(node, "type_parameters");
  if (!list) return undefined;
  const declared = partsOf(list).map((part) => [part, walk.declare(partOf(part, "name") ?? part, "generic")] as const);
  return declared.map(([part, id]) => {
    (walk.variableAt(id) as Variable).type = typeOf(walk, partOf(part, "constraint") ?? partOf(part, "value"));
    return id;
  });
}

function namedType(walk: Walk, name: SyntaxNode, typeArguments: readonly TermId[]): TermId {
  const of = pathOf(walk, name);
  const role = walk.variableAt(of)?.role;
  if (role === "generic") return of;
  const [first, second = UNKNOWN] = typeArguments;
  if (first === undefined) return walk.derived("instance", of);
  const spelling = role === undefined || role === "alias" ? walk.textOf(partOf(name, "name") ?? name) : "";
  if (TRANSPARENT.has(spelling)) return first;
  if (spelling === "ReturnType") return walk.derived("result", first);
  if (spelling === "InstanceType") return walk.derived("instance", first);
  if (spelling === "Record") return withMember(walk, walk.shape(), ANY_KEY, name, second);
  return walk.share(`${of}<${typeArguments}`, { kind: "instance", of, typeArguments });
}

/** A dotted name, which runs nothing where it stands. */
export function pathOf(walk: Walk, node: SyntaxNode | undefined): TermId {
  const [first, last] = partsOf(node);
  if (!node || node.type === "this") return walk.place.receiver?.value ?? UNKNOWN;
  if (!first) return walk.lookUp(walk.textOf(node));
  const specifier = loadedBy(node, walk.source);
  if (specifier !== undefined) return walk.module(specifier);
  if (node.type === "instantiation_expression") return pathOf(walk, first);
  return last?.type.endsWith("identifier") ? walk.member(pathOf(walk, first), walk.textOf(last)) : UNKNOWN;
}

/** What `infer` finds is taken to be the tested type or an item of it, as in `T extends (infer U)[] ? U : T`. */
function conditionalType(walk: Walk, node: SyntaxNode): TermId {
  const pending = partsOf(node).slice(1, 2);
  for (const part of pending) {
    if (part.type !== "infer_type") pending.push(...part.children);
    else {
      const [tested, variable] = [typeOf(walk, node.children[0]), walk.declare(part.children[0] ?? part, "generic")];
      const isItem = part.parent?.type !== "type_arguments";
      walk.assign(variable, isItem ? walk.derived("element", tested) : tested);
    }
  }
  return walk.union(["consequence", "alternative"].map((field) => typeOf(walk, partOf(node, field))));
}

export function signatureOf(walk: Walk, node: SyntaxNode): TermId {
  return walk.inside({}, () => {
    const generics = genericsOf(walk, node);
    const declared = parametersOf(node);
    const parameters = declared.map((part) => {
      const id = walk.variable(walk.textOf(partOf(part, "pattern")).slice(0, 40), "parameter", part.startLine);
      (walk.variableAt(id) as Variable).type = typeOf(walk, partOf(part, "type"));
      return id;
    });
    const result = typeOf(walk, partOf(node, "return_type") ?? partOf(node, "type"));
    return walk.add({ kind: "function", generics, parameters, result, ...restOf(declared) });
  });
}

export function restOf(parameters: readonly SyntaxNode[]): Pick<FunctionTerm, "hasRest"> {
  return partOf(parameters.at(-1), "pattern")?.type === "rest_pattern" ? { hasRest: true } : {};
}

/** Of those with one number of parameters. Later ones differ from these in ways that are not kept. */
const MAX_OVERLOADS = 2;

/** The members of a named type are symbols, so that a line which uses one is told when it changes. */
function objectType(walk: Walk, node: SyntaxNode): TermId {
  const id = walk.shape();
  const hasSymbols = walk.symbols[walk.place.owner]?.kind === "type";
  const overloads = new Map<string, number>();
  for (const part of partsOf(node)) {
    const name = part.type === "index_signature" ? undefined : partOf(part, "name");
    const key = keyOf(name, walk.source);
    const form = `${key} ${partOf(part, "parameters")?.children.length}`;
    overloads.set(form, (overloads.get(form) ?? 0) + 1);
    if (partOf(part, "parameters") && (overloads.get(form) as number) > MAX_OVERLOADS) continue;
    if (name && key !== undefined) {
      const member = walk.variableAt(walk.memberOf(id, key, name.startLine)) as Variable;
      if (hasSymbols) member.symbol ??= walk.symbol(key, "field", name.startLine, part);
      const place = member.symbol === undefined ? {} : walk.placeOf(member.symbol);
      member.type = walk.union([member.type ?? NOTHING, walk.within(place, () => memberType(walk, part))]);
    } else if (part.type === "index_signature") walk.inside({}, () => indexSignature(walk, id, part));
    else if (!name) withMember(walk, id, SIGNATURES, part, signatureOf(walk, part));
  }
  if (hasSymbols && !childOfType(node, "index_signature")) walk.shapeAt(id).label = walk.place.prefix;
  return id;
}

function withMember(walk: Walk, shape: TermId, name: string, { startLine }: SyntaxNode, type: TermId): TermId {
  const member = walk.variableAt(walk.memberOf(shape, name, startLine)) as Variable;
  member.type = walk.union([member.type ?? NOTHING, type]);
  return shape;
}

/** Of a member that is only declared. */
export function memberType(walk: Walk, node: SyntaxNode): TermId {
  if (!partOf(node, "parameters")) return typeOf(walk, partOf(node, "type"));
  const isGetter = /\bget\s+$/.test(walk.source.slice(node.start, partOf(node, "name")?.start));
  return isGetter ? typeOf(walk, partOf(node, "return_type")) : signatureOf(walk, node);
}

/** `{ [P in keyof T]: T[P] }` has the members of `T`. */
function indexSignature(walk: Walk, id: TermId, node: SyntaxNode): void {
  const clause = childOfType(node, "mapped_type_clause");
  const [keys, value] = [partOf(clause, "type"), partOf(node, "type")];
  if (clause) walk.declare(partOf(clause, "name") ?? clause, "generic");
  const source = keys?.type === "index_type_query" ? keys.children[0] : undefined;
  if (source && walk.textOf(value).includes(`${walk.textOf(source)}[`))
    walk.shapeAt(id).bases.push(typeOf(walk, source));
  else withMember(walk, id, ANY_KEY, node, typeOf(walk, value));
}
