// What a symbol tells code elsewhere: the slots that it fills, the functions that it stores or passes, the
// classes of which it makes objects, and the templates that it instantiates.
// The walk that finds them gives the symbol's edges too.
import { MAKES, type Summarised, type Summary } from "../../resolver.ts";
import { type Analyses, EdgeCollector, type SummaryObserver } from "./edges.ts";
import { type Entity, isFunction, isMacro } from "./names/entity.ts";
import { describeTypes } from "./types/type.ts";

export function summarise(entity: Entity, analyses: Analyses): Summarised {
  const { program, walks, pointers, instances } = analyses;
  const summaries = new Map<string, Summary>(program.slots.filledBy(entity).map((key) => [key, { key }]));
  const observer: SummaryObserver = {
    flow(origins, into) {
      for (const from of origins) {
        const summary = pointers.summaryOf(from, into);
        summaries.set(`${summary.key}\n${summary.value}`, summary);
      }
    },
    making({ variants }) {
      for (const variant of variants) {
        const key = variant.declaration.bases && MAKES + program.catalog.idOf(variant);
        if (key) summaries.set(key, { key });
      }
    },
    instantiation(template, args) {
      if (args.every(({ kind }) => kind === "unknown")) return;
      const name = typeof template === "string" ? template : `${template.file.serial} ${template.symbol.index}`;
      const identity = `${name} ${describeTypes(args)}`;
      if (!summaries.has(identity)) summaries.set(identity, instances.summaryOf(template, args));
    },
  };
  if (!mayRunCode(entity)) {
    // `using Names = List<Name>;` instantiates a template, though it runs nothing.
    if (!isMacro(entity) && entity.declaration.type?.includes("<")) walks.walk(entity, observer);
    return { summaries: [...summaries.values()], resolution: { edges: [] } };
  }
  // What a macro does, each of its users does.
  const resolution = new EdgeCollector(entity, analyses).withoutSummaries(isMacro(entity) ? {} : observer);
  return { summaries: [...summaries.values()], resolution };
}

export function mayRunCode(entity: Entity): boolean {
  const { code, bases, parameters } = entity.declaration;
  if (entity.symbol.declarationOnly) return parameters?.some((parameter) => parameter.default) === true;
  return code !== undefined || bases !== undefined || isFunction(entity);
}
