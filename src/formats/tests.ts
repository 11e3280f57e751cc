// The tests that `impact` selects, for a runner, and why they may not be all.
import type { Impact, TestDoubt } from "../queries/impact.ts";
import { compareText } from "../support/collections.ts";
import { placeText, printable, textOf } from "./terminal.ts";

/** A node id a line, as `pytest @FILE` reads them. */
export function pytestText({ tests }: Impact): string {
  const ids = new Set(tests.flatMap((test) => test.ids ?? []));
  // A path that starts like an option must stay a path.
  const lines = [...ids].sort(compareText).map((id) => printable(id.replace(/^[-@]/, "./$&")));
  return textOf(lines);
}

export function testDoubtLine({ path, line, message }: TestDoubt): string {
  return `${placeText({ path, line })}  ${printable(message)}`;
}
