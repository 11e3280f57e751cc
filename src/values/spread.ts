// Forward from some values to all that is computed from them, or runs under a condition that is. The nearest come first.
import type { Limit } from "../contract/limits.ts";
import { contextAfter } from "../graph/directions.ts";
import type { Span } from "../languages/facts.ts";
import { remembered } from "../support/collections.ts";
import { type Arrival, type Arrived, CLOSE, type Source, saysLittle } from "./arrival.ts";
import { isWrite } from "./containers.ts";
import type { Flows } from "./flows.ts";
import { Forward, type Frontier, type Terrain } from "./forward.ts";
import { DistanceQueue } from "./queue.ts";
import { controlsOf, failureOn, type Value } from "./value.ts";

/** Besides those of the sources, it looks into this many files. */
const MAX_FILES = 48;
const MAX_VALUES = 200_000;

export class Spread<From extends Source = Source> implements Frontier {
  readonly limits: Limit[] = [];
  readonly #flows: Flows;
  readonly #seen = new Map<string, Set<Value>>();
  readonly #best = new Map<Value, Arrival<From>>();
  readonly #paths: Set<string>;
  readonly #maxFiles: number;

  constructor(flows: Flows, sources: readonly From[], terrain: Terrain) {
    this.#flows = flows;
    this.#paths = new Set(sources.map(({ value }) => value.code.file.path));
    this.#maxFiles = this.#paths.size + MAX_FILES;
    const forward = new Forward<From>(flows, terrain, this);
    const queue = new DistanceQueue<Arrival<From>>();
    for (const source of sources) queue.add(forward.start(source));
    let count = 0;
    for (const arrival of queue) {
      if (!this.#visit(arrival)) continue;
      if (++count > MAX_VALUES) this.cut(arrival, `to more than ${MAX_VALUES} places`);
      else for (const next of forward.from(arrival)) queue.add(next);
    }
  }

  /** The best arrival at each value. */
  arrivals(): Iterable<Arrival<From>> {
    return this.#best.values();
  }

  /** The nearest that says more than a little, or else the nearest. */
  arrivalAt(value: Value): Arrival<From> | undefined {
    return this.#best.get(value);
  }

  at(path: string, span: Span): Arrived<From>[] {
    if (!this.#paths.has(path)) return [];
    const operands = this.#flows.files.at(path).operandsOn(span);
    const controls = operands[0] ? [...controlsOf(operands[0])].filter(({ name }) => name !== "assertion") : [];
    const failure = failureOn(operands);
    const roleOf = (control: Value): Arrived<From>["role"] => {
      if (control === failure) return "operand";
      return control === controls[0] || control.name !== "exit" ? "guard" : "remote";
    };
    const arrived = (value: Value, role: Arrived<From>["role"]): Arrived<From>[] => {
      const arrival = this.#best.get(value);
      return arrival ? [{ arrival, role }] : [];
    };
    return [
      ...operands.flatMap((value) =>
        isOnlyKept(value) && !this.#best.get(value)?.isRaised ? [] : arrived(value, "operand"),
      ),
      ...controls.flatMap((control) => arrived(control, roleOf(control))),
    ];
  }

  enters(arrival: Arrival, path: string): boolean {
    if (this.#paths.has(path)) return true;
    if (!this.#flows.admits(path) || !this.#flows.graph.snapshot.languageOf(path)?.readFlow) return false;
    const hasRoom = this.#paths.size < this.#maxFiles;
    if (hasRoom) this.#paths.add(path);
    else this.cut(arrival, `into more than ${MAX_FILES} other files`);
    return hasRoom;
  }

  cut({ source: { anchor } }: Arrival, extent: string): void {
    const message = `What is computed differently here was not followed ${extent}.`;
    if (!this.limits.some((limit) => limit.message === message))
      this.limits.push({ kind: "budget", ...anchor, message });
  }

  /** A value is visited once in each state, and in none after it was visited in the freest. */
  #visit(arrival: Arrival<From>): boolean {
    const { source, value, isRaised } = arrival;
    const seen = remembered(this.#seen, stateOf(arrival), () => new Set());
    if (seen.has(value) || (!isRaised && this.#seen.get("")?.has(value))) return false;
    if (arrival.isIndirect && arrival.distance > CLOSE) return false;
    if (!this.#flows.areBuiltTogether(source.passed?.argument ?? source.value, value)) return false;
    seen.add(value);
    const best = this.#best.get(value);
    if (!best || (saysLittle(best) && !saysLittle(arrival))) this.#best.set(value, arrival);
    return true;
  }
}

/** All that decides where it can go on to. Empty if nothing holds it back. */
function stateOf({ entered, owner, assumption, turn, isRaised, isDiffuse, isIndirect }: Arrival): string {
  if (isRaised) return `raised ${isDiffuse}`;
  if (!entered && !owner && !assumption && turn === undefined && !isDiffuse && !isIndirect) return "";
  return `${isDiffuse} ${isIndirect} ${entered && `in ${contextAfter(entered)}`} ${owner?.qualifiedName} ${assumption?.constant} ${JSON.stringify(turn)}`;
}

/** What a call gives is no operand of the line that only keeps it, or returns it. */
function isOnlyKept(value: Value): boolean {
  const { kind, users } = value;
  if (kind === "call") return users.every((user) => user.kind === "assign" || user.kind === "result");
  return isWrite(value) || /^(?:assign|store|result|raise|condition)$/.test(kind);
}
