// The results of an analyser's report, which its user cannot mend. So one that is odd does not stop the others.
import { DiffreachError } from "../../support/errors.ts";
import type { Draft } from "./draft.ts";
import type { Field } from "./field.ts";

/** A result that cannot be read is kept, without a place. If none can, the report is not what it seems, and is refused. */
export function readEach(results: readonly Field[], read: (result: Field) => Draft | Draft[]): Draft[] {
  const faults: DiffreachError[] = [];
  const drafts = results.flatMap((result) => {
    try {
      return read(result);
    } catch (error) {
      if (!(error instanceof DiffreachError)) throw error;
      faults.push(error);
      return { unreadable: `it cannot be read: ${error.message}` };
    }
  });
  if (faults.length > 0 && faults.length === results.length) throw faults[0];
  return drafts;
}
