// What the resolver knows of one file: a table of terms, and the sites at which each symbol uses them.
//
// Expressions and types are the same kind of thing here. Each is a term that stands for a set of values: `new Pool()`
// and `: Pool` both for an instance, `{ run() {} }` and `: { run(): void }` both for an object with that member.
// Names are resolved as far as the file can, so a use of one is the variable's own term.

/** As `packing.ts` writes it. */
export interface TypeScriptDetail {
  readonly texts: readonly string[];
  readonly terms: readonly number[];
  /** By symbol. */
  readonly sites: readonly (readonly number[])[];
  /** The shape whose members the file exports. `export *` gives it a base. */
  readonly exports: TermId;
  readonly manifest?: PackageManifest;
}

/** A position among the terms. Every cycle among terms passes through a variable. */
export type TermId = number;

/** The first three terms of every file. */
export const [UNKNOWN, PRIMITIVE, NOTHING] = [0, 1, 2];

export type Term =
  | { readonly kind: "unknown" | "primitive" | "nothing" }
  | { readonly kind: "text"; readonly text: string }
  | Variable
  /** A name that the file does not declare. */
  | { readonly kind: "global"; readonly name: string }
  | { readonly kind: "module"; readonly specifier: string }
  | { readonly kind: "member"; readonly of: TermId; readonly name: string }
  /** Any item or property: `of[key]`. */
  | { readonly kind: "element"; readonly of: TermId }
  | { readonly kind: "union"; readonly parts: readonly TermId[] }
  | { readonly kind: "cast"; readonly type: TermId; readonly value: TermId }
  | { readonly kind: "array"; readonly items: readonly TermId[]; readonly isTuple?: true }
  | Call
  | FunctionTerm
  | Shape
  | ClassTerm
  | TypeDefinition
  | Instance
  /** What the callee takes there. With the next two, it types a callback by its context. */
  | { readonly kind: "argument"; readonly call: TermId; readonly position: number }
  | { readonly kind: "parameter"; readonly of: TermId; readonly position: number }
  | { readonly kind: "result"; readonly of: TermId };

/** Anything with a name. It holds all that is ever assigned to it, in any order. */
export interface Variable {
  readonly kind: "variable";
  readonly name: string;
  readonly role: Role;
  /** The symbol in whose code it is declared. */
  readonly owner: number;
  readonly line: number;
  values: TermId[];
  type?: TermId;
  /** The variable, field or type that it is. A function or a class has its symbol in its value. */
  symbol?: number;
  /** Its first value holds a function, or may name one. A function's result may hold its closures. */
  holdsCode?: true;
  /** Its own file stores something in it: `list.push(job)`. */
  isFilled?: true;
  /** Of a member that is read or written through functions. */
  getter?: TermId;
  setter?: TermId;
}

export type Role =
  /** At the top level of a file or a namespace. */
  | "global"
  /** An import or an export: another name for its one value. */
  | "alias"
  | "local"
  | "parameter"
  /** A type parameter. Its `type` is the constraint. */
  | "generic"
  | "member";

/** A JSX element is a call with one object. */
export interface Call {
  readonly kind: "call";
  readonly callee: TermId;
  readonly arguments: TermId[];
  readonly typeArguments?: readonly TermId[];
  readonly isNew?: true;
}

interface Generic {
  readonly generics?: readonly TermId[];
}

export interface FunctionTerm extends Generic {
  readonly kind: "function";
  /** Absent for a signature, and for a callback that is part of the code around it. */
  readonly symbol?: number;
  readonly parameters: readonly TermId[];
  readonly hasRest?: true;
  readonly result: TermId;
}

/** An object literal, an object type, a namespace, or one side of a class. */
export interface Shape {
  readonly kind: "shape";
  /** Variables. */
  readonly members: TermId[];
  /** Where its other members come from: `extends`, a spread. */
  readonly bases: TermId[];
  /** The symbol in whose code an object literal stands. A type has none. */
  readonly owner?: number;
  /** Of a module, a class or a named type, whose users ask for one member at a time. So a new one does not concern them. */
  label?: string;
}

export interface ClassTerm extends Generic {
  readonly kind: "class";
  readonly symbol: number;
  readonly base?: TermId;
  /** As instances. */
  readonly interfaces: readonly TermId[];
  readonly instance: TermId;
  readonly statics: TermId;
}

/** An alias or an interface. */
export interface TypeDefinition extends Generic {
  readonly kind: "definition";
  readonly type: TermId;
}

/** What a class or a named type has as its values. */
export interface Instance {
  readonly kind: "instance";
  readonly of: TermId;
  readonly typeArguments?: readonly TermId[];
  /** It is `super`, whose methods no override replaces. */
  readonly isExact?: true;
}

export interface Site {
  readonly kind: SiteKind;
  readonly term: TermId;
  /** Where the callee or the member is named. */
  readonly line: number;
  /** Of the whole expression, if that is more than `line`. */
  readonly startLine?: number;
  readonly endLine?: number;
  /** Of a `give`, the place that takes the value. Of a `decorate`, the variable or the class that it is applied to. */
  readonly to?: TermId;
}

export type SiteKind =
  | "call"
  /** `super(…)` */
  | "super"
  /** The value is taken as a whole, and so is all the code in it. */
  | "read"
  /** Only a member of it is wanted. */
  | "select"
  | "write"
  /** The value goes into a parameter, a member or an interface, whose callers may then run it. */
  | "give"
  | "initialize"
  | "decorate"
  | "import"
  | "export";

/** What a `package.json` or a `tsconfig.json` says about where imports lead. */
export interface PackageManifest {
  readonly name?: string;
  /** For each specifier, in which `*` stands for any text, the paths to try. A package's begin with `.` or `#`. */
  readonly paths?: readonly (readonly [pattern: string, targets: readonly string[]])[];
  readonly dependencies?: readonly string[];
  readonly extends?: readonly string[];
  readonly baseUrl?: string;
}

/** The export that `module.exports = …` and `export = …` set. */
export const ASSIGNED = "=";

/** The specifier by which a template means the module of its own name: `list.html` that in `list.ts`. */
export const BESIDE = "#beside";

/** The specifier by which `exports` and `module.exports` mean their own module. */
export const ITSELF = "#itself";

/** In a text, a part that is computed. */
export const ANY_TEXT = "*";

/** The members that stand for any other key, for the signatures of a type that can be called, and for iteration. */
export const [ANY_KEY, SIGNATURES, ITERATOR] = ["[]", "()", "[Symbol.iterator]"];

/** Under which `Sources.declaring` finds a file. */
export const FACT_KEY = {
  /** A member or an export of this name holds code. */
  code: (name: string) => `${name}:code`,
  /** It is no module, so the name at its top level is everybody's. */
  global: (name: string) => `${name}:global`,
  package: (name: string) => `${name}:package`,
};
