// What calls give and take, and what the uses of generic definitions bind.
import { remembered } from "../../../support/collections.ts";
import { type Call, type FunctionTerm, type Instance, SIGNATURES, type TermId } from "../detail.ts";
import { isCollection } from "./collections.ts";
import type { Inference } from "./inference.ts";
import { type AbstractValue, ANYTHING, Frame, type FunctionValue, type Values } from "./values.ts";

/** A use within more than this many others binds nothing, so each type parameter is its constraint. */
const MAX_FRAMES = 4;
/** The same for parameters without a type. Untyped code has those in every call, and the uses multiply with each level. */
const MAX_UNTYPED_FRAMES = 2;

export class Calls {
  readonly #inference: Inference;
  readonly #frames = new Map<Frame, Map<Call, Map<FunctionValue, Frame>>>();

  constructor(inference: Inference) {
    this.#inference = inference;
  }

  resultOfCall(frame: Frame, call: Call): Values {
    const inference = this.#inference;
    return inference.cell((into) => {
      const callees = inference.of(frame, call.callee);
      this.#callablesIn(callees).each((callee) => {
        if (callee.kind === "unknown") into.add(ANYTHING);
        else if (callee.kind === "library")
          inference.libraries.findResult(callee, inference.libraries.invocationOf(frame, call), into);
        else if (callee.kind === "class" && call.isNew) {
          const name = frame.unit.term(call.callee);
          const isExact = name.kind === "variable" && (name.role === "global" || name.role === "alias");
          const bound = this.#instantiated(callee, frame, call.typeArguments);
          into.add(inference.instanceOf(bound, callee.term, isExact));
        } else if (callee.kind === "function") {
          const makesClosures = call.arguments.length > 0 && callee.frame.unit.variable(callee.term.result).holdsCode;
          const bound = this.#frameOf(callee, frame, call, makesClosures);
          if (makesClosures && bound !== callee.frame) bound.call = { frame, term: call };
          into.include(inference.of(bound, callee.term.result));
          if (call.isNew) into.include(inference.members.named(callees, "prototype"));
        }
      });
    });
  }

  /** What calling these gives, with whatever arguments. */
  resultOf(functions: Values): Values {
    const inference = this.#inference;
    return inference.derive(this.#callablesIn(functions), "result", (callee, into) => {
      if (callee.kind === "function") into.include(inference.of(callee.frame, callee.term.result));
      else if (callee.kind === "class") into.add(inference.instanceOf(callee.frame, callee.term));
      else if (callee.kind === "unknown") into.add(ANYTHING);
    });
  }

  /** What a call takes at one position. */
  argumentOf(frame: Frame, call: Call, position: number): Values {
    const inference = this.#inference;
    return inference.cell((into) => {
      this.#callablesIn(inference.of(frame, call.callee)).each((callee) => {
        if (callee.kind === "unknown") into.add(ANYTHING);
        else if (callee.kind === "library")
          inference.libraries.findArgument(callee, inference.libraries.invocationOf(frame, call), into);
        else if (callee.kind === "class") {
          const made = inference.only(inference.instanceOf(callee.frame, callee.term));
          into.include(this.parameterOf(inference.members.named(made, "constructor"), position));
        } else if (callee.kind === "function") {
          const id = parameterAt(callee.term, position);
          // Bound to this very argument, a parameter without a type would hide its hole.
          const isTyped = id !== undefined && callee.frame.unit.variable(id).type !== undefined;
          if (isTyped) this.#findParameter(this.#frameOf(callee, frame, call), callee.term, position, into);
          // Unbound, it has the constraints of its type parameters too.
          this.#findParameter(callee.frame, callee.term, position, into);
          // After `append(jobs, save)`, the collection may hold it.
          for (const [at, other] of call.arguments.entries()) {
            const taker = at === position ? undefined : callee.term.parameters[at];
            if (taker !== undefined && callee.frame.unit.variable(taker).isFilled)
              inference.of(frame, other).each((list) => isCollection(list) && into.add(list));
          }
        }
      });
    });
  }

  /** What a function of one of these types is passed at one position. */
  parameterOf(types: Values, position: number): Values {
    const inference = this.#inference;
    return inference.derive(this.#callablesIn(types), `parameter ${position}`, (type, into) => {
      if (type.kind === "function") this.#findParameter(type.frame, type.term, position, into);
      else if (type.kind === "library") inference.libraries.findParameter(type, position, into);
      else if (type.kind === "unknown") into.add(ANYTHING);
    });
  }

  /** The values that have one of these classes or named types as their type. */
  instancesOf(frame: Frame, { of, typeArguments, isExact }: Instance): Values {
    const inference = this.#inference;
    const types = inference.of(frame, of);
    const held = typeArguments && inference.union(typeArguments.map((id) => inference.of(frame, id)));
    const step = (type: AbstractValue, into: Values): void => {
      if (type.kind === "class")
        into.add(inference.instanceOf(this.#instantiated(type, frame, typeArguments), type.term, isExact));
      else if (type.kind === "definition")
        into.include(inference.of(this.#instantiated(type, frame, typeArguments), type.term.type));
      else if (type.kind === "library") into.add(held ? inference.libraries.named(type.name, held) : type);
      else if (type.kind === "unknown") into.add(ANYTHING);
      else if (type.kind === "function" && type.term.symbol !== undefined)
        into.include(inference.members.named(types, "prototype"));
    };
    return held || isExact
      ? inference.cell((into) => types.each((type) => step(type, into)))
      : inference.derive(types, "instances", step);
  }

  /** The same set, with the signatures of an object type in its place. */
  #callablesIn(values: Values): Values {
    const inference = this.#inference;
    return inference.derive(values, "callables", (value, into) => {
      if (value.kind !== "shape") into.add(value);
      else if (value.term.owner === undefined) into.include(inference.members.named(inference.only(value), SIGNATURES));
    });
  }

  #findParameter(frame: Frame, term: FunctionTerm, position: number, into: Values): void {
    const id = parameterAt(term, position);
    if (id === undefined) return;
    const values = this.#inference.of(frame, id);
    into.include(term.hasRest && id === term.parameters.at(-1) ? this.#inference.members.elementsOf(values) : values);
  }

  #instantiated(
    { frame, term: { generics = [] } }: { frame: Frame; term: Pick<FunctionTerm, "generics"> },
    user: Frame,
    typeArguments: readonly TermId[] | undefined,
  ): Frame {
    if (!typeArguments || generics.length === 0) return frame;
    return within(frame, user, (variable) => {
      const given = typeArguments[generics.indexOf(variable)];
      return given === undefined ? undefined : this.#inference.of(user, given);
    });
  }

  #frameOf(callee: FunctionValue, caller: Frame, call: Call, isOwn = false): Frame {
    const { frame, term } = callee;
    const { generics = [], parameters } = term;
    const isUntyped = (id: TermId): boolean => frame.unit.variable(id).type === undefined;
    if (!isOwn && generics.length === 0 && !parameters.some(isUntyped)) return frame;
    const inference = this.#inference;
    const bind = (variable: TermId): Values | undefined => {
      if (generics.includes(variable)) {
        const given = call.typeArguments?.[generics.indexOf(variable)];
        return given === undefined ? this.#inferred(variable, callee, caller, call) : inference.of(caller, given);
      }
      const isRest = term.hasRest && variable === parameters.at(-1);
      const given = isRest ? undefined : call.arguments[parameters.indexOf(variable)];
      return given === undefined ? undefined : inference.of(caller, given);
    };
    const byCall = remembered(this.#frames, caller, () => new Map<Call, Map<FunctionValue, Frame>>());
    return remembered(
      remembered(byCall, call, () => new Map()),
      callee,
      () => within(frame, caller, bind, generics.length > 0 ? MAX_FRAMES : MAX_UNTYPED_FRAMES),
    );
  }

  /** A type parameter is what stands in an argument where it stands in the parameter's type. */
  #inferred(generic: TermId, { frame: { unit }, term }: FunctionValue, caller: Frame, call: Call): Values | undefined {
    const { members } = this.#inference;
    const match = (type: TermId | undefined, given: () => Values): Values[] => {
      if (type === generic) return [given()];
      const pattern = type === undefined ? undefined : unit.term(type);
      switch (pattern?.kind) {
        case "union":
          return pattern.parts.flatMap((part) => match(part, given));
        case "array":
          return pattern.items.flatMap((item) => match(item, () => members.elementsOf(given())));
        case "instance":
          // `Set<T>` holds it, and `Constructor<T>` or `Factory<T>` makes it.
          return (pattern.typeArguments ?? []).flatMap((part) => match(part, () => this.#heldOrMadeBy(given())));
        case "function":
          return match(pattern.result, () => this.resultOf(given()));
        case "shape":
          return pattern.members.flatMap((id) => {
            const { name, type } = unit.variable(id);
            return match(type, () => (name === SIGNATURES ? given() : members.named(given(), name)));
          });
        default:
          return [];
      }
    };
    const found = call.arguments.flatMap((argument, position) => {
      const id = parameterAt(term, position);
      const type = id === undefined ? undefined : unit.variable(id).type;
      const written = type === undefined ? undefined : unit.term(type);
      const isRest = term.hasRest && id === term.parameters.at(-1) && written?.kind === "array";
      return match(isRest ? written.items[0] : type, () => this.#inference.of(caller, argument));
    });
    return found.length > 0 ? this.#inference.union(found) : undefined;
  }

  #heldOrMadeBy(values: Values): Values {
    const inference = this.#inference;
    return inference.derive(values, "held or made", (value, into) => {
      if (value.kind === "library" && value.held) into.include(value.held);
      else if (value.kind === "class" || value.kind === "function") into.include(this.resultOf(inference.only(value)));
    });
  }
}

function within(definition: Frame, user: Frame, bind: Frame["bind"], maxDepth = MAX_FRAMES): Frame {
  const depth = 1 + Math.max(definition.depth, user.depth);
  return depth > maxDepth ? definition : new Frame(definition.unit, definition, depth, bind);
}

function parameterAt({ parameters, hasRest }: FunctionTerm, position: number): TermId | undefined {
  return parameters[hasRest ? Math.min(position, parameters.length - 1) : position];
}
