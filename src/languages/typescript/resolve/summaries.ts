// What a symbol tells other code: the methods that it overrides, the holes that it fills and its routes and requests.
import { compareText, uniqueBy } from "../../../support/collections.ts";
import type { CodeSymbol, Summary } from "../../resolver.ts";
import { isTypeScriptTest } from "../conventions.ts";
import type { Site } from "../detail.ts";
import { type Answers, symbolOfClass } from "./answers.ts";
import { conformed, type Filling, filled, fillingsAt } from "./holes.ts";
import { SUMMARY } from "./keys.ts";
import { libraryCallsAt } from "./library-calls.ts";
import { sentBy } from "./requests.ts";
import { type Route, Routes } from "./routes.ts";
import type { ClassValue } from "./values.ts";

export function summariesOf(answers: Answers, symbol: CodeSymbol, sites: readonly Site[]): Summary[] {
  const served = new Routes(answers, symbol).ofDecorators(sites.filter(({ kind }) => kind === "decorate"));
  const summaries = inherited(answers, symbol);
  for (const site of sites) {
    if (site.kind === "give") for (const summary of fillingsAt(answers, site)) summaries.push(summary);
    if (site.kind === "call") summaries.push(...handedToLibraries(answers, symbol, site, served));
  }
  for (const { router, handlers, mounted } of served) {
    const fillings: Filling[] = [
      ...handlers.map((symbol) => ({ symbol })),
      ...mounted.map((id) => ({ hole: SUMMARY.router(id) })),
    ];
    for (const value of fillings) summaries.push({ key: SUMMARY.router(router), value });
  }
  const keyed = uniqueBy(
    summaries.map((summary) => ({ summary, text: JSON.stringify(summary) })),
    ({ text }) => text,
  );
  // Routes keep their order, which says what a middleware guards.
  return [
    ...keyed.sort((a, b) => compareText(a.text, b.text)).map(({ summary }) => summary),
    ...served.map((value) => ({ key: SUMMARY.served, value })),
  ];
}

/** A method fills a slot of each class above its own. A class gives its methods to every interface above it. */
function inherited(answers: Answers, symbol: CodeSymbol): Summary[] {
  const { id, method } = answers.unit.classes().get(symbol.index) ?? {};
  if (id === undefined) return [];
  const own = answers.valuesOf(id)[0] as ClassValue;
  const { classes, others } = answers.lineageOf(own);
  if (method === undefined) return conformed(answers, others, answers.inference.instanceOf(own.frame, own.term));
  return classes.slice(1).map((base) => ({ key: SUMMARY.overrides(answers.idOf(symbolOfClass(base)), method) }));
}

function handedToLibraries(answers: Answers, symbol: CodeSymbol, site: Site, served: Route[]): Summary[] {
  return libraryCallsAt(answers, site).flatMap((modelled) => {
    const route = new Routes(answers, symbol).ofCall(modelled);
    if (route) served.push(route);
    else if (modelled.model.requests && isTypeScriptTest(symbol.path)) return sentBy(modelled, symbol);
    const { registers } = modelled.model;
    const key = registers && modelled.textOf(registers.key);
    if (!registers || key === undefined) return [];
    const callbacks = modelled.termsOf(registers.callback).flatMap((id) => answers.valuesOf(id));
    return filled(answers, [answers.inference.hole(SUMMARY.registry(registers.registry, key))], callbacks);
  });
}
