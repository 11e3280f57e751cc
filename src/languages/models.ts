// The form in which a library is described, whatever its language, and the tables in which a resolver looks its parts up.
import { remembered } from "../support/collections.ts";
import type { EntryPointKind } from "./facts.ts";

export interface LibraryModel {
  readonly library: string;
  /** The `name` of a `Language`. */
  readonly language: string;
  readonly functions?: ByName<FunctionModel>;
  readonly classes?: ByName<ClassModel>;
  /** The library's own objects, each with its class. */
  readonly objects?: ByName<string>;
  /** Those that stand for modules of the program, each with the ends of those modules' names. */
  readonly proxies?: ByName<string>;
  /** Globals of the program in which the library looks for dotted paths, each with the registry that those enter. */
  readonly settings?: ByName<string>;
  /**
   * The attributes that are dictionaries of callbacks, as `Class.attribute`, each with the registry that its entries enter.
   * An entry of `replacement` is injected in place of its key.
   */
  readonly tables?: ByName<string>;
  /** Globals of the program that list modules for the library to import, each with the submodules that it imports too. */
  readonly imports?: ByName<string>;
  /**
   * The names whose value or result is outside input. A class stands for the parameters annotated with it too, and
   * `Class.field` holds in subclasses. `Class.method(parameter)` is a parameter of an override, and
   * `@registry(parameter)` one of a registered callback.
   */
  readonly inputs?: ByName<InputKind>;
  /** The functions to which outside input must not come unchecked. */
  readonly sinks?: ByName<SinkKind>;
  /** What it demands of input: by a type or a validator, a `keyword=`, a `keyword=True`, or a path's `<converter>`. */
  readonly constraints?: ByName<ConstraintKind>;
}

/** Each key is one or more names, as the language qualifies them, with spaces between. `*` stands for any text. */
export type ByName<Value> = Readonly<Record<string, Value>>;

export const INPUT_KINDS = ["ground", "hardware", "request", "agent", "process"] as const;
export type InputKind = (typeof INPUT_KINDS)[number];

/** Every argument of a `copy` or an `assertion` counts. Of the others, only the first does. */
export const SINK_KINDS = ["shell", "eval", "deserialisation", "sql", "copy", "assertion"] as const;
export type SinkKind = (typeof SINK_KINDS)[number];

/**
 * `free` takes any text, and `parsed` gives none of the sender's own; `ranged` is parsed and takes only some. With
 * `each` or a comparison, the argument is the demand or the limit. A `waiver` lets more through. Any other type or
 * validator is a check like no other, and any other keyword is none.
 */
export const CONSTRAINT_KINDS = ["free", "parsed", "ranged", "each", "<", "<=", ">", ">=", "waiver"] as const;
export type ConstraintKind = (typeof CONSTRAINT_KINDS)[number];

/**
 * A value at a call: a root, then steps. Several, with spaces between, stand for all their values.
 *
 * Roots: a parameter's name or position; `self`, the receiver; `held`, what the receiver `holds`; `decorated`, the
 * function to which the call or its result is applied; `member`, the name by which the method or property was reached;
 * `result`, as a key in C and C++, what the call's result is assigned to;
 * `owner`, the class through which a field is read; `fields`, the receiver's class-level fields; `any`, an unknown object; `'text'`, a constant.
 *
 * Steps: `.name`, a member, in which `*` stands for any text; `[]`, the elements; `()`, the result of calling it, or an
 * instance of a class; `@registry`, what is registered under it. The registries `import` (by dotted path), `function`
 * (by name), `class` (by name) and `template` (by file name) hold the program's own code.
 */
export type Operand = string;

/** What a call does. A class among `functions` stands for its constructor. */
export interface FunctionModel {
  /** The names of the leading parameters, without the receiver, so that operands can use them. */
  readonly parameters?: readonly string[];
  readonly returns?: Operand;
  /** The library class of which it returns an object. */
  readonly makes?: string;
  /** What that object, or the one constructed, keeps: the model of a query, the target of a thread. */
  readonly holds?: Operand;
  /** The callbacks and overrides that it runs, now or later: `callback`, `self.run`. */
  readonly calls?: Operand;
  /** The same, where they get the arguments of this call as they stand. */
  readonly forwards?: Operand;
  /** What it passes to the callbacks that it is given, by position. */
  readonly passes?: readonly Operand[];
  readonly registers?: Registration;
  readonly fires?: readonly Firing[];
  readonly serves?: Serving;
  /** What it serves gets only the arguments that fit their annotations. */
  readonly converts?: true;
  /** It sends a request to a route of the program, as a test client does. */
  readonly requests?: { readonly url: Operand; readonly method: Operand };
  /** As a decorator, or through the object that it makes, it turns callers away. */
  readonly authenticates?: Authentication;
  /** The argument that turns that check off, unless it is false. */
  readonly waivedBy?: Operand;
  /**
   * As a decorator, it lets callers in whom `guards` of the class or the settings would turn away.
   * With `forgery`, it lifts only the check that a request was not forged.
   */
  readonly exempts?: true | "forgery";
  /** As a decorator, it refuses forged requests, whoever sends them. */
  readonly prevents?: "forgery";
  /** As a decorator, it applies these checks in place of the default ones. */
  readonly guards?: Operand;
  /** What it hands to the library to call later. For a decorator, that is whenever the function runs. */
  readonly attaches?: Operand;
  /** As a parameter's default or annotation, it has the library call this and pass the result. */
  readonly injects?: Operand;
  /** As a decorator of a method, it makes that a member of this name too, for `calls` to find. */
  readonly marks?: string;
  /** As a field, it gives the class that it holds a property that leads back: an object of `makes`, or the owner. */
  readonly relates?: { readonly name: Operand; readonly suffix?: string; readonly makes?: string };
}

/** It stores a callback, which a `Firing` of the same registry and key runs. */
export interface Registration {
  readonly registry: string;
  /** A text or an object. Where the call gives none, it is the callback's name. */
  readonly key: Operand;
  readonly callback: Operand;
  /** The class to whose firings it is confined. */
  readonly sender?: Operand;
}

export interface Firing {
  readonly registry: string;
  /** Without one, all that the registry holds is run. */
  readonly key?: Operand;
  readonly sender?: Operand;
  /** What it runs of a registered class. */
  readonly method?: string;
  /** The callbacks get the arguments of this call as they stand. */
  readonly forwards?: true;
}

/**
 * It makes `callback` an entry point, below the receiver if there is one. A callback that is itself a router, or a list
 * of such calls, is mounted there. Without a callback, it makes a router, and the rest holds for all below that.
 */
export interface Serving {
  readonly kind: EntryPointKind;
  readonly callback?: Operand;
  /** Its part of the name: a path or a prefix. */
  readonly name?: Operand;
  /** That takes the place of the part which the mounted router gave itself. */
  readonly renames?: true;
  /** The HTTP methods. */
  readonly methods?: Operand;
  /** The checks that run first. */
  readonly guards?: Operand;
  /** Those hold for what the receiver was given before this call too. */
  readonly isHoisted?: true;
  /** The name by which code asks for its URL. */
  readonly alias?: Operand;
  /** An argument that, when true, binds it to an object: a task gets itself first, and a path gains its `{pk?}`. */
  readonly bound?: Operand;
}

/** `identity` admits anyone who is known, and `permission` only some of those. */
export const AUTHENTICATIONS = ["identity", "permission"] as const;
export type Authentication = (typeof AUTHENTICATIONS)[number];

/** It holds for the program's subclasses too. */
export interface ClassModel {
  /** The library classes from which it inherits all of this. */
  readonly extends?: readonly string[];
  /** Python's constructor is `__init__`, and its operators go by their special names. */
  readonly methods?: ByName<FunctionModel>;
  /** What reading each attribute does. */
  readonly properties?: ByName<FunctionModel>;
  /** The overrides that the library may run at any time once it has the class or an instance. */
  readonly hooks?: string;
  /** The library looks for subclasses in the modules that it `imports`, and makes one of each. */
  readonly isFound?: true;
  /** Code names it to say what to fetch, so handing it on does not construct it. */
  readonly isRecord?: true;
  /** The methods that are entry points, each with its HTTP method and the rest of its path: `GET /{pk}/`. */
  readonly handlers?: ByName<string>;
  /** Being defined makes a subclass an entry point of this kind, named after its file. */
  readonly serves?: EntryPointKind;
  /** As a base, or among `guards`, it turns callers away. */
  readonly authenticates?: Authentication;
  /** As a middleware, it refuses forged requests. */
  readonly prevents?: "forgery";
  /** The keyword of its constructor that turns that check off when false. */
  readonly enforcedBy?: string;
  /** The overrides whose result says whether a caller may pass. */
  readonly decides?: string;
  /** The checks that run before a handler: `self.permission_classes[]`. */
  readonly guards?: Operand;
  /** The registry in which the settings put the checks for a class that names none. */
  readonly defaultGuards?: string;
  /** The HTTP methods that it lets through unchecked, as a guard. With `*`, no subclass is a guard either. */
  readonly admits?: string;
  readonly validates?: Validation;
}

/** A class checks input against its fields. */
export interface Validation {
  /** The attributes, methods and parameters that give the checked values, by their fields' names. */
  readonly into: string;
  /** The overrides and `marks` that check too. `*` is the name of a field. */
  readonly by: string;
  /** The member that names a class whose fields it takes over: `Meta.model`. */
  readonly from?: string;
  /** The members that list the only fields which it takes, and those which it leaves out. */
  readonly takes?: string;
  readonly skips?: string;
}

/** Finds the entries of some tables by name. Those of later tables win, and within a table those without `*`. */
export class NameTable<Value> {
  readonly #exact = new Map<string, readonly [rank: number, value: Value]>();
  readonly #patterns: (readonly [rank: number, start: string, pattern: string, value: Value])[] = [];
  readonly #found = new Map<string, readonly [Value | undefined]>();

  constructor(tables: readonly (ByName<Value> | undefined)[]) {
    for (const [rank, table = {}] of tables.entries()) {
      for (const [key, value] of Object.entries(table).reverse()) {
        for (const name of wordsIn(key)) {
          if (name.includes("*")) this.#patterns.push([rank, name.slice(0, name.indexOf("*")), name, value]);
          else this.#exact.set(name, [rank, value]);
        }
      }
    }
  }

  get(name: string): Value | undefined {
    return remembered(this.#found, name, () => {
      const [least = -1, value] = this.#exact.get(name) ?? [];
      const better = this.#patterns.findLast(
        ([rank, start, pattern]) => rank > least && name.startsWith(start) && fits(pattern, name),
      );
      return [better?.[3] ?? value] as const;
    })[0];
  }
}

/** The classes of some models, with what they inherit. */
export class ClassTable {
  readonly #models: NameTable<ClassModel>;
  readonly #ancestries = new Map<string, readonly ClassModel[]>();
  readonly #members = new Map<string, NameTable<FunctionModel>>();

  constructor(models: readonly LibraryModel[]) {
    this.#models = new NameTable(models.map(({ classes }) => classes));
  }

  /** The name of a class, and those of the classes that it extends. */
  withBases(name: string): string[] {
    const names = new Set([name]);
    for (const each of names) for (const base of this.#models.get(each)?.extends ?? []) names.add(base);
    return [...names];
  }

  /** The models of those. Empty for a class that has none. */
  ancestryOf(name: string): readonly ClassModel[] {
    return remembered(this.#ancestries, name, () => this.withBases(name).flatMap((one) => this.#models.get(one) ?? []));
  }

  membersOf(name: string, part: "methods" | "properties"): NameTable<FunctionModel> {
    const tables = () => this.ancestryOf(name).map((model) => model[part]);
    return remembered(this.#members, `${part} ${name}`, () => new NameTable(tables().reverse()));
  }
}

/** The position of the argument that the root of an operand names, or -1. */
export function positionOf(root: string, model: FunctionModel | undefined): number {
  return /^\d+$/.test(root) ? Number(root) : (model?.parameters?.indexOf(root) ?? -1);
}

export function wordsIn(text = ""): string[] {
  return text.match(/(?:'[^']*'|[^\s'])+/g) ?? [];
}

/** Whether a name is of a pattern's form. It never backtracks, whatever a user writes. */
export function fits(pattern: string, name: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return pattern === name;
  let at = name.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const found = at < 0 ? -1 : name.indexOf(part, at);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0 && at <= name.length - last.length && name.endsWith(last);
}

/** One of the paths in an `Operand`. A constant's root keeps its quotes, and each step its punctuation. */
export interface AccessPath {
  readonly root: string;
  readonly steps: readonly string[];
}

const STEP = /\.[\w*]+|\[\]|\(\)|@[\w-]+/g;
const PATH = new RegExp(`^('[^']*'|\\w+)((?:${STEP.source})*)$`);
const parsed = new Map<Operand, readonly AccessPath[]>();

export function isOperand(text: string): boolean {
  const words = wordsIn(text);
  return words.length > 0 && words.every((word) => PATH.test(word)) && text.split("'").length % 2 === 1;
}

export function pathsOf(operand: Operand = ""): readonly AccessPath[] {
  return remembered(parsed, operand, () =>
    wordsIn(operand).map((word) => {
      const [, root = "", steps = ""] = PATH.exec(word) ?? [];
      return { root, steps: steps.match(STEP) ?? [] };
    }),
  );
}
