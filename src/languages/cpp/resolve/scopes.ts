// Where a name is looked up: the functions, classes and namespaces around a declaration.
import type { CppFile, Entity, View } from "./catalog.ts";
import type { Answers } from "./memo.ts";
import type { Found, Type } from "./types.ts";

export interface Scope {
  readonly file: CppFile;
  /** From the innermost outward: the type of each enclosing class, and each enclosing function. */
  readonly levels: readonly (Type | Entity)[];
  readonly namespace: string;
  readonly templateParameters: ReadonlySet<string>;
  /** The namespaces that `using namespace` has opened inside a function. */
  readonly usings: readonly string[];
  readonly found: Answers<string, readonly Found[]>;
  readonly types: Answers<string, Type>;
}

export function createScope(file: CppFile, namespace: string, rest: Partial<Scope> = {}): Scope {
  return {
    levels: [],
    templateParameters: new Set(),
    usings: [],
    ...rest,
    file,
    namespace,
    found: new Map(),
    types: new Map(),
  };
}

export function isClassLevel(level: Type | Entity): level is Type {
  return "kind" in level;
}

/** `a::b`, `a`, and the global namespace, which is the empty string. */
export function enclosingNamespaces(namespace: string): string[] {
  const chain = [namespace];
  for (let rest = namespace; rest; chain.push(rest)) rest = rest.slice(0, Math.max(0, rest.lastIndexOf("::")));
  return chain;
}

export function joinNames(outer: string, inner: string): string {
  return outer ? `${outer}::${inner}` : inner;
}

/** A namespace, with those that `using namespace` directives add to it at any depth. */
export function withUsedNamespaces(namespaces: readonly string[], view: View): ReadonlySet<string> {
  const all = new Set(namespaces);
  for (const namespace of all) {
    for (const using of view.usings.get(namespace) ?? []) {
      if (using.isNamespace) all.add(namespaceMeant(using.target, namespace, view));
    }
  }
  return all;
}

/** The namespace that `written` means inside `namespace`. One that the file does not see is taken as written. */
export function namespaceMeant(written: string, namespace: string, view: View): string {
  if (written.startsWith("::")) return written.slice(2);
  const outer = enclosingNamespaces(namespace).find((each) => view.namespaces.has(joinNames(each, written)));
  return joinNames(outer ?? "", written);
}
