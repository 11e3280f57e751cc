// Resolves the names in FPP files. A model holds no calls of its own: the F Prime framework adds the edges it implies.
//
// The only edges here lead from an expression to the constants it uses. A name that several deployments define
// leads to all its definitions.
import type { CodeSymbol, Edge, Resolver, Sources } from "../resolver.ts";
import type { FppDetail } from "./members.ts";
import { lastPartOf, meaningsOf } from "./names.ts";

export function createFppResolver(sources: Sources<FppDetail>): Resolver {
  function constantsNamed(name: string, user: CodeSymbol): CodeSymbol[] {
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
    possibleCallers: (symbol) => (symbol.kind === "variable" ? sources.mentioning(symbol.name) : []),
    nameOf: (symbol) => symbol.qualifiedName || symbol.path,
    definitionsOf: (symbol) => [symbol],
    mayDenote: (user, line, target) =>
      target.kind === "type" || edgesFrom(user).some((edge) => edge.line === line && edge.callee === target),
  };
}
