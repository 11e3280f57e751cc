// FPP's qualified names, and the order in which it looks them up.

export function qualify(scope: string, name: string): string {
  return scope && name ? `${scope}.${name}` : scope || name;
}

/** `A.B.c` gives `A.B`; `c` gives the empty name of the outermost scope. */
export function scopeOf(name: string): string {
  return name.slice(0, Math.max(name.lastIndexOf("."), 0));
}

export function lastPartOf(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1);
}

/** What `name` could mean where it is written, from the innermost scope outwards. `.A.b` is absolute. */
export function meaningsOf(name: string, scope: string): string[] {
  if (name.startsWith(".")) return [name.slice(1)];
  return scope ? [`${scope}.${name}`, ...meaningsOf(name, scopeOf(scope))] : [name];
}
