// Walks a symbol's code: its defaults, its body, and what it runs without saying so.

import { EXPANDED } from "../../../resolver.ts";
import { MAX_NESTED_DEDUCTIONS } from "../budgets.ts";
import { noAnswers } from "../memo.ts";
import { type Entity, has, isDeduced, isMacro, isVariable } from "../names/entity.ts";
import type { CppProgram } from "../program.ts";
import { asRawPointer } from "../types/library.ts";
import { type CppType, decayed, isUnknown, mayHoldFunction, refersToObject, typeWith, UNKNOWN } from "../types/type.ts";
import { placeOfNamesakes, store } from "./callbacks.ts";
import { copyParts, initialize, initializeParts } from "./construction.ts";
import { evaluate } from "./evaluate.ts";
import { isSharedFixture, runFixture, useFixture } from "./fixtures.ts";
import { Frame, type TemplateInstance, type Walker } from "./frame.ts";
import { compare } from "./library-calls.ts";
import { type CodeSite, type Observer, siteOf } from "./observer.ts";
import { assignParts, destroy, forEachPart } from "./parts.ts";
import { placesIn } from "./reach.ts";
import { initializedNames } from "./variables.ts";

/** A deduction is a walk inside a walk. To bound the stack, this many levels of its code count as one question. */
const LEVELS_PER_QUESTION = 4;

interface Deduction {
  readonly type: CppType;
  /** The type is unknown because too many deductions were nested. That of a template would be unknown anyway. */
  readonly isCut: boolean;
}

const UNDEDUCED: Deduction = { type: UNKNOWN, isCut: false };

export class Walks implements Walker {
  readonly program: CppProgram;
  readonly evaluate = evaluate;
  /** By how many deductions are in progress, so that overloads which call each other form no cycle. */
  readonly #deductions = Array.from({ length: MAX_NESTED_DEDUCTIONS }, noAnswers<Entity, Deduction>);

  constructor(program: CppProgram) {
    this.program = program;
  }

  walk(entity: Entity, observer: Observer, instance?: TemplateInstance): void {
    walkSymbol(new Frame(this, entity, observer, instance));
  }

  /** Walks a field's initializer, or a function's default arguments from one parameter on. */
  walkDefaults(holder: Entity, observer: Observer, firstParameter: number | undefined): void {
    if (firstParameter === undefined) this.walk(holder, observer);
    else evaluateDefaults(new Frame(this, holder, observer), firstParameter, true);
  }

  deducedType(entity: Entity): CppType {
    const { type, isCut } = this.#deduce(entity, 0);
    if (isCut) this.program.memo.exhaust("deductions");
    return type;
  }

  #deduce(entity: Entity, level: number): Deduction {
    const { program } = this;
    const [definition] = program.linker.definitionsOf(entity);
    const answers = this.#deductions[level];
    if (!definition) return UNDEDUCED;
    // `decltype(a) f();` may be defined as `int f() {…}`.
    if (!isDeduced(definition)) return { type: program.types.declared({ entity: definition }), isCut: false };
    const isTemplate = program.scopes.around(definition).templateParameters.size > 0;
    if (!answers) return { type: UNKNOWN, isCut: !isTemplate };
    return program.memo.get(answers, definition, UNDEDUCED, () => {
      let isCut = false;
      const deducer: Walker = {
        program,
        deducedType: (inner) => {
          const deduction = this.#deduce(inner, level + 1);
          isCut ||= deduction.isCut;
          return deduction.type;
        },
        evaluate: (frame, code) => {
          if (frame.result.returned) return UNKNOWN;
          if (frame.depth % LEVELS_PER_QUESTION > 0) return evaluate(frame, code);
          return program.memo.nested(UNKNOWN, () => evaluate(frame, code));
        },
      };
      const type = walkSymbol(new Frame(deducer, definition, {}));
      return { type, isCut: isCut && isUnknown(type) && !isTemplate };
    });
  }
}

/** Gives the type of a variable's value, or of what a function returns. */
function walkSymbol(frame: Frame): CppType {
  const { entity } = frame;
  const { type = "", bases = [] } = entity.declaration;
  if (!isMacro(entity)) frame.result = { declared: frame.type(type) };
  // Reading a type reports the templates that it instantiates.
  for (const base of bases) frame.type(base);
  evaluateDefaults(frame, 0, false);
  declareParameters(frame);
  const last = frame.evaluateAll(frame.code).at(-1);
  runImplicitParts(frame, siteOf(entity.symbol.line, entity.symbol.line));
  return frame.result.returned ?? (isVariable(entity) && last ? last : UNKNOWN);
}

/** The caller makes the parameter of what a default gives. */
function evaluateDefaults(frame: Frame, firstParameter: number, isForCall: boolean): void {
  const { symbol, declaration } = frame.entity;
  for (const [position, { type, default: value }] of declaration.parameters?.entries() ?? []) {
    const given = value && position >= firstParameter ? frame.evaluate(value) : undefined;
    if (given?.origins.length) store(frame, given.origins, placesIn(frame, frame.entity, position));
    if (given && isForCall) initialize(frame, frame.type(type), given, siteOf(symbol.line, symbol.line));
  }
}

function declareParameters(frame: Frame): void {
  const { entity } = frame;
  for (const [parameter, { name, type: written }] of (entity.declaration.parameters ?? []).entries()) {
    const type = frame.type(written);
    const origins = mayHoldFunction(type) ? frame.ownPlaces(parameter) : [];
    if (type.kind === "function" && frame.self)
      store(frame, [placeOfNamesakes(frame, entity.symbol.name, parameter)], origins);
    if (refersToObject(asRawPointer(type)) && !type.isArray)
      frame.declare(name, typeWith(type, { referent: parameter }));
    else frame.declare(name, type.isArray || origins.length > 0 ? typeWith(type, { isArray: false, origins }) : type);
  }
}

function runImplicitParts(frame: Frame, site: CodeSite): void {
  const { entity, self } = frame;
  const { symbol, declaration } = entity;
  for (const name of declaration.expandedFrom ?? []) {
    const seen = frame.macros.named(name, site.line);
    for (const macro of seen.length > 0 ? seen : frame.macros.unseen(name))
      frame.observer.edge?.(macro, "use", "exact", site, EXPANDED);
  }
  if (!self || symbol.declarationOnly) return;
  const object = decayed(self);
  const source = has(entity, "defaulted") ? declaration.parameters?.[0] : undefined;
  const handlesParts = source || has(entity, "constructor") || symbol.name.startsWith("~");
  if (frame.isTemplate && handlesParts) frame.observer.dependence?.("callees");
  if (symbol.kind === "class" && isSharedFixture(frame, object)) runFixture(frame, object, site);
  else if (symbol.kind === "class" && frame.program.slots.filledBy(entity).length > 0)
    destroy(frame, object, site, "parts");
  else if (symbol.entryPoint === "test") useFixture(frame, object, site);
  else if (symbol.name.startsWith("~")) destroy(frame, object, site, "parts");
  else if (source && symbol.name === "operator=") assignParts(frame, object, frame.type(source.type), site);
  else if (source && /^operator(?:==|<=>)$/.test(symbol.name))
    forEachPart(frame, object, "compare", (part) => compare(frame, part, symbol.name.replace("<=>", "<"), site));
  else if (source && has(entity, "constructor")) copyParts(frame, object, frame.type(source.type), site);
  else if (has(entity, "constructor")) {
    const initialized = initializedNames(frame);
    // A delegating constructor leaves all to the other one.
    if (!initialized.has(self.name)) initializeParts(frame, object, initialized, site);
  }
}
