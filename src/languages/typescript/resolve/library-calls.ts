// The calls of libraries that have a model, with the arguments that the model's operands mean.
import { unique } from "../../../support/collections.ts";
import { type FunctionModel, type Operand, pathsOf, positionOf } from "../../models.ts";
import type { CodeSymbol } from "../../resolver.ts";
import { ANY_TEXT, type Call, type Site, type TermId, type Variable } from "../detail.ts";
import { type Answers, symbolOfClass } from "./answers.ts";
import type { AbstractValue } from "./values.ts";

/** A method of an object that no model knows has the model `?.name`, if a path or a `url` comes first: `app.get("/a", …)`. */
export function libraryCallsAt(answers: Answers, site: Site): LibraryCall[] {
  const { unit, inference } = answers;
  const { catalog } = inference.program;
  const call = unit.term(site.term) as Call;
  const names: string[] = [];
  let isForeign = false;
  for (const value of answers.valuesOf(call.callee)) {
    isForeign ||= value.kind === "unknown" || value.kind === "library";
    if (value.kind === "library" && catalog.callOf(value.name)) names.push(value.name);
  }
  if (names.length === 0) {
    const callee = unit.term(call.callee);
    const first = isForeign ? unit.term(call.arguments[0] ?? 0) : undefined;
    const isOnPath =
      first?.kind === "text" ? first.text.startsWith("/") : first?.kind === "shape" && unit.ownMember(first, "url");
    if (callee.kind !== "member" || !isOnPath) return [];
    names.push(`?.${callee.name}`);
  }
  return unique(names.sort()).flatMap((name) => {
    const model = catalog.callOf(name);
    return model ? new LibraryCall(answers, site, model, name.slice(name.lastIndexOf(".") + 1)) : [];
  });
}

export class LibraryCall {
  readonly site: Site;
  readonly call: Call;
  readonly model: FunctionModel;
  /** The last part of the callee's name. */
  readonly member: string;
  readonly #answers: Answers;

  constructor(answers: Answers, site: Site, model: FunctionModel, member: string) {
    this.#answers = answers;
    this.site = site;
    this.call = answers.unit.term(site.term) as Call;
    this.model = model;
    this.member = member;
  }

  /** As far as the call spells them out. An array stands for its items. */
  termsOf(operand: Operand | undefined): TermId[] {
    const { unit } = this.#answers;
    const itemsOf = (id: TermId): readonly TermId[] => {
      const term = unit.term(id);
      if (term.kind === "array") return term.items.flatMap(itemsOf);
      return term.kind === "union" ? term.parts.flatMap(itemsOf) : [id];
    };
    const membersOf = (ids: readonly TermId[], step: string): readonly TermId[] =>
      ids.flatMap(itemsOf).flatMap((id) => {
        const term = unit.term(id);
        const member = term.kind === "shape" ? unit.ownMember(term, step.slice(1)) : undefined;
        return member === undefined ? [] : (unit.term(member) as Variable).values;
      });
    return pathsOf(operand).flatMap(({ root, steps }) => {
      const argument = this.call.arguments[positionOf(root, this.model)];
      const members = steps.filter((step) => step.startsWith("."));
      return argument === undefined ? [] : members.reduce(membersOf, [argument]).flatMap(itemsOf);
    });
  }

  valuesOf(operand: Operand | undefined): AbstractValue[] {
    const answers = this.#answers;
    const { libraries } = answers.inference;
    if (!operand) return [];
    const invocation = libraries.invocationOf(answers.frame, this.call);
    return answers
      .valuesOf(this.call.callee)
      .flatMap((callee) =>
        callee.kind === "library" ? answers.solve(libraries.operand(operand, callee, invocation)) : [],
      );
  }

  /** A call of a static method stands for its class, whatever it is declared to return: `Mail.forRoot()`. */
  classesIn(operand: Operand | undefined): CodeSymbol[] {
    const answers = this.#answers;
    const receivers = this.termsOf(operand).flatMap((id) => {
      const term = answers.unit.term(id);
      return term.kind === "call" ? answers.valuesOf(answers.unit.objectOf(term)) : [];
    });
    return [...this.valuesOf(operand), ...receivers].filter((value) => value.kind === "class").map(symbolOfClass);
  }

  /** Its arguments are literals, so what they leave out has its default. */
  isSpelledOut(): boolean {
    const terms = this.call.arguments.map((id) => this.#answers.unit.term(id));
    return terms.every((term) => term.kind === "text" || (term.kind === "shape" && term.bases.length === 0));
  }

  textsOf(operand: Operand | undefined): string[] {
    const terms = this.termsOf(operand).filter((id) => this.#answers.unit.term(id).kind !== "shape");
    return terms.flatMap((id) => this.#answers.textsOf(id));
  }

  /** `otherwise` stands in if there is none. */
  knownTextsOf(operand: Operand | undefined, otherwise?: string): string[] {
    const texts = this.textsOf(operand).filter((text) => text !== ANY_TEXT);
    const fallback =
      pathsOf(operand)
        .find(({ root }) => root.startsWith("'"))
        ?.root.slice(1, -1) ?? otherwise;
    return texts.length > 0 || fallback === undefined ? texts : [fallback];
  }
}
