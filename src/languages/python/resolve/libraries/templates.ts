// Where a template leads, and which templates a name loads.
import { preferring } from "../../../../support/collections.ts";
import { fits } from "../../../models.ts";
import type { TemplateUse } from "../../detail.ts";
import type { Flow, Statics } from "../flow.ts";
import { isData } from "../guesses.ts";
import { LOOKUP, SUMMARY } from "../keys.ts";
import { type EdgeTarget, guessAt, targetsOf } from "../targets.ts";
import type { Definition, Unit } from "../unit.ts";
import { registeredDefinitions } from "./operands.ts";
import { ANY_TEXT } from "./texts.ts";

export function templatesNamed({ program: { sources } }: Statics, pattern: string): EdgeTarget[] {
  if (pattern === ANY_TEXT) return [guessAt(SUMMARY.template(), "implicit")];
  const found = pattern.includes("*")
    ? sources.summaries(SUMMARY.template()).filter(({ value }) => fits(pattern, String(value)))
    : sources.summaries(SUMMARY.template(pattern));
  return found.map(({ symbol }) => ({ callee: symbol, kind: "implicit", confidence: "dispatch" }));
}

export function templateTargets(flow: Flow, unit: Unit, use: TemplateUse, text: string): EdgeTarget[] {
  if (use === "include") return templatesNamed(flow, text);
  if (use === "extends") return layoutsNamed(flow, text);
  if (use === "function") return targetsOf(registeredDefinitions(flow, "template-function", text), "call", "dispatch");
  const chain = text.split(".");
  const methods =
    use === "printed"
      ? methodsNamed(flow, unit, "__str__").filter((method) => isNamedAfter(method, chain.at(-1)))
      : chain.slice(1).flatMap((name, index) => likelyMethods(flow, unit, name, chain[index]));
  return targetsOf(methods, "implicit", "guess");
}

/** A template is rendered as its outermost layout, so all of them are equally near. */
function layoutsNamed(flow: Flow, first: string): EdgeTarget[] {
  const { program } = flow;
  const names = new Set([first]);
  const layouts: EdgeTarget[] = [];
  for (const name of names) {
    for (const layout of templatesNamed(flow, name)) {
      layouts.push(layout);
      const unit = program.unit(layout.callee?.path);
      if (unit) program.lookups.note(LOOKUP.file(unit.path));
      const parent = unit?.detail.sites[0]?.find(({ method }) => method === "extends");
      if (parent) names.add(String(unit?.literal(parent.expression)));
    }
  }
  return layouts;
}

/** A template's variables have no types, but are nearly always called after their class: `note.title` for a `Note`. */
function likelyMethods(flow: Flow, unit: Unit, name: string, label: string | undefined): readonly Definition[] {
  const methods = methodsNamed(flow, unit, name);
  const likely = preferring(methods, (method) => isNamedAfter(method, label));
  const isPlainData = !name.includes("_") && isData(flow, name);
  return isPlainData ? likely.filter((method) => isNamedAfter(method, label)) : likely;
}

function methodsNamed({ hierarchy }: Flow, unit: Unit, name: string): Definition[] {
  return (["method", "getter"] as const).flatMap((role) => hierarchy.methodsNamed(unit, role, name) ?? []);
}

function isNamedAfter({ owner }: Definition, label = ""): boolean {
  const word = label.replaceAll("_", "").toLowerCase();
  return owner !== undefined && word.endsWith(owner.name.toLowerCase());
}
