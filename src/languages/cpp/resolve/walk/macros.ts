// Evaluates the uses of macros in one walk.
import type { Code } from "../../detail.ts";
import { MAX_EXPANSION_DEPTH, MAX_EXPANSIONS, MAX_NESTED_MACROS } from "../budgets.ts";
import { type Entity, isMacro, NO_ENTITIES } from "../names/entity.ts";
import { type CppType, isUnknown, UNKNOWN } from "../types/type.ts";
import type { Frame } from "./frame.ts";
import type { CodeSite } from "./observer.ts";
import { substitute } from "./substitution.ts";

export class MacroExpander {
  readonly #frame: Frame;
  /** The macros being expanded, which do not expand again. */
  #active: readonly Entity[];
  /** Each argument is evaluated once, among the macros that were active where it was written. */
  readonly #args = new Map<Code, { active: readonly Entity[]; type?: CppType }>();
  #expansions = 0;

  constructor(frame: Frame) {
    this.#frame = frame;
    this.#active = isMacro(frame.entity) ? [frame.entity] : NO_ENTITIES;
  }

  /** The definitions that the file sees. */
  named(name: string): readonly Entity[] {
    return this.#isActive(name) ? NO_ENTITIES : this.#frame.program.lookup.macros(name, this.#frame.scope);
  }

  /** For a name that means nothing else. */
  unseen(name: string): readonly Entity[] {
    return this.#isActive(name) ? NO_ENTITIES : this.#frame.program.lookup.unseenMacros(name, this.#frame.scope);
  }

  /** Evaluates each definition of a macro. Where an object-like one is given `args`, its body is called with them. */
  expand(macros: readonly Entity[], args: readonly Code[] | undefined, site: CodeSite): CppType {
    const [active, frame] = [this.#active, this.#frame];
    for (const arg of args ?? []) if (!this.#args.has(arg)) this.#args.set(arg, { active });
    frame.observer.mention?.(macros[0]?.symbol.name ?? "", site.line, macros);
    const results = macros.map((macro) => {
      frame.observer.edge?.(macro, "use", macros.length === 1 ? "exact" : "dispatch", site);
      if (
        active.length >= MAX_NESTED_MACROS ||
        ++this.#expansions > MAX_EXPANSIONS ||
        frame.depth > MAX_EXPANSION_DEPTH
      ) {
        frame.program.memo.exhaust("macros");
        return UNKNOWN;
      }
      const body = substitute(macro, args ?? [], site);
      const last = args && isObjectLike(macro) ? body.pop() : undefined;
      if (last && args) body.push(["call", last, args, site.startLine, site.endLine]);
      this.#active = [...active, macro];
      return frame.evaluateAll(body).at(-1) ?? UNKNOWN;
    });
    this.#active = active;
    // A body that seems to drop an argument may only have been misread.
    for (const arg of args ?? []) if (arg[0] !== "name") frame.evaluate(arg);
    const known = results.filter((type) => !isUnknown(type));
    return known.find(({ kind }) => kind !== "builtin") ?? known[0] ?? UNKNOWN;
  }

  isArgument(code: Code): boolean {
    return this.#args.size > 0 && this.#args.has(code);
  }

  evaluateArgument(code: Code, evaluate: () => CppType): CppType {
    const active = this.#active;
    const argument = this.#args.get(code) ?? { active };
    this.#active = argument.active;
    argument.type ??= evaluate();
    this.#active = active;
    return argument.type;
  }

  #isActive(name: string): boolean {
    return this.#active.some(({ symbol }) => symbol.name === name);
  }
}

export function isObjectLike({ declaration }: Entity): boolean {
  return !declaration.parameters;
}
