// Namespaces, which are known by their qualified names. The global one is the empty string.
import type { FileView } from "./view.ts";

/** `a::b`, `a`, and the global namespace. */
export function enclosingNamespaces(namespace: string): string[] {
  const chain = [namespace];
  for (let rest = namespace; rest; chain.push(rest)) rest = rest.slice(0, Math.max(0, rest.lastIndexOf("::")));
  return chain;
}

export function joinNames(outer: string, inner: string): string {
  return outer ? `${outer}::${inner}` : inner;
}

/** Namespaces, with those that `using namespace` directives add to them at any depth. */
export function withUsedNamespaces(namespaces: readonly string[], view: FileView): ReadonlySet<string> {
  const all = new Set(namespaces);
  for (const namespace of all) {
    for (const used of view.usedBy(namespace)) all.add(used);
  }
  return all;
}

/** The namespace that `written` means inside `namespace`. One that the file does not see is taken as written. */
export function namespaceMeant(written: string, namespace: string, view: FileView): string {
  if (written.startsWith("::")) return written.slice(2);
  const outer = enclosingNamespaces(namespace).find((each) => view.hasNamespace(joinNames(each, written)));
  return joinNames(outer ?? "", written);
}
