// Walks one symbol's code, typing each expression and reporting what it runs.
import type { Code, CodeOf } from "../detail.ts";
import { lastName } from "../spelling.ts";
import { construct, evaluateCall, membersOf, readVariable } from "./calls.ts";
import { type Entity, has, isFunction, isType } from "./catalog.ts";
import { expand } from "./expansion.ts";
import { isSharedFixture, runFixture, useFixture } from "./fixtures.ts";
import type { Evaluator, Frame } from "./frame.ts";
import { invoke } from "./invocation.ts";
import { elementOf, isLock, libraryMember } from "./library.ts";
import { type Site, siteOf } from "./observer.ts";
import { applyOperator, evaluateOperator, objectOf } from "./operators.ts";

import {
  type Bindings,
  BOOL,
  decayed,
  type Found,
  INT,
  isObject,
  isUnknown,
  OPAQUE,
  pointee,
  pointerTo,
  type Type,
  UNKNOWN,
} from "./types.ts";

/** Bounds on macro expansion for one symbol. Past them a macro is still reached, and followed by its own edges. */
const MAX_MACRO_DEPTH = 24;
const MAX_EXPANSIONS = 20_000;
/** Expansion stops at this depth of expressions, which leaves room on the stack for the deepest that extraction keeps. */
const MAX_DEPTH_OF_EXPANSION = 300;

/** What a walk needs to know of other symbols' code. */
export interface Summaries {
  /** The type that `auto` stands for in a declaration. */
  deducedType(entity: Entity): Type;
  initializerRuns(global: Entity): boolean;
}

export class Walker implements Evaluator {
  private readonly frame: Frame;
  private readonly summaries: Summaries;
  /** The macros being expanded, which do not expand again. */
  private activeMacros: readonly Entity[] = [];
  /** The arguments of macros. Each is evaluated once, among the macros that were active where it was written. */
  private readonly macroArguments = new Map<Code, { activeMacros: readonly Entity[]; type?: Type }>();
  private expansions = 0;
  private depth = 0;
  private listDepth = 0;
  /** The declared result of the function or lambda being walked, and the first that it returns. */
  private result: { declared: Type; returned?: Type } = { declared: UNKNOWN };

  constructor(frame: Frame, summaries: Summaries) {
    this.frame = frame;
    this.summaries = summaries;
  }

  /** Gives the type of a variable's value, or of what a function returns. */
  walk(): Type {
    const { frame } = this;
    const { entity, self } = frame;
    const { symbol, declaration } = entity;
    const { code = [], parameters = [], expandedFrom } = declaration;
    const site = siteOf(symbol.line, symbol.line);
    if (symbol.kind === "macro") this.activeMacros = [entity];
    else this.result = { declared: frame.type(declaration.type ?? "") };
    for (const base of declaration.bases ?? []) frame.type(base);
    for (const macro of expandedFrom ? this.macrosNamed(expandedFrom) : [])
      frame.observer.edge?.(macro, "use", "exact", site);
    if (symbol.kind === "class" && self && isSharedFixture(frame, self)) runFixture(frame, decayed(self), site);

    this.walkDefaultArguments(0);
    for (const [parameter, { name, type: written }] of parameters.entries()) {
      const type = frame.type(written);
      const origins = type.kind === "function" || type.kind === "parameter" ? [{ entity, parameter }] : [];
      frame.declare(name, type.isArray || origins.length > 0 ? { ...type, isArray: false, origins } : type);
    }
    const last = this.evaluateAll(code);
    if (self && symbol.kind === "function" && !symbol.declarationOnly) this.runImplicitParts(self, site);
    return this.result.returned ?? last;
  }

  walkDefaultArguments(firstParameter: number): void {
    const { entity, effects } = this.frame;
    const { line } = entity.symbol;
    for (const { type, default: value } of entity.declaration.parameters?.slice(firstParameter) ?? []) {
      if (value) effects.initialize(this.frame.type(type), this.evaluate(value), siteOf(line, line));
    }
  }

  evaluate(code: Code): Type {
    const argument = this.macroArguments.size > 0 ? this.macroArguments.get(code) : undefined;
    if (argument?.type) return argument.type;
    const { activeMacros } = this;
    this.activeMacros = argument?.activeMacros ?? activeMacros;
    this.depth++;
    const type = this.dispatch(code);
    this.depth--;
    this.activeMacros = activeMacros;
    if (argument) argument.type = type;
    this.frame.noteDependence(type);
    return type;
  }

  typeOf(found: Found, bindings?: Bindings): Type {
    const { names } = this.frame.program;
    const written = found.entity.declaration.type ?? "";
    if (/\b(auto|decltype)\b/.test(written)) return withAuto(written, this.summaries.deducedType(found.entity));
    return names.declaredType(found, bindings);
  }

  initializerRuns(global: Entity): boolean {
    return this.summaries.initializerRuns(global);
  }

  macrosNamed(name: string, unseen = false): readonly Entity[] {
    const { program, scope } = this.frame;
    if (this.activeMacros.some(({ symbol }) => symbol.name === name)) return [];
    return unseen ? program.names.unseenMacros(name, scope) : program.names.macros(name, scope);
  }

  expand(macros: readonly Entity[], args: readonly Code[], site: Site, then = (body: Code) => body): Type {
    const { activeMacros, frame } = this;
    for (const arg of args) if (!this.macroArguments.has(arg)) this.macroArguments.set(arg, { activeMacros });
    frame.observer.mention?.(macros[0]?.symbol.name ?? "", site.line, macros);
    let result = UNKNOWN;
    for (const macro of macros) {
      frame.observer.edge?.(macro, "use", macros.length === 1 ? "exact" : "dispatch", site);
      if (
        activeMacros.length >= MAX_MACRO_DEPTH ||
        ++this.expansions > MAX_EXPANSIONS ||
        this.depth > MAX_DEPTH_OF_EXPANSION
      )
        continue;
      const body = expand(macro, macro.declaration.parameters ? args : [], site);
      const last = body.at(-1);
      this.activeMacros = [...activeMacros, macro];
      const type = this.evaluateAll(macro.declaration.parameters || !last ? body : [...body.slice(0, -1), then(last)]);
      if (isUnknown(result) || (result.kind === "builtin" && !isUnknown(type) && type.kind !== "builtin"))
        result = type;
    }
    this.activeMacros = activeMacros;
    // A body that seems to drop an argument may only have been misread.
    for (const arg of args) if (arg[0] !== "name") this.evaluate(arg);
    return result;
  }

  private evaluateAll(codes: readonly Code[]): Type {
    let type = UNKNOWN;
    for (const code of codes) type = this.evaluate(code);
    return type;
  }

  private dispatch(code: Code): Type {
    const { frame } = this;
    const { effects } = frame;
    switch (code[0]) {
      case "name":
        return this.name(code);
      case "value":
        return frame.type(code[1]);
      case "member":
        return this.member(code);
      case "call":
        return evaluateCall(frame, this, code);
      case "operator":
        return evaluateOperator(frame, this, code);
      case "cast":
        return this.cast(code);
      case "new": {
        const type = frame.type(code[1]);
        effects.construct(
          type,
          code[2].map((arg) => this.evaluate(arg)),
          "construct",
          siteOf(code[3], code[4]),
        );
        return pointerTo(type);
      }
      case "delete":
        effects.destroy({ ...pointee(this.evaluate(code[1])), reference: "" }, siteOf(code[2], code[3]), true);
        return OPAQUE;
      case "condition":
        effects.convert(this.evaluate(code[1]), BOOL, siteOf(code[2], code[3]), true);
        return BOOL;
      case "return":
        return this.return(code);
      case "list": {
        this.listDepth++;
        const args = code[1].map((item) => this.evaluate(item));
        this.listDepth--;
        return { ...UNKNOWN, kind: "list", args };
      }
      case "designated":
        return { ...this.evaluate(code[2]), designator: code[1] };
      case "initialize":
        return this.initializeMember(code);
      case "variable":
        return this.variable(code);
      case "block":
        return frame.inBlock(() => this.evaluateAll(code[1]));
      case "lambda":
        return this.lambda(code);
      case "alias":
        frame.declareAlias(code[1], code[2]);
        return UNKNOWN;
      case "using":
        frame.useNamespace(code[1]);
        return UNKNOWN;
    }
  }

  private name([, text, line]: CodeOf<"name">): Type {
    const { frame } = this;
    const { names } = frame.program;
    const local = frame.local(text);
    if (local) {
      frame.observer.mention?.(text, line, []);
      return local;
    }
    if (text === "this") return frame.self ? pointerTo(frame.self) : UNKNOWN;
    const { parts, isBuiltin, pointers } = names.spelling(text);
    const name = parts.at(-1)?.name;
    if (!name || isBuiltin || pointers > 0 || frame.scope.templateParameters.has(text)) return UNKNOWN;
    const site = siteOf(line, line);
    const macros = text === name ? this.macrosNamed(name).filter(isObjectLike) : [];
    const found = frame.lookup(text, macros.length > 0);
    const unseen =
      found.length + macros.length === 0 && text === name ? this.macrosNamed(name, true).filter(isObjectLike) : [];
    const expanded = macros.length + unseen.length > 0 ? this.expand([...macros, ...unseen], [], site) : undefined;
    if (found.length === 0)
      return (
        expanded ??
        (parts[0]?.name === "std" ? (/^c(out|err|log)$/.test(name) ? frame.type("std::ostream") : OPAQUE) : UNKNOWN)
      );
    const value = this.valueOf(name, found, site);
    return found[0]?.entity.symbol.kind === "field" && frame.self ? seenThrough(frame.self, value) : value;
  }

  private member(code: CodeOf<"member">): Type {
    const [, , , text, line] = code;
    const object = objectOf(this.frame, this, code);
    if (object.kind === "library") return libraryMember(object, text);
    const found = membersOf(this.frame, object, text);
    if (found.length > 0) return seenThrough(object, this.valueOf(lastName(text), found, siteOf(line, line)));
    const base = this.frame.program.hierarchy.ancestorsOf(object).find(({ kind }) => kind === "library");
    return base ? libraryMember(base, text) : UNKNOWN;
  }

  /** A name that is not called: a variable, or a function taken as a value. */
  private valueOf(name: string, found: readonly Found[], site: Site): Type {
    const { frame } = this;
    const entities = found.map(({ entity }) => entity);
    frame.observer.mention?.(name, site.line, entities);
    const functions = entities.filter((entity) => isFunction(entity) && !has(entity, "constructor"));
    const [first] = found;
    if (!first || functions.length === 0) {
      const variables = found.filter(({ entity }) => !isType(entity) && !isFunction(entity));
      return readVariable(frame, this, variables, site);
    }
    frame.effects.reach(functions, this.listDepth > 0 ? "registration" : "reference", site, first.owner);
    return {
      ...UNKNOWN,
      kind: "function",
      args: [this.typeOf(first)],
      origins: functions.map((entity) => ({ entity })),
    };
  }

  private cast([, written, args, startLine, endLine]: CodeOf<"cast" | "new">): Type {
    const { frame } = this;
    // `(name)(x)` parses as a cast, whatever the name is.
    if (/^\w+$/.test(written) && args[0]?.[0] !== "list" && !frame.program.names.spelling(written).isBuiltin) {
      const isValue =
        frame.local(written) ??
        frame.program.names
          .lookup(written, frame.scope, "any", undefined, true)
          .some(({ entity }) => isFunction(entity) && !has(entity, "constructor"));
      if (isValue)
        return this.evaluate(["call", ["name", written, startLine], args.flatMap(splitCommas), startLine, endLine]);
    }
    return construct(
      frame,
      frame.type(written),
      args.map((arg) => this.evaluate(arg)),
      siteOf(startLine, endLine),
    );
  }

  private return([, operand, startLine, endLine]: CodeOf<"return">): Type {
    const value = this.evaluate(operand);
    const isLocal = operand[0] === "name" && this.frame.local(operand[1]) && !value.reference;
    this.frame.effects.initialize(
      this.result.declared,
      isLocal ? { ...value, reference: "&&" } : value,
      siteOf(startLine, endLine),
    );
    if (!isUnknown(value)) this.result.returned ??= value;
    return UNKNOWN;
  }

  /** A lambda's code counts as that of the function around it. */
  private lambda([, written, body]: CodeOf<"lambda">): Type {
    const { result, listDepth } = this;
    this.result = { declared: this.frame.type(written) };
    this.listDepth = 0;
    this.frame.inBlock(() => this.evaluateAll(body));
    const returned = written ? this.result.declared : decayed(this.result.returned ?? UNKNOWN);
    Object.assign(this, { result, listDepth });
    return { ...UNKNOWN, kind: "function", args: [returned] };
  }

  private initializeMember([, name, args, startLine, endLine]: CodeOf<"initialize">): Type {
    const { frame } = this;
    const types = args.map((arg) => this.evaluate(arg));
    const field =
      frame.self && frame.program.names.members(frame.self, name).find(({ entity }) => entity.symbol.kind === "field");
    const base =
      frame.self && frame.program.hierarchy.ancestorsOf(frame.self).find((each) => each.name === lastName(name));
    if (field) frame.observer.mention?.(name, startLine, [field.entity]);
    if (field && types[0]?.origins.length) frame.observer.flow?.(types[0].origins, { entity: field.entity });
    frame.effects.construct(
      field ? this.typeOf(field) : (base ?? frame.type(name)),
      types,
      "construct",
      siteOf(startLine, endLine),
    );
    return UNKNOWN;
  }

  private variable([, name, written, form, args, startLine, endLine]: CodeOf<"variable">): Type {
    const { frame } = this;
    const { effects, entity } = frame;
    const site = siteOf(startLine, endLine);
    const values = args.map((arg) => this.evaluate(arg));
    const [first = UNKNOWN] = values;
    const value = form === "element" ? this.elementOf(first, site) : first;
    const isAuto = /\bauto\b/.test(written);
    let type = isAuto
      ? withAuto(written, value.kind === "list" ? (value.args[0] ?? UNKNOWN) : value)
      : frame.type(written);
    if (isLock(type) && type.args.length === 0)
      type = { ...type, args: (value.kind === "list" ? value.args : values).map(decayed) };

    if (form === "direct") effects.construct(type.isArray ? { ...type, pointers: 0 } : type, values, "construct", site);
    else if (form !== "given") effects.initialize(type, value, site);
    if (form !== "given" && entity.symbol.kind !== "field") effects.destroy(type, site);

    const origins = value.kind === "list" ? value.args.flatMap((item) => item.origins) : value.origins;
    if (entity.symbol.kind !== "function" && this.depth === 1) {
      if (origins.length > 0) frame.observer.flow?.(origins, { entity });
    } else if (name.includes(",")) {
      const parts = type.kind === "class" ? effects.fieldsOf(type).map((field) => this.typeOf(field)) : type.args;
      for (const [index, each] of name.split(",").entries()) frame.declare(each, parts[index] ?? UNKNOWN);
    } else frame.declare(name, origins.length > 0 ? { ...type, origins } : type);
    return type;
  }

  /** What `for (x : range)` gives, and the calls that it makes. */
  private elementOf(range: Type, site: Site): Type {
    const { frame } = this;
    const { names, overloads, hierarchy } = frame.program;
    if (range.kind === "list") return range.args[0] ?? UNKNOWN;
    if (range.pointers > 0) return pointee(range);
    if (!isObject(range)) return range.kind === "library" ? { ...elementOf(range), origins: range.origins } : UNKNOWN;
    const [begin = UNKNOWN, end = UNKNOWN] = ["begin", "end"].map((name) =>
      invoke(
        frame,
        this,
        overloads.choose(names.members(range, name), { types: [], object: range }),
        "implicit",
        site,
        range,
      ),
    );
    const base = hierarchy.ancestorsOf(range).find(({ kind }) => kind === "library");
    if (isUnknown(begin) && base) return elementOf(base);
    const iterator = { ...begin, isTemporary: false };
    applyOperator(frame, this, "!=", [iterator, end], site);
    applyOperator(frame, this, "++", [iterator], site);
    return applyOperator(frame, this, "*", [iterator], site);
  }

  /** What constructors, destructors and the bodies of tests run without saying so. */
  private runImplicitParts(self: Type, site: Site): void {
    const { entity, effects } = this.frame;
    const object = decayed(self);
    const source = entity.declaration.parameters?.[0];
    if (has(entity, "defaulted") && source) {
      if (has(entity, "constructor")) effects.copyParts(object, this.frame.type(source.type), site);
      else if (entity.symbol.name === "operator=") effects.assignParts(object, this.frame.type(source.type), site);
    } else if (has(entity, "constructor")) {
      const initialized = (entity.declaration.code ?? []).flatMap((code) =>
        code[0] === "initialize" ? [this.frame.type(code[1]).name, lastName(code[1])] : [],
      );
      if (!initialized.includes(self.name)) effects.initializeParts(object, new Set(initialized), site);
    } else if (entity.symbol.name.startsWith("~")) effects.destroyParts(object, site);
    else if (has(entity, "macro-body") && entity.symbol.entryPoint) useFixture(this.frame, object, site);
  }
}

function withAuto(written: string, value: Type): Type {
  const type = value.name === "0" ? INT : value;
  const isConst = /\bconst\b/.test(written) && type.pointers === 0;
  if (written.endsWith("&")) return { ...type, isConst: type.isConst || isConst, reference: "&", isTemporary: false };
  return { ...decayed(type), isConst: decayed(type).isConst || isConst };
}

/** The field of a const object is const. */
function seenThrough(object: Type, field: Type): Type {
  return object.isConst && field.pointers === 0 && !field.reference ? { ...field, isConst: true } : field;
}

function splitCommas(code: Code): Code[] {
  return code[0] === "operator" && code[1] === "," ? code[2].flatMap(splitCommas) : [code];
}

function isObjectLike({ declaration }: Entity): boolean {
  return !declaration.parameters;
}
