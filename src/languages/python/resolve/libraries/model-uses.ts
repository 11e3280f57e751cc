// A modelled function at the place where code uses it, and the arguments that it is given there.
import { type FunctionModel, positionOf } from "../../../models.ts";
import type { ExpressionId } from "../../detail.ts";
import { type Call, writtenFor } from "../calls.ts";
import type { Definition, Unit } from "../unit.ts";

/** An expression in its file. */
export interface Written {
  readonly unit: Unit;
  readonly id: ExpressionId;
}

/** A use of a function that has a model: a call, a decorator, or a decorator with arguments. */
export interface ModelUse {
  readonly model: FunctionModel;
  /** The dotted name of the function, or the plain one of the method. */
  readonly name: string;
  /** Absent for a decorator without arguments. */
  readonly call?: Call;
  readonly decorated?: Written;
  readonly receiver?: LibraryObject;
}

export interface LibraryObject {
  /** Its library classes. */
  readonly types: readonly string[];
  /** Absent where only the class is known. */
  readonly identity?: string;
  /** The call that made it. */
  readonly call?: Call;
  /** Its class, if that is ours. */
  readonly definition?: Definition;
}

/** Names the object that a call makes, in a way that edits elsewhere leave as it is. */
export function identityOf({ unit, id, callee, keywords = [] }: Call): string {
  const [holder] = unit.holdersOf(id);
  if (holder) return `${holder.home.id} ${holder.name}`;
  return `${unit.scopeOf(id).id} ${unit.spelling(callee)}(${keywords.map(([, value]) => unit.literal(value))})`;
}

/** The argument at the root of a path. */
export function writtenAt(
  { model, call, decorated }: Pick<ModelUse, "model" | "call" | "decorated">,
  root: string,
): Written | undefined {
  if (root === "decorated") return decorated;
  const position = positionOf(root, model);
  const id = call && writtenFor(call, { name: model.parameters?.[position] ?? root, position });
  return call && id !== undefined ? { unit: call.unit, id } : undefined;
}

/** The text at the root of a path, where the model itself gives it. */
export function constantAt({ name }: Pick<ModelUse, "name">, root: string): string | undefined {
  return root === "member" ? name : root[0] === "'" ? root.slice(1, -1) : undefined;
}

/** Whether it is the call that `@decorator` stands for. */
export function isDecoration({ unit, positional, keywords }: Call): boolean {
  const only = unit.expression(positional[0]);
  if (positional.length !== 1 || keywords || only.kind !== "definition") return false;
  return unit.definition(only.scope).scope.decorators !== undefined;
}
