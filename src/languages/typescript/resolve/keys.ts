// The look-ups that the resolver makes, and the keys of its summaries.

export const LOOKUP = {
  /** Every global, export and member of this name in a file. */
  name: (path: string, name: string) => `${name} in ${path}`,
  /** A parameter, a local or a literal's member in one function. Those have the same names all over a file. */
  local: (path: string, label: string) => `${label} within ${path}`,
  /** Which members the shapes with this label have. */
  members: (path: string, label: string) => `* of ${label} in ${path}`,
  /** Where its `export *` lead. */
  stars: (path: string) => `** in ${path}`,
  /** The files that an import of this path, without an extension, could mean. */
  module: (stem: string) => `module ${stem}`,
  manifest: (path: string) => `manifest ${path}`,
  /** Whether any file has this one of `FACT_KEY`. */
  any: (key: string) => `any ${key}`,
  /** Which files have it. */
  all: (key: string) => `all ${key}`,
};

export const SUMMARY = {
  /** A slot: the methods of this name in the classes below one. */
  overrides: (classId: string, name: string) => `overrides ${name} ${classId}`,
  /** Three kinds of hole, whose summaries are `Filling`s. */
  variable: (path: string, label: string) => `given ${path} ${label}`,
  registry: (registry: string, key: string) => `registered ${registry} ${key}`,
  router: (routerId: string) => `routes ${routerId}`,
  /** Every `Route`. */
  served: "served",
  /** Every request that a test sends. */
  requests: "requests",
};
