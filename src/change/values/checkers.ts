import { remembered } from "../../support/collections.ts";
import type { Flows } from "../../values/flows.ts";
import { type Code, isSurelyWritten, type Value } from "../../values/value.ts";

/** A check may leave its work to others, this deep. */
const MAX_DEPTH = 2;

export class Checkers {
  readonly #flows: Flows;
  readonly #known = new Map<Code, boolean>();

  constructor(flows: Flows) {
    this.#flows = flows;
  }

  isCheck(call: Value, depth = 0): boolean {
    const { transfers, files } = this.#flows;
    const codes = call.node.isStatement ? transfers.crossingsOf(call).map(({ callee }) => files.codeOf(callee)) : [];
    return codes.length > 0 && codes.every((code) => code && this.onlyChecks(code, depth));
  }

  onlyChecks(code: Code, depth = 0): boolean {
    return remembered(this.#known, code, () => {
      const { values } = code;
      const checks = new Set(
        depth < MAX_DEPTH ? values.filter((it) => it.kind === "call" && this.isCheck(it, depth + 1)) : [],
      );
      return (checks.size > 0 || values.some(stops)) && !values.some((value) => !checks.has(value) && acts(value));
    });
  }
}

export function stops({ kind, name, control }: Value): boolean {
  return kind === "raise" ? control !== undefined : kind === "condition" && name === "assertion";
}

/** A call in a branch is taken to report the failure: `if (bad) { log(); throw Error(); }`. */
function acts(value: Value): boolean {
  const { kind, node, users, control } = value;
  if (kind === "store" || kind === "emit") return isSurelyWritten(value);
  return node.isStatement === true && control?.name !== "branch" && users.every((user) => user.kind === "output");
}
