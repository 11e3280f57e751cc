// Works out what stands before a `::`.
import type { Spelling } from "../../spelling.ts";
import type { CppProgram } from "../program.ts";
import type { Bindings } from "../types/bindings.ts";
import { libraryType } from "../types/library.ts";
import { type CppType, type Found, UNKNOWN } from "../types/type.ts";
import { enclosingNamespaces, joinNames, namespaceMeant, withUsedNamespaces } from "./namespaces.ts";
import type { CppScope } from "./scopes.ts";

/** A type, or the namespaces that it could be. */
export type Qualifier = CppType | { readonly kind: "namespace"; readonly namespaces: readonly string[] };

/** What one name before a `::` means, whatever its template arguments are. */
export type QualifierName =
  | Qualifier
  | { readonly kind: "declared"; readonly found: readonly Found[] }
  | { readonly kind: "undeclared"; readonly possible: Qualifier };

const STD = namespaces("std");

/** What all the parts of a name but the last denote. */
export function qualifierOf(
  program: CppProgram,
  { parts, isGlobal }: Spelling,
  scope: CppScope,
  bindings?: Bindings,
): Qualifier {
  let qualifier = isGlobal ? namespaces("") : undefined;
  for (const part of parts.slice(0, -1)) {
    const args = program.types.argumentsOf(part, scope, bindings);
    if (qualifier && qualifier.kind !== "namespace") qualifier = program.types.nested(qualifier, part, args, scope);
    else if (!qualifier && scope.templateParameters.has(part.name)) qualifier = bindings?.get(part.name) ?? UNKNOWN;
    else
      qualifier =
        (qualifier ? undefined : bindings?.get(part.name)) ??
        step(program, qualifier?.namespaces, part.name, args, scope);
  }
  return qualifier ?? UNKNOWN;
}

/** A name that stands first, or in one of the `outer` namespaces. */
function step(
  program: CppProgram,
  outer: readonly string[] | undefined,
  name: string,
  args: CppType[] | undefined,
  scope: CppScope,
): Qualifier {
  if (name === "std") return STD;
  const key = outer ? `${outer.join()}::${name}` : name;
  const meant = program.memo.get(scope.qualifiers, key, UNKNOWN, () => lookUp(program, outer, name, scope));
  if (meant.kind === "declared") return program.types.ofFound(meant.found, args);
  if (meant.kind !== "undeclared") return meant;
  return args || outer?.[0] === "std" ? libraryType(name, args ?? []) : meant.possible;
}

function lookUp(
  program: CppProgram,
  outer: readonly string[] | undefined,
  name: string,
  scope: CppScope,
): QualifierName {
  const { catalog, lookup } = program;
  const view = catalog.viewFrom(scope.file);
  const starts = outer ?? [...enclosingNamespaces(scope.namespace), ...scope.usings];
  const possible = [...withUsedNamespaces(starts, view)].map((each) => joinNames(each, name));
  const seen = possible.find((each) => view.hasNamespace(each));
  const visible = outer ? lookup.inNamespaces(name, outer, scope, "type") : lookup.visible(name, scope, "type");

  const entity = visible[0]?.entity;
  // Of a namespace and a class of one name, the inner one hides the other.
  if (entity && (!seen || entity.parent || entity.symbol.qualifiedName.length >= seen.length)) {
    const { type, namespace = "" } = entity.declaration;
    const aliased = type && namespaceMeant(type, namespace, view);
    return aliased && view.hasNamespace(aliased) ? namespaces(aliased) : { kind: "declared", found: visible };
  }
  if (seen) return namespaces(seen);
  const undeclared = { kind: "undeclared", possible: namespaces(...possible) } as const;
  if (outer?.[0] === "std") return undeclared;

  const macro = outer ? undefined : lookup.macros(name, scope).find(({ declaration }) => declaration.type);
  if (macro) return qualifierOf(program, program.spelling(`${macro.declaration.type}::_`), scope);
  const unseen = outer ? lookup.unseenIn(name, outer, scope, "type") : lookup.unseen(name, scope, "type");
  return unseen.length > 0 ? { kind: "declared", found: unseen } : undeclared;
}

function namespaces(...names: string[]): Qualifier {
  return { kind: "namespace", namespaces: names };
}
