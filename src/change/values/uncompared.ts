// The changed code whose values could not be compared with the base's.
import type { Limit } from "../../contract/limits.ts";
import type { Place } from "../../graph/steps.ts";
import { Opaque } from "../../languages/flow/nodes.ts";
import { uniqueBy } from "../../support/collections.ts";
import type { Source } from "../../values/arrival.ts";
import { MAX_STEPS } from "./diagrams.ts";
import type { Differences } from "./differences.ts";

const UNREAD = "This code is nested too deeply to be read, so all that its function goes on to use counts as changed.";
const INVOLVED = `These conditions were not compared with the base's: that takes over ${MAX_STEPS} steps. A rearranged one may be missed.`;

export function uncomparedCode(differences: Differences): Limit[] {
  const unread = unreadEdits(differences).map((place) => ({ ...place, message: UNREAD }));
  return [...unread, ...involvedConditions(differences)].map((limit) => ({ kind: "budget", ...limit }));
}

/** An edit in code that was not read may have set any local, and given anything. */
export function pastUnreadCode(differences: Differences): Source[] {
  return unreadEdits(differences).flatMap((anchor) =>
    differences.flows.head.files
      .at(anchor.path)
      .codesAt(anchor.line)
      .flatMap(({ values }) => values)
      .filter(({ kind, endLine }) => endLine >= anchor.line && /^(?:read|load|store|result)$/.test(kind))
      .map((value) => ({ value, anchor })),
  );
}

function unreadEdits(differences: Differences): Place[] {
  const places = (["head", "base"] as const).flatMap((side) =>
    differences
      .of(side, "opaque")
      .flatMap(({ value }) => (value.name === Opaque.unread && differences.placeOf(side, value)) || []),
  );
  return uniqueBy(places, ({ path, line }) => `${line} ${path}`);
}

function involvedConditions(differences: Differences): Omit<Limit, "kind">[] {
  const { numbers } = differences.code;
  if (numbers.cut === undefined) return [];
  const tests = new Set(numbers.testsIn(numbers.cut));
  const first = differences.all("head").find(({ number }) => tests.has(number))?.value;
  return [{ path: first?.code.file.path, line: first?.startLine, message: INVOLVED }];
}
