// All the code that settles what a tool, a server or a handoff is made with: a call's arguments, and what those name.
import type { Options } from "../../frameworks/agents/model.ts";
import type { ApplicationCode } from "../../frameworks/agents/python.ts";
import { plausibleCallsOf } from "../../frameworks/agents/trace/calls.ts";
import { type CallFrame, callOf, definitionOf, type Tracing } from "../../frameworks/agents/trace/terms.ts";
import {
  type BoundVariable,
  type Call,
  type Definition,
  definitionsIn,
  type Unit,
} from "../../languages/python/code.ts";
import { around, childOf, isComprehension, type Shapes, type SyntaxShape, spell, within, wordOf } from "./shapes.ts";
import { homeOf, isVariable, usesIn, writerAt } from "./variables.ts";

export interface ReadOptions {
  /** The same text for the same options. */
  readonly spelling: string;
  /** The functions that they name, with the line that names each. What those call is left to the call graph. */
  readonly functions: readonly { readonly definition: Definition; readonly path: string; readonly line: number }[];
}

/** A piece of code, and the calls within which it is evaluated. */
interface Input {
  readonly unit: Unit;
  readonly shape: SyntaxShape;
  /** Undefined once the callers of a function have been looked for, which is not done twice. */
  readonly frames: readonly CallFrame[] | undefined;
}

export function readOptions(tracer: Tracing, shapes: Shapes, options: Options): ReadOptions {
  return new OptionsReader(tracer, shapes).read(options);
}

class OptionsReader {
  readonly #tracer: Tracing;
  readonly #code: ApplicationCode;
  readonly #shapes: Shapes;
  readonly #inputs = new Map<SyntaxShape, Input>();
  readonly #functions: ReadOptions["functions"][number][] = [];

  constructor(tracer: Tracing, shapes: Shapes) {
    this.#tracer = tracer;
    this.#code = tracer.code;
    this.#shapes = shapes;
  }

  read({ term, wrapped, only }: Options): ReadOptions {
    const { unit, frames } = term;
    const [call, closure] = [callOf(term), definitionOf(term)];
    const written = (call ? this.#argumentsOf(call) : []).filter((one, position) => {
      const name = one.type === "keyword_argument" ? wordOf(one.children[0]) : position;
      return only === undefined ? name !== wrapped : name === only;
    });
    for (const shape of written) this.#add({ unit, shape, frames });
    if (closure) this.#addCaptured(closure, frames);
    for (const input of this.#inputs.values()) {
      for (const shape of within(input.shape)) this.#follow({ ...input, shape });
    }
    const positional = written.filter(({ type }) => type !== "keyword_argument").map(spell);
    const named = this.#functions.map(({ definition }) => this.#shapes.spellingOf(definition.symbol));
    const unordered = new Set([...[...this.#inputs.keys()].map(spell), ...named]);
    return { spelling: [...positional, ...[...unordered].sort()].join("\n"), functions: this.#functions };
  }

  #add(input: Input): void {
    if (!this.#inputs.has(input.shape)) this.#inputs.set(input.shape, input);
  }

  /** What a nested function takes from those around it. Its globals and its siblings are callees like any other. */
  #addCaptured(closure: Definition, frames: readonly CallFrame[]): void {
    const body = childOf(this.#shapes.ofDefinition(closure), "body");
    const names = new Set((body ? within(body) : []).filter(isVariable).map(({ text }) => text));
    for (const variable of [...names].flatMap((name) => closure.lookUp(name))) {
      const isCaptured = variable.home !== closure && variable.home.scope.kind === "function";
      // Callers are not looked for: a new call of the enclosing function changes no tool that an old call made.
      if (isCaptured && definitionsIn(variable).length === 0)
        this.#addVariable(variable, frames.length > 0 ? frames : undefined);
    }
  }

  #follow({ unit, shape, frames }: Input): void {
    const { path } = unit;
    const variables =
      shape.type === "attribute"
        ? this.#membersAt(unit, shape)
        : isVariable(shape)
          ? this.#variablesAt(unit, shape)
          : [];
    for (const variable of variables) {
      const functions = definitionsIn(variable).filter(({ scope }) => scope.kind === "function");
      this.#functions.push(...functions.map((definition) => ({ definition, path, line: shape.startLine })));
      this.#addVariable(variable, frames);
    }
    // In `[make(x) for x in names]`, `x` belongs to the comprehension, not to the function around it.
    const clauses = isVariable(shape)
      ? around(shape)
          .filter(isComprehension)
          .flatMap(({ children }) => children)
      : [];
    for (const clause of clauses.filter(({ type }) => type === "for_in_clause")) {
      const [target, source] = [childOf(clause, "left"), childOf(clause, "right")];
      if (target && source && within(target).some(({ text }) => text === shape.text))
        this.#add({ unit, shape: source, frames });
    }
  }

  #variablesAt(unit: Unit, name: SyntaxShape): BoundVariable[] {
    const line = childOf(homeOf(name), "name")?.startLine;
    const place = unit.definitions.findLast(({ symbol }) => symbol.line === line) ?? unit.module;
    return this.#code.variablesNamed(place, name.text);
  }

  #membersAt(unit: Unit, attribute: SyntaxShape): BoundVariable[] {
    const name = childOf(attribute, "attribute");
    return (name ? this.#code.sitesFrom(unit, name.startLine) : []).flatMap(({ expression }) => {
      const read = unit.expression(expression);
      return read.kind === "attribute" && read.name === name?.text
        ? this.#code.attributesAt(unit, read.object, read.name)
        : [];
    });
  }

  #addVariable(variable: BoundVariable, frames: Input["frames"]): void {
    const { home, name } = variable;
    const shape = this.#shapes.ofDefinition(home);
    if (!shape) return;
    const isField = home.field(name) === variable;
    const uses = isField
      ? within(shape).filter((one) => one.field === "attribute" && one.text === name)
      : usesIn(shape, name);
    for (const writer of uses.flatMap((use) => writerAt(use) ?? [])) {
      if (writer.parent?.type !== "for_in_clause") this.#add({ unit: home.unit, shape: writer, frames });
    }
    const index = home.scope.parameters?.findIndex((parameter) => parameter.name === name) ?? -1;
    const position = index - Number(home.scope.receiver !== undefined);
    if (position >= 0) this.#addArguments(home, name, position, frames);
  }

  /** What a parameter is given: by the call that led into its function, or else by every caller. */
  #addArguments(definition: Definition, name: string, position: number, frames: Input["frames"]): void {
    const known = frames?.findLast((frame) => frame.definition === definition);
    const outer = known && frames?.filter((frame) => frame !== known);
    const calls = known ? [known.call] : frames ? plausibleCallsOf(this.#tracer, definition) : [];
    const declared = childOf(this.#shapes.ofDefinition(definition), "parameters")?.children ?? [];
    const fallback = childOf(
      declared.find((one) => childOf(one, "name")?.text === name),
      "value",
    );
    for (const call of calls) {
      const written = this.#argumentsOf(call);
      const keyword = written.find((one) => childOf(one, "name")?.text === name);
      const positional = written.filter(({ type }) => type !== "keyword_argument")[position];
      const shape = childOf(keyword, "value") ?? positional;
      if (shape) this.#add({ unit: call.unit, shape, frames: outer?.length ? outer : undefined });
      else if (fallback) this.#add({ unit: definition.unit, shape: fallback, frames: undefined });
    }
    if (fallback && calls.length === 0) this.#add({ unit: definition.unit, shape: fallback, frames: undefined });
  }

  #argumentsOf(call: Call): readonly SyntaxShape[] {
    return childOf(this.#shapes.ofCall(call), "arguments")?.children ?? [];
  }
}
