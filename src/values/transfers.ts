// What comes out of a call, in terms of what goes in. With these, a search never leaves a callee by another call.

import { Passed } from "../languages/flow/nodes.ts";
import { conventionsOf } from "../languages/registry.ts";
import { remembered } from "../support/collections.ts";
import { type Crossing, type Crossings, isGuess } from "./calls.ts";
import type { FlowFiles } from "./files.ts";
import { type Code, controlsOfAll, hasReceiver, isArgumentAt, isCase, type Value } from "./value.ts";

/** A call with more targets than this is taken to pass everything on, like a library's. */
const MAX_TARGETS = 6;
/** A reference that is handed on this many times is taken to be written in the end. */
const MAX_DEPTH = 4;

export class Transfers {
  readonly #writes = Array.from({ length: MAX_DEPTH }, () => new Map<Value, boolean>());
  readonly #files: FlowFiles;
  readonly #calls: Crossings;
  readonly #sources = new Map<Value, readonly Value[]>();
  readonly #choices = new Map<Value, boolean>();
  readonly #deciding = new Map<Value, ReadonlySet<Value>>();
  readonly #returning = new Map<Code, ReadonlySet<Value>>();
  readonly #slices = new Map<Value, ReadonlySet<Value>>();

  constructor(files: FlowFiles, calls: Crossings) {
    this.#files = files;
    this.#calls = calls;
  }

  /** The arguments on which a call's result, or one of its outputs, depends. The receiver is always among them. */
  argumentsBehind(outcome: Value): readonly Value[] {
    return remembered(this.#sources, outcome, () => {
      const call = callOf(outcome);
      const crossings = this.crossingsOf(call);
      const positions = crossings.map((crossing) => {
        const slices = this.exitsFor(outcome, crossing).map((exit) => this.#sliceOf(exit));
        return this.#calls
          .pairsOf(crossing)
          ?.flatMap(([parameter, at]) => (slices.some((slice) => slice.has(parameter)) ? at : []));
      });
      // A constructor has no result, and a method may keep what it is given.
      const keepsAll = outcome.node.position === 0 && hasReceiver(call);
      const isKnown = positions.some(Boolean) && !keepsAll && crossings[0]?.edges[0]?.kind !== "construct";
      return call.from.filter(
        (_, at) => !isKnown || !isArgumentAt(call, at) || positions.some((some) => some?.includes(at)),
      );
    });
  }

  /** Whether the call may write the argument that an `output` stands for. Known code tells more than a `&` does. */
  writes(output: Value, depth = 0): boolean {
    const known = this.#writes[depth];
    return !known || remembered(known, output, () => this.#findWrite(output, depth));
  }

  #findWrite(output: Value, depth: number): boolean {
    const { isSure = false, position: at = 0 } = output.node;
    const crossings = this.#takersOf(output);
    const isKnown = (crossing: Crossing): boolean =>
      crossing.callee.kind === "function" && this.#calls.pairsOf(crossing)?.some((pair) => pair[1] === at) === true;
    if (isSure && (crossings.length === 0 || !crossings.every(isKnown))) return true;
    return crossings.some(
      (crossing) =>
        mayWrite(crossing, output) && this.exitsFor(output, crossing).some((emit) => this.isReal(emit, depth + 1)),
    );
  }

  /** Whether a store only stands for an argument that its callees take as constant: `peek(&node->config)`. */
  isOfConstantArgument({ from: [value] }: Value): boolean {
    const crossings = value?.kind === "output" ? this.#takersOf(value) : [];
    return crossings.length > 0 && !crossings.some((crossing) => mayWrite(crossing, value as Value));
  }

  /** None for a receiver. */
  #takersOf(output: Value): Crossing[] {
    return positionOf(output) < 0 ? [] : this.crossingsOf(callOf(output));
  }

  /** False for a store or an emit that only stands for an argument which its call does not write. */
  isReal({ from: [value] }: Value, depth = 0): boolean {
    return value?.kind !== "output" || this.writes(value, depth);
  }

  /**
   * Of the many `if (bad) goto out;` above a label, only those after which a variable is set decide what it holds.
   * An `if (bad) return;` decides nothing, as no run comes to the merge by its branch.
   */
  isChosenBy(merge: Value, gate: Value): boolean {
    const tests = remembered(this.#deciding, merge, () => {
      const returning = remembered(this.#returning, merge.code, () => testsThatReturn(merge.code));
      return new Set([...controlsOfAll(merge.from)].flatMap(subjectsOf).filter((test) => !returning.has(test)));
    });
    return (gate.kind !== "condition" || subjectsOf(gate).some((test) => tests.has(test))) && this.#isChoice(merge);
  }

  /** The callee's results, or its emits to the parameter behind an output. */
  exitsFor(outcome: Value, crossing: Crossing): Value[] {
    const values = this.#files.codeOf(crossing.callee)?.values ?? [];
    if (outcome.kind !== "output") return values.filter(({ kind }) => kind === "result");
    const [parameter] = this.#calls.pairsOf(crossing)?.find(([, at]) => at === outcome.node.position) ?? [];
    return values.filter(({ kind, name }) => kind === "emit" && name === parameter?.name);
  }

  /** Those that are worth looking into. */
  crossingsOf(call: Value): Crossing[] {
    const crossings = this.#calls.crossingsFrom(call).filter(({ edges }) => !isGuess(edges));
    return new Set(crossings.map(({ callee }) => callee)).size > MAX_TARGETS ? [] : crossings;
  }

  /** Whether the paths that join at a merge bring different values. Only a sure write of `x` makes it another. */
  #isChoice(merge: Value): boolean {
    return remembered(this.#choices, merge, () => {
      const values = new Set([merge]);
      // What an earlier branch chose is one value to this one.
      const line = merge.inputs[merge.from.length]?.startLine ?? 0;
      const isEarlier = ({ inputs, from }: Value): boolean => (inputs[from.length]?.startLine ?? line) < line;
      let count = 0;
      for (const value of values) {
        if (value.kind === "merge" && !isEarlier(value)) for (const each of value.from) values.add(each);
        else if (value.kind === "read" || (value.kind === "output" && !(value.node.isSure && this.writes(value))))
          values.add(value.from.at(-1) as Value);
        else if (++count > 1) return true;
      }
      return false;
    });
  }

  /** All that an exit is computed from or chosen by, within its function. Inner calls pass everything on. */
  #sliceOf(exit: Value): ReadonlySet<Value> {
    return remembered(this.#slices, exit, () => {
      const slice = new Set([exit]);
      if (exit.control && exit.control.name !== "assertion") slice.add(exit.control);
      for (const value of slice) for (const input of value.inputs) slice.add(input);
      return new Set([...slice].filter(({ kind }) => kind === "parameter"));
    });
  }
}

export function callOf(outcome: Value): Value {
  return outcome.kind === "output" ? (outcome.from[0] as Value) : outcome;
}

export function outputsOf(call: Value): Value[] {
  return call.users.filter(({ kind, from }) => kind === "output" && from[0] === call);
}

/** Among its call's arguments. */
function positionOf(output: Value): number {
  return (output.node.position ?? 0) - (callOf(output).node.keys?.[0] === Passed.byPosition ? 0 : 1);
}

function mayWrite({ callee }: Crossing, output: Value): boolean {
  return conventionsOf(callee.path).mayWrite?.(callee, positionOf(output)) ?? true;
}

/** The `bad` of each `if (bad) return`. */
function testsThatReturn({ values }: Code): Set<Value> {
  const results = values.filter(({ kind, name }) => kind === "result" && name !== "yield");
  return new Set(results.flatMap(({ control }) => (control?.name === "branch" ? control.from : [])));
}

/** What a condition tests, or the exits that it stands for. The cases of a switch all test its subject. */
function subjectsOf(condition: Value): Value[] {
  const { from } = condition;
  if (isCase(condition)) return from[0]?.from.slice(0, 1) ?? [];
  return from.flatMap((tested) => (tested.kind === "condition" ? subjectsOf(tested) : tested));
}
