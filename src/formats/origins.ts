// Where a line's operands come from, in words: in a sentence for a report, and step by step for `trace`.
import { type Check, type FlowStep, isOutside, type Origin, type OriginKind } from "../contract/origins.ts";
import type { Place } from "../graph/steps.ts";
import type { Trace } from "../queries/trace.ts";
import { listed, shortened } from "../support/abridge.ts";
import { limitLines } from "./limits.ts";
import { type Palette, placeText, printable, textOf } from "./terminal.ts";

const MAX_NAME_LENGTH = 120;

/** Each goes on from "comes from". */
export const ORIGIN_PHRASES: Record<OriginKind, string> = {
  ground: "the ground",
  hardware: "hardware",
  request: "a request",
  agent: "an agent",
  process: "the process's arguments, environment or input",
  unknown: "code that is out of sight",
  internal: "the program's own state",
  constant: "constants",
};

/** `input from the ground: index at Queue.cpp:12, unchecked`. Empty unless it is outside input. */
export function inputText(origin: Origin | undefined, placeOf: (place: Place) => string = placeText): string {
  const [source] = origin?.flow ?? [];
  if (!origin || !source || !isOutside(origin.kind)) return "";
  const checks = origin.flow.flatMap(({ path, checks }) => checks.map(({ line }) => placeOf({ path, line })));
  const checked = checks.length > 0 ? `checked at ${listed([...new Set(checks)], 2)}` : "unchecked";
  return `input from ${ORIGIN_PHRASES[origin.kind]}: ${nameOf(source)} at ${placeOf(source)}, ${checked}`;
}

/** `stored in m_rate` */
export function stepText(step: FlowStep): string {
  return `${STEP_PHRASES[step.kind]} ${nameOf(step)}`;
}

export function checkText({ line, source }: Check): string {
  return `checked on line ${line}: ${source}`;
}

const STEP_PHRASES: Record<FlowStep["kind"], string> = {
  source: "enters as",
  assignment: "assigned to",
  argument: "passed to",
  result: "given back by",
  store: "stored in",
  operand: "used as",
  condition: "tested as",
};

export function traceText({ operands, source, limits, ...place }: Trace, palette: Palette): string {
  const { bold, cyan, dim, red, yellow } = palette;
  const stepLines = (step: FlowStep): string[] => [
    `  ${printable(stepText(step))}  ${cyan(placeText(step))}  ${dim(`in ${printable(step.symbol)}`)}`,
    ...step.checks.map((check) => `    ${yellow(printable(checkText(check)))}`),
  ];
  return textOf([
    `${cyan(placeText(place))}  ${printable(source)}`,
    ...operands.flatMap(({ name, origin: { kind, flow } }) => [
      "",
      `${bold(printable(shortened(name, MAX_NAME_LENGTH)))} can come from ${(isOutside(kind) ? red : String)(ORIGIN_PHRASES[kind])}  ${dim(`[${kind}]`)}`,
      ...flow.flatMap(stepLines),
    ]),
    ...limitLines(limits, palette),
  ]);
}

function nameOf({ name }: FlowStep): string {
  return shortened(name, MAX_NAME_LENGTH);
}
