// One connection of an expanded topology.
import type { Port } from "./components.ts";
import type { ModelPlace } from "./definitions.ts";
import type { ComponentInstance } from "./instances.ts";

export interface PortConnection {
  readonly from: End;
  readonly to: End;
  /** The connection or pattern that makes it. */
  readonly place: ModelPlace;
  /** Of a written connection, its index among the symbols of that file. */
  readonly symbol?: number;
  /** The graph that it is part of, as FPP writes it: `connections Downlink`, `time connections`. */
  readonly via: string;
  /** Set when a pattern makes it: true from client to service, false the other way. */
  readonly toService?: boolean;
  /** The other lines without which it would not exist, the most specific first. */
  readonly causes: readonly ModelPlace[];
  /** False when it is a guess, as when a pattern may or may not cover an opaque instance. */
  readonly certain: boolean;
  /** Set when it stands for the unknown wiring inside an absent topology. */
  readonly isHidden?: true;
}

export interface End {
  readonly instance: ComponentInstance;
  /** Where a pattern leaves the name unknown, the port's type or kind in angle brackets. */
  readonly name: string;
  /** Absent when the instance is opaque. */
  readonly port?: Port;
}

export function nameOfEnd({ instance, name }: End): string {
  return `${instance.name}.${name}`;
}

export function nameOfConnection({ from, to }: PortConnection): string {
  return `${nameOfEnd(from)} -> ${nameOfEnd(to)}`;
}
