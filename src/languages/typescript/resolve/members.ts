// The members and the elements of values.
import { remembered } from "../../../support/collections.ts";
import { ANY_KEY, ASSIGNED, ITERATOR, SIGNATURES, type TermId, type Variable } from "../detail.ts";
import type { Inference } from "./inference.ts";
import { type AbstractValue, ANYTHING, type Frame, type ShapeValue, type Values } from "./values.ts";

export class Members {
  readonly #inference: Inference;

  constructor(inference: Inference) {
    this.#inference = inference;
  }

  /** What reading the member gives. */
  named(objects: Values, name: string): Values {
    const inference = this.#inference;
    return inference.derive(this.declarationsOf(objects, name), "read", (found, into) => {
      if (found.kind === "declaration") into.include(inference.of(found.frame, found.id));
      else into.add(found);
    });
  }

  /** The variables that the member may be, and its values where it is none of ours. */
  declarationsOf(objects: Values, name: string): Values {
    const inference = this.#inference;
    return inference.derive(objects, `.${name}`, (object, into) => {
      const shape = this.#shapeOf(object);
      if (shape) this.#find(shape, name, into);
      else if (object.kind === "library") inference.libraries.findMember(object, name, into);
      else if (object.kind === "unknown") into.add(ANYTHING);
      else if (object.kind === "hole" && object.form !== "function")
        into.add(/^\d+$/.test(name) ? object : inference.hole(`${object.key}.${name}`));
      inference.libraries.findImplied(object, objects, name, into);
    });
  }

  /** The items of a collection, or the values of an object. */
  elementsOf(objects: Values): Values {
    const inference = this.#inference;
    return inference.derive(objects, "elements", (object, into) => {
      if (object.kind === "library") inference.libraries.findElements(object, into);
      else if (object.kind === "unknown" || object.kind === "instance") into.add(ANYTHING);
      else if (object.kind === "hole" && object.form !== "function") into.add(object);
      if (object.kind === "instance")
        into.include(this.elementsOf(inference.calls.resultOf(this.named(inference.only(object), ITERATOR))));
      if (object.kind !== "shape") return;
      const { frame, term } = object;
      for (const member of frame.unit.ownMembers(term)) into.include(inference.of(frame, member));
      for (const base of frame.unit.basesOf(term)) into.include(this.elementsOf(inference.of(frame, base)));
    });
  }

  /** Every variable of an object or a module, its bases' too. */
  allOf(objects: Values): Values {
    const inference = this.#inference;
    return inference.derive(objects, "all", (object, into) => {
      const shape = this.#shapeOf(object);
      if (!shape) return;
      const { frame, term } = shape;
      for (const member of frame.unit.ownMembers(term)) into.add(declarationOf(frame, member));
      for (const base of frame.unit.basesOf(term)) into.include(this.allOf(inference.of(frame, base)));
    });
  }

  #shapeOf(value: AbstractValue): ShapeValue | undefined {
    if (value.kind === "shape") return value;
    if (value.kind !== "instance" && value.kind !== "class") return undefined;
    return this.#inference.shapeOf(value.frame, value.kind === "class" ? value.term.statics : value.term.instance);
  }

  #find(shape: ShapeValue, name: string, into: Values): void {
    const inference = this.#inference;
    const { frame, term } = shape;
    const { unit } = frame;
    const own = unit.ownMember(term, name);
    if (own !== undefined) into.add(declarationOf(frame, own));
    // A later spread may replace a literal's member, and an assignment in a subclass only sets the base's field.
    const mayBeInherited = own === undefined || (!unit.isModule(term) && isOnlyAssigned(unit.variable(own)));
    if (!mayBeInherited) return;

    const assigned = unit.isModule(term) ? unit.ownMember(term, ASSIGNED) : undefined;
    if (unit.isModule(term) && name === "default") {
      into.add(assigned === undefined ? shape : declarationOf(frame, assigned));
      return;
    }
    const other = own !== undefined || name === SIGNATURES || term.label ? undefined : unit.ownMember(term, ANY_KEY);
    if (other !== undefined) into.add(declarationOf(frame, other));
    const bases = assigned === undefined ? unit.basesOf(term) : [assigned, ...unit.basesOf(term)];
    for (const base of bases) into.include(this.declarationsOf(inference.of(frame, base), name));
  }
}

function isOnlyAssigned({ type, symbol, holdsCode }: Variable): boolean {
  return type === undefined && symbol === undefined && !holdsCode;
}

function declarationOf(frame: Frame, id: TermId): AbstractValue {
  return remembered(frame.values, `${id}`, (): AbstractValue => ({ kind: "declaration", frame, id }));
}
