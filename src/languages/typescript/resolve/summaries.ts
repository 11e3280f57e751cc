// What a symbol tells other code: the methods that it overrides, the holes that it fills and its routes and requests.
import { compareText, uniqueBy } from "../../../support/collections.ts";
import type { CodeSymbol, Summary } from "../../resolver.ts";
import { isTypeScriptTest } from "../conventions.ts";
import type { Site } from "../detail.ts";
import { type Answers, symbolOfClass } from "./answers.ts";
import { conformed, type Filling, filled, fillingsAt } from "./holes.ts";
import { SUMMARY } from "./keys.ts";
import { type LibraryCall, libraryCallsAt } from "./library-calls.ts";
import { sentBy } from "./requests.ts";
import { Routes } from "./routes.ts";

export function summariesOf(answers: Answers, symbol: CodeSymbol, sites: readonly Site[]): Summary[] {
  const routes = new Routes(answers, symbol);
  const served = routes.ofDecorators(sites.filter(({ kind }) => kind === "decorate"));
  const summaries = inherited(answers, symbol);
  for (const site of sites) {
    if (site.kind === "give") for (const summary of fillingsAt(answers, site)) summaries.push(summary);
    for (const modelled of site.kind === "call" ? libraryCallsAt(answers, site) : []) {
      const own = routes.ofCall(modelled);
      served.push(...own);
      if (own.length === 0 && isTypeScriptTest(symbol.path)) summaries.push(...sentBy(modelled, symbol));
      summaries.push(...registered(answers, modelled));
    }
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
  const { own, bases, others } = answers.lineageOf(id);
  if (method === undefined) return conformed(answers, others, answers.inference.instanceOf(own.frame, own.term));
  return bases.map((base) => ({ key: SUMMARY.overrides(answers.idOf(symbolOfClass(base)), method) }));
}

function registered(answers: Answers, modelled: LibraryCall): Summary[] {
  const { registers } = modelled.model;
  if (!registers) return [];
  const keys = modelled.knownTextsOf(registers.key).map((key) => SUMMARY.registry(registers.registry, key));
  const callbacks = modelled.termsOf(registers.callback).flatMap((id) => answers.valuesOf(id));
  return filled(
    answers,
    keys.map((key) => answers.inference.hole(key)),
    callbacks,
  );
}
