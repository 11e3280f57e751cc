// Walks a symbol's code: its defaults, its body, and what it runs without saying so.

import type { Answers } from "../memo.ts";
import { type Entity, has, isDeduced, isMacro, isVariable } from "../names/entity.ts";
import type { Program } from "../program.ts";
import { decayed, type Type, typeWith, UNKNOWN } from "../types/type.ts";
import { copyParts, initialize, initializeParts } from "./construction.ts";
import { evaluate } from "./evaluate.ts";
import { isSharedFixture, runFixture, useFixture } from "./fixtures.ts";
import { Frame, type TemplateInstance, type Walker } from "./frame.ts";
import { type Observer, type Site, siteOf } from "./observer.ts";
import { assignParts, destroy } from "./parts.ts";
import { initializedNames } from "./variables.ts";

/** A deduction is a walk inside a walk. To bound the stack, this many levels of its code count as one question. */
const LEVELS_PER_QUESTION = 4;

export class Walks implements Walker {
  readonly program: Program;
  readonly evaluate = evaluate;
  readonly #deducedTypes: Answers<Entity, Type> = new Map();
  readonly #deducer: Walker;

  constructor(program: Program) {
    this.program = program;
    this.#deducer = {
      program,
      deducedType: (entity) => this.deducedType(entity),
      evaluate: (frame, code) =>
        frame.depth % LEVELS_PER_QUESTION === 0
          ? program.memo.unkept(code, UNKNOWN, () => evaluate(frame, code))
          : evaluate(frame, code),
    };
  }

  walk(entity: Entity, observer: Observer, instance?: TemplateInstance): void {
    walkSymbol(new Frame(this, entity, observer, instance));
  }

  /** Walks a field's initializer, or a function's default arguments from one parameter on. */
  walkDefaults(holder: Entity, observer: Observer, firstParameter: number | undefined): void {
    if (firstParameter === undefined) this.walk(holder, observer);
    else evaluateDefaults(new Frame(this, holder, observer), firstParameter);
  }

  deducedType(entity: Entity): Type {
    const { linker, memo } = this.program;
    const [definition] = linker.definitionsOf(entity);
    if (!definition) return UNKNOWN;
    // `decltype(a) f();` may be defined as `int f() {…}`.
    if (!isDeduced(definition)) return this.program.types.declared({ entity: definition });
    return memo.get(this.#deducedTypes, definition, UNKNOWN, () =>
      walkSymbol(new Frame(this.#deducer, definition, {})),
    );
  }
}

/** Gives the type of a variable's value, or of what a function returns. */
function walkSymbol(frame: Frame): Type {
  const { entity } = frame;
  const { type = "", bases = [], code = [] } = entity.declaration;
  if (!isMacro(entity)) frame.result = { declared: frame.type(type) };
  // Reading a type reports the templates that it instantiates.
  for (const base of bases) frame.type(base);
  evaluateDefaults(frame, 0);
  declareParameters(frame);
  const last = frame.evaluateAll(code).at(-1);
  runImplicitParts(frame, siteOf(entity.symbol.line, entity.symbol.line));
  return frame.result.returned ?? (isVariable(entity) && last ? last : UNKNOWN);
}

function evaluateDefaults(frame: Frame, firstParameter: number): void {
  const { symbol, declaration } = frame.entity;
  for (const { type, default: value } of declaration.parameters?.slice(firstParameter) ?? []) {
    if (value) initialize(frame, frame.type(type), frame.evaluate(value), siteOf(symbol.line, symbol.line));
  }
}

function declareParameters(frame: Frame): void {
  const { entity } = frame;
  for (const [parameter, { name, type: written }] of (entity.declaration.parameters ?? []).entries()) {
    const type = frame.type(written);
    const origins = type.kind === "function" || type.kind === "parameter" ? frame.ownPlaces(parameter) : [];
    frame.declare(name, type.isArray || origins.length > 0 ? typeWith(type, { isArray: false, origins }) : type);
  }
}

function runImplicitParts(frame: Frame, site: Site): void {
  const { entity, self } = frame;
  const { symbol, declaration } = entity;
  for (const macro of declaration.expandedFrom ? frame.macros.named(declaration.expandedFrom) : []) {
    frame.observer.edge?.(macro, "use", "exact", site);
  }
  if (!self || symbol.declarationOnly) return;
  const object = decayed(self);
  const source = has(entity, "defaulted") ? declaration.parameters?.[0] : undefined;
  const handlesParts = source || has(entity, "constructor") || symbol.name.startsWith("~");
  if (frame.isTemplate && handlesParts) frame.observer.dependence?.("callees");
  if (symbol.kind === "class" && isSharedFixture(frame, object)) runFixture(frame, object, site);
  else if (symbol.entryPoint === "test") useFixture(frame, object, site);
  else if (symbol.name.startsWith("~")) destroy(frame, object, site, "parts");
  else if (source && symbol.name === "operator=") assignParts(frame, object, frame.type(source.type), site);
  else if (source && has(entity, "constructor")) copyParts(frame, object, frame.type(source.type), site);
  else if (has(entity, "constructor")) {
    const initialized = initializedNames(frame);
    // A delegating constructor leaves all to the other one.
    if (!initialized.has(self.name)) initializeParts(frame, object, initialized, site);
  }
}
