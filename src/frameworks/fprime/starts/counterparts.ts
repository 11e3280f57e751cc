// Tells which topologies, components, connections and steps of the head the base had too.
import { scopeOf } from "../../../languages/fpp/names.ts";
import { nameOfConnection, type PortConnection } from "../model/connections.ts";
import type { ComponentInstance } from "../model/instances.ts";
import { methodNameOf, type Operation, type OperationStep } from "../operations/operation.ts";
import type { Owner } from "../owners.ts";
import type { ModelChange } from "./model-change.ts";

/** It has kept its name, its file, or both. A copy of what is still in its old place is new. */
export function counterpartOf(owner: Owner, { base, head }: ModelChange): Owner | undefined {
  const isSame = (a: Owner, b: Owner) => a.name === b.name && pathOf(a) === pathOf(b);
  const candidates = base?.owners.all.filter((other) => kindOf(other) === kindOf(owner)) ?? [];
  const kept = candidates.find((other) => isSame(other, owner));
  if (kept) return kept;
  const gone = candidates.filter((other) => !head.owners.all.some((each) => isSame(each, other)));
  const moved = gone.filter(({ name }) => name === owner.name);
  const renamed = gone.filter((other) => pathOf(other) === pathOf(owner));
  return [moved, renamed].find(({ length }) => length === 1)?.[0];
}

export interface OwnStep {
  readonly operation: Operation;
  readonly step: OperationStep;
  /** The same in base and head. */
  readonly key: string;
}

export function stepsOf(owner: Owner | undefined): OwnStep[] {
  if (!owner) return [];
  return owner.operations.flatMap((operation) =>
    operation.steps.map((step) => {
      const { target, on } = step;
      const callee = target.kind === "operation" ? [target.operation.name] : methodNameOf(step);
      const words = [operation.name, target.kind, ...callee, ...(on ? wordsOfInstance(on) : [])];
      return { operation, step, key: keyWithin(owner, words) };
    }),
  );
}

export function keyOfConnection(topology: Owner, connection: PortConnection): string {
  const instances = [connection.from, connection.to].flatMap(({ instance }) => wordsOfInstance(instance));
  return keyWithin(topology, [nameOfConnection(connection), ...instances]);
}

/** An instance of another component or class is another instance, though it has the same name. */
function wordsOfInstance({ name, component, definition }: ComponentInstance): (string | undefined)[] {
  return [name, component?.name ?? definition?.component, definition?.type, definition?.header];
}

/** Names count from the owner's module, so that renaming a deployment's module wires nothing. */
function keyWithin({ name }: Owner, words: readonly (string | undefined)[]): string {
  return ` ${words.join(" ")}`.replaceAll(` ${scopeOf(name)}.`, " ");
}

function kindOf({ topology, instance }: Owner): string {
  if (topology) return "topology";
  return instance ? "instance" : "standalone";
}

function pathOf({ topology, instance, component }: Owner): string | undefined {
  return (instance?.place ?? (topology ?? component)?.definition)?.path;
}
