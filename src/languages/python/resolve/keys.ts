// The names of all that the resolver asks of other files. A scope or a class is given by `Sources.idOf`.

/** Whose code a look-up covers. The product does not see tests, examples and stubs, which are auxiliary. */
export type Realm = "product" | "auxiliary";

/** Look-ups in facts. `changes.ts` says which of them an edit alters. */
export const LOOKUP = {
  /** Every change of code alters this. */
  anything: "anything",
  /** Whether the program is too large for the exact flow. */
  size: "size",
  /** Whether there is a module or a directory of this name, anywhere. */
  module: (name: string) => `module ${name}`,
  /** Anything at all in a file. */
  file: (path: string) => `file ${path}`,
  /** A module's `__all__` and its star imports. */
  stars: (path: string) => `stars ${path}`,
  /** What a scope binds to a name, and what a class's methods assign to the attribute. */
  variable: (scope: string, name: string) => `variable ${scope} ${name}`,
  /** That some class has no such member. One key serves all the bases that were searched in vain. */
  missing: (name: string) => `missing ${name}`,
  variables: (scope: string) => `variables ${scope}`,
  annotatedVariables: (scope: string) => `annotated ${scope}`,
  /** The sites in the initializer of a global or a class-level variable. */
  initializer: (symbol: string) => `initializer ${symbol}`,
  /** What a function returns or yields. */
  result: (scope: string) => `result ${scope}`,
  /** Which of its parameters a function calls or keeps. */
  parameterUses: (scope: string) => `parameters ${scope}`,
  /** The calls of a name, and the files that hand it on. */
  calls: (realm: Realm, name: string) => `calls ${realm} ${name}`,
  /** The same in one file, for a nested function, `__init__` and `getattr`. */
  callsIn: (path: string, name: string) => `calls-in ${path} ${name}`,
  /** A file's calls of values. */
  indirectCalls: (path: string) => `indirect ${path}`,
  /** The decorators in a file that are methods of the object of this name. */
  decorations: (path: string, name: string) => `decorations ${path} ${name}`,
  /** The assignments to an attribute of anything but `self`. */
  attributeStores: (realm: Realm, name: string) => `stores ${realm} ${name}`,
  /** What is put into the containers that go by this name. */
  itemStores: (realm: Realm, name: string) => `items ${realm} ${name}`,
  /** What is put into containers that a scope's own expressions give, or anywhere in a file. */
  itemStoresIn: (scopeOrPath: string) => `filled ${scopeOrPath}`,
  /** Whether any file has this among its `Facts.keys`. */
  declared: (key: string) => `declared ${key}`,
};

export type MethodRole = "method" | "getter" | "setter" | "deleter";

/** The keys of the summaries that `summaries.ts` and `libraries/registrations.ts` write. */
export const SUMMARY = {
  /** A class's own `Lineage`. */
  lineage: (id: string) => `lineage ${id}`,
  subclasses: (base: string) => `subclasses ${base}`,
  /** The subclasses that bring in unrelated bases. */
  mixins: (base: string) => `mixins ${base}`,
  /** A slot: the subclasses' methods and class-level variables of this name. */
  overrides: (base: string, name: string) => `overrides ${base} ${name}`,
  /** The subclasses whose methods assign to this attribute. */
  fields: (base: string, name: string) => `fields ${base} ${name}`,
  /** What runs because a class is instantiated, besides its constructor. */
  hooks: (id: string) => `hooks ${id}`,
  subclassHooks: (base: string) => `subclass-hooks ${base}`,
  /** The fixtures and set-up methods that a module or class offers to tests. */
  fixtures: (scope: string) => `fixtures ${scope}`,
  /** A slot: all methods of this name that a realm sees. */
  methods: (realm: Realm, role: MethodRole, name: string) => `${role}s ${realm} ${name}`,
  /** A slot: the same for the functions of modules. */
  functions: (realm: Realm, name: string) => `functions ${realm} ${name}`,
  /** A slot: all functions that a realm sees and that are taken as values anywhere. */
  callbacks: (realm: Realm) => `callbacks ${realm}`,
  /** A slot: the class-level variables of this name that could be descriptors, and the methods that those may run. */
  descriptors: (realm: Realm, name: string) => `descriptors ${realm} ${name}`,
  /** The entries of a library's registry under a key, or all of them. */
  registered: (registry: string, key?: string) => `registered ${registry}${key === undefined ? "" : ` ${key}`}`,
  /** The code that makes entry points, and the classes that may be some. */
  serving: "serving",
  /** The classes that check input against their fields. */
  validating: "validating",
  /** The templates of a name. Without one, a slot: all of them. */
  template: (name = "") => `template ${name}`,
  /** The modules and packages directly in a package. */
  modules: (stem: string) => `modules ${stem}`,
  /** The classes of this name that a library stores. */
  records: (name: string) => `records ${name}`,
  /** The records in whose body this class is instantiated. */
  holders: (id: string) => `holders ${id}`,
  /** The fields that give another record a property of this name. */
  relations: (name: string) => `relations ${name}`,
};
