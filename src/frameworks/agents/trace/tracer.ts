// Follows a value back to the expressions that make it: through names, imports, containers, calls and callers.
//
// The resolver's own flow analysis answers which code may run, and `values` what a value can depend on. This answers
// which expression was handed over: it keeps a list's entries, a dictionary's keys and the calls of one factory apart,
// and stops at a library call so that its arguments can be read. `values` asks it in turn which functions are tools.
// It over-approximates: a list holds all that is ever added to it, whatever is filtered out or removed.

import {
  type BoundVariable,
  type ExpressionId,
  keywordOf,
  type Referent,
  symbolsOf,
  UNKNOWN,
  type Unit,
} from "../../../languages/python/code.ts";
import { remembered } from "../../../support/collections.ts";
import type { ApplicationCode } from "../python.ts";
import { originsOfCall, originsOfParameter } from "./calls.ts";
import { entriesOf, itemsOf } from "./containers.ts";
import { originsOfElement, originsOfPair } from "./loops.ts";
import {
  type ContainerKey,
  callOf,
  literalAmong,
  regionOf,
  step,
  type TracedTerm,
  type Tracing,
  termAt,
} from "./terms.ts";

/** A question that needs more ends at an unknown value, which is then reported. */
const MAX_STEPS = 5_000;
const MAX_DEPTH = 200;
const MENTIONED = new Set(["name", "parameter", "attribute", "call", "definition"]);

export class Tracer implements Tracing {
  readonly code: ApplicationCode;
  readonly #settled = new Map<string, readonly TracedTerm[]>();
  /** The questions that are being answered, how deep they nest, and how many there were since the outermost. */
  #open = new Set<string>();
  #depth = 0;
  #steps = 0;

  constructor(code: ApplicationCode) {
    this.code = code;
  }

  origins(term: TracedTerm): TracedTerm[] {
    return this.#guarded("origins", term, () => this.#follow(term));
  }

  originsAnywhere(unit: Unit, id: ExpressionId): readonly TracedTerm[] {
    const key = `${unit.path} ${id}`;
    return remembered(this.#settled, key, () => {
      // A cached answer must not depend on who asked first, so it starts with no open questions and a full budget.
      const [open, steps] = [this.#open, this.#steps];
      this.#open = new Set();
      this.#settled.set(key, []);
      const origins = this.origins(termAt(unit, id));
      [this.#open, this.#steps] = [open, steps];
      return origins;
    });
  }

  entries(list: TracedTerm): TracedTerm[] {
    return this.#guarded("entries", list, () => this.origins(list).flatMap((origin) => entriesOf(this, origin)));
  }

  items(container: TracedTerm, key: ContainerKey | undefined): TracedTerm[] {
    return this.#guarded(`item ${key}`, container, () =>
      this.origins(container).flatMap((origin) => itemsOf(this, origin, key)),
    );
  }

  /** Cuts cycles, such as `tools = tools + more` and recursion, and bounds the work. */
  #guarded(question: string, term: TracedTerm, answer: () => TracedTerm[]): TracedTerm[] {
    const key = [question, term.unit.path, term.id, ...new Set(term.frames.map(({ call }) => call.id))].join(" ");
    if (this.#open.has(key)) return [];
    this.#steps = this.#open.size === 0 ? 0 : this.#steps + 1;
    if (this.#steps > MAX_STEPS || this.#depth > MAX_DEPTH) return [step(term, UNKNOWN)];
    this.#open.add(key);
    this.#depth += 1;
    const found = answer();
    this.#depth -= 1;
    this.#open.delete(key);
    return found;
  }

  #follow(from: TracedTerm): TracedTerm[] {
    const { unit, id, trail } = from;
    const value = unit.expression(id);
    const term = MENTIONED.has(value.kind) ? { ...from, mentions: [...from.mentions, { unit, id, trail }] } : from;
    const through = (...ids: ExpressionId[]): TracedTerm[] => ids.flatMap((next) => this.origins(step(term, next)));
    const item = (object: ExpressionId, key: ContainerKey | undefined): TracedTerm[] =>
      this.items(step(term, object), key).flatMap((found) => this.origins(found));
    switch (value.kind) {
      case "none":
        return [];
      case "name":
      case "import":
        return this.#ofReferents(term, this.code.referents(unit, id));
      case "parameter":
        return originsOfParameter(this, term);
      case "attribute":
        return this.#ofAttribute(term, value.object, value.name);
      case "call":
        return originsOfCall(this, term, { ...value, unit, id });
      case "item":
        return item(value.object, literalAmong(through(...value.keys)));
      case "unpacked":
        return originsOfPair(this, term, value.object, value.index) ?? item(value.object, value.index);
      case "element":
        return originsOfElement(this, term, value.object);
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

  #ofReferents(term: TracedTerm, referents: readonly Referent[]): TracedTerm[] {
    if (referents.length === 0) return [term];
    return referents.flatMap((referent) => {
      if (referent.kind === "variable") return this.#ofVariable(term, referent.variable);
      return referent.kind === "module" ? { ...term, module: referent.stem } : { ...term, library: referent.name };
    });
  }

  #ofVariable(term: TracedTerm, variable: BoundVariable): TracedTerm[] {
    const { home, values } = variable;
    const regions = home.scope.kind === "function" ? [home.symbol] : symbolsOf(variable);
    const patches = this.code.patchesOf(variable).map(({ unit, store }): TracedTerm => {
      const patch = regionOf(unit.path, store);
      return { ...step(term, store.value, unit, patch), patch };
    });
    const assigned = [...values.map((id) => step(term, id, home.unit, ...regions)), ...patches];
    return assigned.length > 0 ? assigned.flatMap((next) => this.origins(next)) : [term];
  }

  #ofAttribute(term: TracedTerm, object: ExpressionId, name: string): TracedTerm[] {
    return this.origins(step(term, object)).flatMap((origin) => {
      const here = { ...step(origin, term.id, term.unit), receiver: origin };
      if (origin.library) return { ...here, library: `${origin.library}.${name}` };
      if (origin.module !== undefined) return this.#ofReferents(here, this.code.memberOf(origin.module, name));
      // A dataclass, a settings model and an agent all keep a keyword argument under its own name.
      const call = callOf(origin);
      const given = call && keywordOf(call, name);
      if (given !== undefined) return this.origins(step(origin, given));
      const members = this.code.membersAt(origin.unit, origin.id, name);
      return members.length > 0 ? members.flatMap((member) => this.#ofVariable(here, member)) : here;
    });
  }
}
