// The types from which an SDK derives the schema of a tool's parameters.

import { type Definition, type ExpressionId, symbolsOf, type Unit } from "../../languages/python/code.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { originalNameOf } from "./expressions.ts";
import type { ApplicationCode } from "./python.ts";

/** The SDK fills a parameter of such a type itself, and hides it from the model. */
const CONTEXT = /Context(Wrapper)?$/;

/** The classes and type aliases that its annotations name, and those that their bases and fields name in turn. */
export function schemasOf(code: ApplicationCode, tool: Definition): CodeSymbol[] {
  const types = new Set<CodeSymbol>();
  const visit = (unit: Unit, id: ExpressionId): void => {
    for (const part of partsOf(unit, id)) visit(unit, part);
    for (const found of code.denotationsOf(unit, id)) {
      if (found.kind === "computed") {
        const aliases = found.unit
          .holdersOf(found.id)
          .flatMap(symbolsOf)
          .filter((alias) => !types.has(alias));
        for (const alias of aliases) types.add(alias);
        if (aliases.length > 0) visit(found.unit, found.id);
      } else if (found.kind === "definition" && !types.has(found.definition.symbol)) {
        const { symbol, scope, annotatedVariables, unit: home } = found.definition;
        types.add(symbol);
        for (const type of [...(scope.bases ?? []), ...annotationsOf(annotatedVariables)]) visit(home, type);
      }
    }
  };
  for (const id of annotationsOf(tool.scope.parameters ?? [])) {
    if (!CONTEXT.test(originalNameOf(tool.unit, id))) visit(tool.unit, id);
  }
  return [...types];
}

function annotationsOf(declared: readonly { readonly annotation?: ExpressionId }[]): ExpressionId[] {
  return declared.flatMap(({ annotation }) => annotation ?? []);
}

function partsOf(unit: Unit, id: ExpressionId): readonly ExpressionId[] {
  const type = unit.expression(id);
  if (type.kind === "item") return [type.object, ...type.keys];
  if (type.kind === "operation") return [type.left, type.right];
  return type.kind === "either" ? type.options : [];
}
