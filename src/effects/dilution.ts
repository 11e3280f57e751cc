// Whether a value comes straight enough to an assertion to tell against it.
//
// An assertion is written to hold for whatever comes. Where an edit does make one fail, its value nearly always arrives
// as it is, or within two steps. `take(n - 1)` fails an `assert(n > 0)` far below, but seldom `assert(list[n]->ready)`.
import type { Span } from "../languages/facts.ts";
import { covers } from "../languages/spans.ts";
import type { Arrival, Arrived, Source } from "../values/arrival.ts";
import { isAddress } from "../values/assertions.ts";
import { constantOf } from "../values/constants.ts";
import type { Flows } from "../values/flows.ts";

/** A field takes them all, as it joins all objects and all times. So does only deciding whether the assertion runs. */
const MAX_STEPS = 2;

export function isDiluted(flows: Flows, { arrival, role }: Arrived<Source>, span: Span): boolean {
  const { code, startLine } = arrival.value;
  if (flows.assertionsOn(code.file.path, span).length === 0) return false;
  const way = wayOf(arrival);
  const fields = way.filter(({ hop, value }) => hop?.kind === "variable" && constantOf(value) === undefined);
  const isInTest = ({ value }: Arrival): boolean =>
    value.code === code && (value.startLine === startLine || covers(span, value.startLine));
  if (fields.length <= 1 && way.filter(computes).every(isInTest)) return false;

  const surcharge = fields.reduce((sum, field) => sum + Math.max(0, MAX_STEPS - stepsTo(field)), 0);
  const steps = arrival.distance - (arrival.source.distance ?? 0) + surcharge;
  return steps + (role === "operand" ? 0 : MAX_STEPS) > MAX_STEPS;
}

/** The last step first. */
function wayOf(last: Arrival): Arrival[] {
  const way = [last];
  for (const { previous } of way) if (previous) way.push(previous);
  return way;
}

function stepsTo({ distance, previous }: Arrival): number {
  return distance - (previous?.distance ?? 0);
}

/** Whether a step makes another value of the one before it. */
function computes({ value, previous, hop }: Arrival): boolean {
  if (!previous || hop) return false;
  if (value.kind === "output") return value.from[1] !== previous.value;
  return /^(?:operation|call|load|condition)$/.test(value.kind) && !isAddress(value);
}
