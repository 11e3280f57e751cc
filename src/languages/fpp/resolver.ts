// Resolves the names in FPP files. A model holds no calls of its own: the F Prime framework adds the edges it implies.
//
// The only edges here lead from an expression to the constants it uses. A name that several deployments define
// leads to all its definitions.
import type { ChangedLookup, Lookups } from "../lookups.ts";
import type { CodeSymbol, Edge, Resolver, Sources } from "../resolver.ts";
import type { FppDetail } from "./members.ts";
import { lastPartOf, meaningsOf } from "./names.ts";

export function createFppResolver(sources: Sources<FppDetail>, lookups: Lookups): Resolver {
  function constantsNamed(name: string, user: CodeSymbol): CodeSymbol[] {
    lookups.note(lastPartOf(name));
    const namesakes = sources
      .declaring(lastPartOf(name))
      .flatMap((file) => file.symbols.filter((symbol) => symbol.kind === "variable"));
    const meaning = meaningsOf(name, user.qualifiedName).find((meaning) =>
      namesakes.some((symbol) => symbol.qualifiedName === meaning),
    );
    return namesakes.filter((symbol) => symbol.qualifiedName === meaning && symbol !== user);
  }

  function edgesFrom(caller: CodeSymbol): Edge[] {
    const uses = sources.file(caller.path)?.detail.uses.filter((use) => use.user === caller.index) ?? [];
    return uses.flatMap(({ name, line }) =>
      constantsNamed(name, caller).map((callee): Edge => {
        const place = { path: caller.path, line, startLine: line, endLine: line };
        return { caller, callee, ...place, kind: "use", confidence: "exact" };
      }),
    );
  }

  return {
    resolve: (symbol) => ({ edges: edgesFrom(symbol) }),
    nameOf: (symbol) => symbol.qualifiedName || symbol.path,
    definitionsOf: (symbol) => [symbol],
    mayDenote: (user, line, target) =>
      target.kind === "type" || edgesFrom(user).some((edge) => edge.line === line && edge.callee === target),
  };
}

/** The one look-up is that of the constants with a name. */
export function changedConstants(before: Sources, after: Sources, paths: readonly string[]): ChangedLookup[] {
  const onlyIn = (side: ChangedLookup["side"], own: Sources, other: Sources): ChangedLookup[] =>
    paths
      .flatMap((path) => own.file(path)?.symbols ?? [])
      .filter((symbol) => symbol.kind === "variable" && !other.symbolOf(own.idOf(symbol)))
      .map(({ name, path, line }) => ({ key: name, side, path, line }));
  return [...onlyIn("after", after, before), ...onlyIn("before", before, after)];
}
