// pylint puts `duplicate-code` on line 1 of the last file that it read, and names the real places in the message.
import type { Finding, TraceStep } from "../../contract/findings.ts";

export function duplicatesIn({ ruleId, message = "" }: Pick<Finding, "ruleId" | "message">): TraceStep[] {
  if (ruleId !== "R0801" && ruleId !== "duplicate-code") return [];
  return message.split("\n").flatMap((line) => readDuplicate(line) ?? []);
}

/** `==pkg.module:[1:10]`, which counts lines as a Python slice does. */
export function readDuplicate(text: string): TraceStep | undefined {
  const [, module, start, end] = /^==([^\s:]+):\[(\d{1,9}):(\d{1,9})\]$/.exec(text) ?? [];
  if (!module) return undefined;
  return { path: `${module.replaceAll(".", "/")}.py`, line: Number(start) + 1, endLine: Number(end) };
}
