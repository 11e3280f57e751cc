// Evaluates the uses of macros in one walk.
import { preferring } from "../../../../support/collections.ts";
import { EXPANDED } from "../../../resolver.ts";
import type { CppCode } from "../../detail.ts";
import { looksLikeMacro } from "../../mask/tokens.ts";
import { MAX_EXPANSION_DEPTH, MAX_EXPANSIONS, MAX_NESTED_MACROS } from "../budgets.ts";
import { type Entity, isMacro, NO_ENTITIES } from "../names/entity.ts";
import { type CppType, eitherOf, isUnknown, typeWith, UNKNOWN } from "../types/type.ts";
import type { Frame } from "./frame.ts";
import type { CodeSite } from "./observer.ts";
import { spellingOf, substitute } from "./substitution.ts";

export class MacroExpander {
  readonly #frame: Frame;
  /** The macros being expanded, which do not expand again. */
  #active: readonly Entity[];
  /** Each argument is evaluated once, among the macros that were active where it was written. */
  readonly #args = new Map<CppCode, { active: readonly Entity[]; type?: CppType }>();
  readonly #entries = new Map<CppType, readonly CppType[]>();
  #expansions = 0;

  constructor(frame: Frame) {
    this.#frame = frame;
    this.#active = isMacro(frame.entity) ? [frame.entity] : NO_ENTITIES;
  }

  /** The definitions that hold on a line of the file. */
  named(name: string, line: number): readonly Entity[] {
    const { program, scope, entity } = this.#frame;
    if (this.#isActive(name)) return NO_ENTITIES;
    const seen = program.lookup.macros(name, scope);
    if (seen.length === 0 || isMacro(entity)) return seen;
    const undying = seen.filter(
      ({ symbol, declaration: { undefinedLine } }) => !undefinedLine || (symbol.line <= line && line <= undefinedLine),
    );
    const live = preferring(undying, ({ file, symbol }) => file !== scope.file || symbol.line <= line);
    // A list may have empty defaults for the macros that its includers leave out.
    return entity.declaration.nameParts ? [...live, ...this.#ofIncluders(name)] : live;
  }

  /** For a name that means nothing else. */
  unseen(name: string): readonly Entity[] {
    if (this.#isActive(name)) return NO_ENTITIES;
    const given = isMacro(this.#frame.entity) ? NO_ENTITIES : this.#ofIncluders(name);
    return given.length > 0 ? given : this.#frame.program.lookup.unseenMacros(name, this.#frame.scope);
  }

  /**
   * The name or number that macros make of an expression, or else the expression itself:
   *   #define PICK(a, b, which, ...) which
   *   PICK(x, TWO, ONE)    // ONE
   */
  reduce(code: CppCode, site: CodeSite): CppCode {
    const [callee, args] = code[0] === "call" ? [code[1], code[2]] : [code, undefined];
    const name = callee[0] === "name" ? callee[1] : "";
    const [seen] = this.named(name, site.line);
    const [macro] = seen ? [seen] : args && looksLikeMacro(name) ? this.unseen(name) : [];
    const active = this.#active;
    if (macro?.declaration.code?.length !== 1 || isObjectLike(macro) !== !args || !this.#mayExpand()) return code;
    const [body = code] = this.#substitute(macro, args ?? [], site);
    this.#active = [...active, macro];
    const reduced = this.reduce(body, site);
    this.#active = active;
    if (!spellingOf(reduced)) return code;
    this.#frame.observer.edge?.(macro, "use", "exact", site, EXPANDED);
    return reduced;
  }

  /** The items of a list, with all the entries of each macro that stands for several. */
  entriesOf(items: readonly CppType[]): readonly CppType[] {
    return this.#entries.size > 0 ? items.flatMap((item) => this.#entries.get(item) ?? item) : items;
  }

  /** Evaluates each definition of a macro. Where an object-like one is given `args`, its body is called with them. */
  expand(macros: readonly Entity[], args: readonly CppCode[] | undefined, site: CodeSite): CppType {
    const [active, frame] = [this.#active, this.#frame];
    for (const arg of args ?? []) if (!this.#args.has(arg)) this.#args.set(arg, { active });
    frame.observer.mention?.(macros[0]?.symbol.name ?? "", site.line, macros);
    const bodies = macros.map((macro) => {
      frame.observer.edge?.(macro, "use", macros.length === 1 ? "exact" : "dispatch", site, EXPANDED);
      this.#active = active;
      if (!this.#mayExpand()) return [];
      const body = this.#substitute(macro, args ?? [], site);
      const last = args && isObjectLike(macro) ? body.pop() : undefined;
      if (last && args) body.push(["call", last, args, site.startLine, site.endLine]);
      this.#active = [...active, macro];
      return frame.evaluateAll(body);
    });
    this.#active = active;
    // A body that seems to drop an argument may only have been misread.
    for (const arg of args ?? []) if (arg[0] !== "name") frame.evaluate(arg);
    const known = bodies.map((types) => types.at(-1) ?? UNKNOWN).filter((type) => !isUnknown(type));
    const result = eitherOf(preferring(known, ({ kind }) => kind !== "builtin"));
    const entries =
      frame.listDepth > 0 && (bodies.length === 1 || result.kind === "list") ? this.entriesOf(bodies.flat()) : [];
    if (entries.length < 2) return result;
    const several = typeWith(result, {});
    this.#entries.set(several, entries);
    return several;
  }

  /** A library's macro may apply those of ours that it is given: `FOR_EACH_DEVICE(DEFINE_DRIVER)`. */
  expandGiven(args: readonly CppCode[], site: CodeSite): void {
    for (const [tag, name] of args) {
      const given = tag === "name" && looksLikeMacro(name) ? this.named(name, site.line) : NO_ENTITIES;
      if (given.length > 0 && !given.some(isObjectLike)) this.expand(given, [], site);
    }
  }

  isArgument(code: CppCode): boolean {
    return this.#args.size > 0 && this.#args.has(code);
  }

  evaluateArgument(code: CppCode, evaluate: () => CppType): CppType {
    const active = this.#active;
    const argument = this.#args.get(code) ?? { active };
    this.#active = argument.active;
    argument.type ??= evaluate();
    this.#active = active;
    return argument.type;
  }

  #mayExpand(): boolean {
    const frame = this.#frame;
    const isWithin =
      this.#active.length < MAX_NESTED_MACROS &&
      ++this.#expansions <= MAX_EXPANSIONS &&
      frame.depth <= MAX_EXPANSION_DEPTH;
    if (!isWithin) frame.program.memo.exhaust("macros");
    return isWithin;
  }

  /** `##` pastes a name as it is written, unless that came through another macro, which has expanded it. */
  #substitute(macro: Entity, args: readonly CppCode[], site: CodeSite): CppCode[] {
    return substitute(macro, args, site, (arg) => {
      const isPassedOn = (this.#args.get(arg)?.active.length ?? 0) < this.#active.length;
      return spellingOf(arg[0] === "call" || isPassedOn ? this.reduce(arg, site) : arg);
    });
  }

  #ofIncluders(name: string): readonly Entity[] {
    return this.#frame.program.lookup.ofIncluders(name, this.#frame.scope.file).filter(isMacro);
  }

  #isActive(name: string): boolean {
    return this.#active.some(({ symbol }) => symbol.name === name);
  }
}

export function isObjectLike({ declaration }: Entity): boolean {
  return !declaration.parameters;
}
