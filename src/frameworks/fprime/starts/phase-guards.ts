// Starts at the calls in a phase whose conditions changed. Its C++ stands in a string, so it has no outline:
// once a condition is changed or gone, every call from the first changed line on counts.
import type { Phase } from "../model/instances.ts";
import { counterpartOf } from "./counterparts.ts";
import type { CandidateStart, ModelChange } from "./model-change.ts";

const GUARD = /\b(?:if|while|for|switch|\w*ASSERT)\s*\(|\b(?:else|return)\b/g;

export function unguardedPhaseCalls(change: ModelChange): CandidateStart[] {
  const { head, paths } = change;
  return head.owners.all.flatMap((owner) =>
    owner.operations.flatMap((operation) => {
      const phase = owner.instance?.phases.find((each) => each === operation.member);
      if (!phase || !paths.includes(phase.path)) return [];
      const former = counterpartOf(owner, change)?.instance?.phases.find(({ step }) => step === phase.step);
      if (!former || !losesGuard(former, phase)) return [];
      const changed = { path: phase.path, startLine: firstDifference(former, phase), endLine: phase.endLine };
      return operation.steps
        .flatMap((step) => head.edges().edgesOfStep({ owner, operation }, step))
        .filter(({ line }) => line >= changed.startLine)
        .map((edge): CandidateStart => ({ edge, causes: [changed], reason: "guard-changed" }));
    }),
  );
}

function losesGuard(former: Phase, phase: Phase): boolean {
  const [before, after] = [guardsIn(former.code), guardsIn(phase.code)];
  const count = (guards: readonly string[], guard: string) => guards.filter((each) => each === guard).length;
  return before.some((guard) => count(after, guard) < count(before, guard));
}

/** Each with what it has in parentheses, and without white space. */
function guardsIn(code: string): string[] {
  return Array.from(code.matchAll(GUARD), ({ 0: head, index }) => {
    let end = index + head.length;
    for (let depth = Number(head.endsWith("(")); depth > 0 && end < code.length; end++) {
      depth += Number(code[end] === "(") - Number(code[end] === ")");
    }
    return code.slice(index, end).replace(/\s/g, "");
  });
}

function firstDifference(former: Phase, { code, codeLine }: Phase): number {
  const before = former.code.split("\n");
  const position = code.split("\n").findIndex((line, i) => line.trim() !== before[i]?.trim());
  return codeLine + Math.max(position, 0);
}
