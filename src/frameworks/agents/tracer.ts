// Follows a value back to the expressions that make it: through names, imports, lists, dictionaries, calls and callers.
//
// The resolver's own flow analysis answers which code may run. This answers which expression was handed over, keeps
// the calls of one factory apart, and stops at a library call so that its arguments can be read.
// It over-approximates: a list holds all that is ever added to it, whatever is filtered out or removed.
import { uniqueBy } from "../../collections.ts";
import { covers } from "../../languages/spans.ts";
import {
  type Call,
  type Definition,
  type ExpressionId,
  keywordOf,
  localValuesOf,
  moduleWordOf,
  originalNameOf,
  type PythonCode,
  type Referent,
  symbolsOf,
  UNKNOWN,
  type Unit,
  type Variable,
} from "./python.ts";
import { callOf, definitionOf, type Frame, type Region, regionOf, step, type Term } from "./terms.ts";

/** A question that needs more is answered with the expression at which it stopped, which is then reported. */
const MAX_STEPS = 20_000;
const MAX_DEPTH = 200;

/** Library functions that give back their first argument, or the same entries. */
const PASSING = new Set(["list", "tuple", "set", "sorted", "reversed", "deepcopy", "enter_async_context"]);

export class Tracer {
  readonly #code: PythonCode;
  readonly #open = new Set<string>();
  #steps = 0;

  constructor(code: PythonCode) {
    this.#code = code;
  }

  /** Where the value comes from. An expression that cannot be followed is its own origin; `None` has none. */
  origins(term: Term): Term[] {
    return this.#guarded("origins", term, () => this.#follow(term));
  }

  /** The origins of a list's entries. A list that cannot be read is given itself, marked as `isUnread`. */
  entries(list: Term): (Term & { readonly isUnread?: true })[] {
    return this.#guarded("entries", list, () =>
      this.origins(list).flatMap((origin) => {
        const value = origin.unit.expression(origin.id);
        if (value.kind === "operation" && (value.operator === "add" || value.operator === "or")) {
          return [value.left, value.right].flatMap((id) => this.entries(step(origin, id)));
        }
        return value.kind === "display" ? this.#itemsOf(origin) : [{ ...origin, isUnread: true }];
      }),
    );
  }

  /** The origins of what a call passes under a name or at a position, `**` and `update=` dictionaries included. */
  argument(term: Term, name: string, position = -1): Term[] {
    return this.writtenArguments(term, name, position).flatMap((written) => this.origins(written));
  }

  /** As `argument`, but not yet followed. A mapping that cannot be read stands for what it may hold. */
  writtenArguments(term: Term, name: string, position = -1): Term[] {
    const call = callOf(term);
    const written = call && (keywordOf(call, name) ?? call.positional[position]);
    if (written !== undefined) return [step(term, written)];
    const mappings = (call?.keywords ?? []).filter(([keyword]) => keyword === "**" || keyword === "update");
    return mappings.flatMap(([, id]) => this.#lookUp(step(term, withoutStars(term.unit, id)), name));
  }

  /** The one string or number that all these origins are, if they agree. */
  literalAmong(origins: readonly Term[]): string | number | undefined {
    const literals = new Set(origins.map(({ unit, id }) => unit.literal(id)));
    return literals.size === 1 ? [...literals][0] : undefined;
  }

  /** The lines of an expression. One that is stored once for many places is looked for where the way last was. */
  regionOf({ unit, id, trail }: Term): Region | undefined {
    const sites = this.#code.sitesIn(unit).filter(({ expression, method }) => expression === id && !method);
    const nearby = trail
      .filter(({ path }) => path === unit.path)
      .map((region) => sites.find(({ line }) => covers(region, line)))
      .findLast(Boolean);
    const site = nearby ?? sites.find(({ kind }) => kind === "entry") ?? sites[0];
    return site && regionOf(unit.path, site);
  }

  /** Cuts cycles, such as `tools = tools + more`, and bounds the work. */
  #guarded<Found extends Term>(question: string, term: Term, answer: () => Found[]): (Found | Term)[] {
    const key = `${question} ${term.unit.path} ${term.id} ${term.frames.at(-1)?.call.id}`;
    if (this.#open.has(key)) return [];
    this.#steps = this.#open.size === 0 ? 0 : this.#steps + 1;
    if (this.#steps > MAX_STEPS || this.#open.size > MAX_DEPTH) return [step(term, UNKNOWN)];
    this.#open.add(key);
    try {
      return answer();
    } finally {
      this.#open.delete(key);
    }
  }

  #follow(term: Term): Term[] {
    const { unit, id } = term;
    const value = unit.expression(id);
    const through = (...ids: ExpressionId[]): Term[] => ids.flatMap((next) => this.origins(step(term, next)));
    switch (value.kind) {
      case "none":
        return [];
      case "name":
      case "import":
        return this.#ofReferents(term, this.#code.referents(unit, id));
      case "parameter":
        return this.#ofParameter(term, unit.definition(value.scope), value.index);
      case "attribute":
        return this.#ofAttribute(term, value.object, value.name);
      case "call":
        return this.#ofCall(term, { ...value, unit, id });
      case "item":
        return this.#ofItem(step(term, value.object), this.literalAmong(through(...value.keys)));
      case "unpacked":
        return this.#ofItem(step(term, value.object), value.index);
      case "element":
      case "spread":
        return this.entries(step(term, value.object));
      case "slice":
      case "entered":
        return through(value.object);
      case "either":
        return through(...value.options);
      case "typed":
        return through(value.value);
      default:
        return [term];
    }
  }

  #ofReferents(term: Term, referents: readonly Referent[]): Term[] {
    if (referents.length === 0) return [term];
    return referents.flatMap((referent) => {
      if (referent.kind === "binding") return this.#ofVariable(term, referent.binding);
      return referent.kind === "module" ? { ...term, module: referent.stem } : { ...term, library: referent.name };
    });
  }

  #ofVariable(term: Term, variable: Variable): Term[] {
    const { home, values } = variable;
    const symbols = symbolsOf(variable);
    const regions = (symbols.length > 0 || home.scope.kind !== "function" ? symbols : [home.symbol]).map(spanOf);
    const patches = this.#code.patchesOf(variable).map(({ unit, store }): Term => {
      const patch = regionOf(unit.path, store);
      return { ...step(term, store.value, unit, patch), patch };
    });
    const assigned = [...values.map((id) => step(term, id, home.unit, ...regions)), ...patches];
    return assigned.length > 0 ? assigned.flatMap((next) => this.origins(next)) : [term];
  }

  #ofAttribute(term: Term, object: ExpressionId, name: string): Term[] {
    const ofMembers = (origin: Term): Term[] => {
      const members = origin.library ? [] : this.#code.membersAt(origin.unit, origin.id, name);
      const here = step(origin, term.id, term.unit);
      return members.length > 0 ? members.flatMap((member) => this.#ofVariable(here, member)) : [here];
    };
    return this.origins(step(term, object)).flatMap((origin) => {
      const here = step(origin, term.id, term.unit);
      if (origin.library) return { ...here, library: `${origin.library}.${name}` };
      if (origin.module !== undefined) return this.#ofReferents(here, this.#code.memberOf(origin.module, name));
      // A dataclass, a settings model and an agent all keep a keyword argument under its own name.
      const given = keywordAt(origin, name);
      return given === undefined ? ofMembers(origin) : this.origins(step(origin, given));
    });
  }

  #ofCall(term: Term, call: Call): Term[] {
    const { unit, positional } = call;
    const method = unit.expression(call.callee);
    const name = originalNameOf(unit, call.callee);
    const [first, second] = positional;
    const callees = this.origins(step(term, call.callee));
    const functions = callees.flatMap((callee) => {
      const definition = definitionOf(callee);
      return definition?.scope.kind === "function" ? { callee, definition } : [];
    });
    if (functions.length > 0) {
      return functions.flatMap(({ callee, definition }) => {
        // A method or a closure keeps the frames in which its object was made.
        const frames = [...new Set([...callee.frames, ...term.frames]), { definition, call }];
        const entered = step({ ...term, frames }, term.id, unit, ...this.#regionsOf(term), spanOf(definition.symbol));
        const { returns = [], yields = returns } = definition.scope;
        return yields.flatMap((id) => this.origins(step(entered, id, definition.unit)));
      });
    }
    if (PASSING.has(name)) return first === undefined ? [] : this.origins(step(term, first));
    if (method.kind !== "attribute") return [term];
    if (name === "copy" || name === "values") return this.origins(step(term, first ?? method.object));
    if (name !== "get" || first === undefined) return [term];
    const found = this.#ofItem(step(term, method.object), this.literalAmong(this.origins(step(term, first))));
    return second === undefined ? found : [...found, ...this.origins(step(term, second))];
  }

  #ofParameter(term: Term, definition: Definition, index: number): Term[] {
    const { scope, unit } = definition;
    const parameter = scope.parameters?.[index];
    if (!parameter || (index === 0 && scope.receiver)) return [term];
    const depth = term.frames.findLastIndex((frame) => frame.definition === definition);
    const known = term.frames[depth];
    const frames = known ? [known] : this.#callersOf(definition);
    if (frames.length === 0 || parameter.kind === "**") return [term];
    const position = index - Number(scope.receiver !== undefined);
    return frames.flatMap((frame) => {
      const outside = known ? term.frames.slice(0, depth) : term.frames;
      const callers = frame.isAssumed ? [...term.callers, frame] : term.callers;
      const call = step({ ...term, frames: outside, callers }, frame.call.id, frame.call.unit);
      const placed = step(call, call.id, call.unit, ...this.#regionsOf(call));
      if (parameter.kind === "*") return [step(placed, UNKNOWN)];
      const given = this.writtenArguments(placed, parameter.name, parameter.kind ? -1 : position);
      const values = given.length > 0 ? given : [step({ ...term, callers }, parameter.default ?? UNKNOWN, unit)];
      return values.flatMap((value) => this.origins(value));
    });
  }

  #callersOf(definition: Definition): Frame[] {
    const runs = (callee: Term): boolean => {
      const called = definitionOf(callee);
      if (called?.scope.kind !== "class" || !definition.owner) return called === definition;
      const initializing = this.#code.ancestryOf(called).find(({ variables }) => variables.has("__init__"));
      return definition.isConstructor && initializing === definition.owner;
    };
    const names = [definition.name, definition.owner?.name];
    return this.#code
      .possibleCallsOf(definition)
      .filter(({ unit, callee }) => definition.isConstructor || names.includes(originalNameOf(unit, callee)))
      .filter(({ unit, callee }) => this.origins({ unit, id: callee, frames: [], trail: [], callers: [] }).some(runs))
      .map((call) => ({ definition, call, isAssumed: true }));
  }

  /** With no key, every item. */
  #ofItem(container: Term, key: string | number | undefined): Term[] {
    return this.#lookUp(container, key).flatMap((item) => this.origins(item));
  }

  #lookUp(container: Term, key: string | number | undefined): Term[] {
    return this.#guarded(`item ${key}`, container, () =>
      this.origins(container).flatMap((origin) => {
        const { unit, id } = origin;
        const display = unit.expression(id);
        const call = callOf(origin);
        const isDictionary = call !== undefined && unit.spelling(call.callee) === "dict" && typeof key === "string";
        if (display.kind !== "display" && !isDictionary) return [step(origin, UNKNOWN)];
        const mayMatch = (written: Term): boolean =>
          key === undefined || (this.literalAmong(this.origins(written)) ?? key) === key;
        const stored = this.#storesInto(origin).flatMap(({ key: written, value }) =>
          written === undefined || mayMatch(step(value, written)) ? value : [],
        );
        if (display.kind !== "display") return [...this.writtenArguments(origin, String(key)), ...stored];
        const { items, keys, summarized } = display;
        const isPlaced = typeof key === "number" && !keys && !summarized && !items.some((item) => isSpread(unit, item));
        const written = (isPlaced ? items.slice(key).slice(0, 1) : items).flatMap((item, i) => {
          if (keys && isSpread(unit, item)) return this.#lookUp(step(origin, withoutStars(unit, item)), key);
          return !keys || mayMatch(step(origin, keys[i] ?? UNKNOWN)) ? step(origin, item) : [];
        });
        return [...written, ...stored];
      }),
    );
  }

  #itemsOf(origin: Term): Term[] {
    const display = origin.unit.expression(origin.id);
    const written = (display.kind === "display" ? display.items : []).map((item) => step(origin, item));
    return [
      ...written.map((item) => {
        const region = this.regionOf(item);
        return region
          ? { ...item, listed: { ...region, word: item.unit.spelling(callOf(item)?.callee ?? item.id) } }
          : item;
      }),
      ...this.#storesInto(origin).map(({ value }) => value),
    ].flatMap((item) => this.origins(item));
  }

  /** What statements put into a container: in its own file, and wherever the global that holds it is named. */
  #storesInto(container: Term): { key?: ExpressionId; value: Term }[] {
    const { unit: home, id } = container;
    const holders = home.holdersOf(id).map(({ name }) => name);
    const naming = holders.flatMap((name) => this.#code.unitsMentioning(name, moduleWordOf(home.path)));
    const passedThrough = container.trail.flatMap(({ path }) => this.#code.unit(path) ?? []);
    const isContainer = (found: Term): boolean => found.unit === home && found.id === id;
    const mayHold = (unit: Unit, object: ExpressionId): boolean =>
      localValuesOf(unit, object).some((value) => {
        if (unit.expression(value).kind === "display") return unit === home && value === id;
        // Following every object of every store would load the whole repository.
        const isNearby = container.trail.length > 0 && unit.expression(value).kind === "call" && value !== id;
        const isPlausible = isNearby || holders.includes(unit.spelling(value)) || (unit === home && value === id);
        return isPlausible && this.origins({ unit, id: value, frames: [], trail: [], callers: [] }).some(isContainer);
      });
    return uniqueBy([home, ...passedThrough, ...naming], (unit) => unit).flatMap((unit) =>
      unit
        .storesTo(undefined)
        .filter(({ object }) => mayHold(unit, object))
        .map((store) => {
          const listed = regionOf(unit.path, store);
          return { key: store.key, value: { ...step(container, store.value, unit, listed), listed } };
        }),
    );
  }

  #regionsOf(term: Term): Region[] {
    const region = this.regionOf(term);
    return region ? [region] : [];
  }
}

function keywordAt(term: Term, name: string): ExpressionId | undefined {
  const call = callOf(term);
  return call && keywordOf(call, name);
}

function isSpread(unit: Unit, id: ExpressionId): boolean {
  return unit.expression(id).kind === "spread";
}

function withoutStars(unit: Unit, id: ExpressionId): ExpressionId {
  const expression = unit.expression(id);
  return expression.kind === "spread" ? expression.object : id;
}

function spanOf({ path, startLine, endLine }: Region): Region {
  return { path, startLine, endLine };
}
