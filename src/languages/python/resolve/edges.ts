// Turns each site of a symbol into edges.
import { compareText, remembered } from "../../../support/collections.ts";
import type { CodeSymbol, Confidence, Edge } from "../../resolver.ts";
import type { Site } from "../detail.ts";
import type { Analysis } from "./analysis.ts";
import { callTargets } from "./call-targets.ts";
import { asDecorating, asMadeIn, isCovered, withWrappersMarked } from "./callbacks.ts";
import { callAt } from "./calls.ts";
import { classDefinitionTargets } from "./construction.ts";
import { isRegistering, mountedTargets, registeredOn } from "./decorators.ts";
import { preparationsFor } from "./fixtures.ts";
import type { Flow } from "./flow.ts";
import { exportTargets, importTargets } from "./import-targets.ts";
import { Memo } from "./memo.ts";
import { protocolTargets } from "./protocols.ts";
import { accessTargets } from "./read-targets.ts";
import { type Target, targetsOf } from "./targets.ts";
import { symbolsOf, type Unit } from "./unit.ts";

/** An initializer that depends on more variables than this is taken to be a table. */
const MAX_VARIABLES_SEARCHED = 64;

export class Edges {
  readonly #analysis: Analysis;
  readonly #targets = new Memo<Unit, string, readonly Target[]>();
  readonly #tables = new Map<CodeSymbol, boolean>();

  constructor(analysis: Analysis) {
    this.#analysis = analysis;
  }

  from(unit: Unit, caller: CodeSymbol, context: string | undefined): Edge[] {
    const definition = unit.definitionOf(caller);
    const edges: Edge[] = [];
    const add = (
      target: Target,
      { line, startLine = line, endLine = line }: Pick<Site, "line" | "startLine" | "endLine">,
    ) => edges.push({ caller, ...target, path: unit.path, line, startLine, endLine });
    const runsOnImport = caller.kind === "file" || caller.kind === "class";
    for (const site of unit.detail.sites[caller.index] ?? []) {
      for (const found of this.#targetsAt(unit, site)) {
        const target = definition?.scope.kind === "function" ? asMadeIn(definition, context, found) : found;
        if (context && definition && isCovered(this.#analysis, definition, context, site, target)) continue;
        // An import defines and fills tables, but calls nothing that is in them.
        if (!runsOnImport || target.kind !== "use" || !this.#holdsFunctions(target.callee)) add(target, site);
        else if (site.kind !== "definition") add({ ...target, kind: "registration" }, site);
      }
    }
    const preparations = definition ? preparationsFor(this.#analysis, definition) : [];
    for (const target of targetsOf(preparations, "implicit", "exact")) add(target, { line: caller.line });
    // A group of commands, or a `singledispatch` function, passes its calls on.
    const binding = definition?.scope.decorators && definition.parent?.variables.get(definition.name);
    const members = binding ? this.#analysis.ask((flow) => registeredOn(flow, binding)) : [];
    for (const target of targetsOf(members, "implicit", "dispatch")) add(target, { line: caller.line });
    return inFixedOrder(edges);
  }

  #targetsAt(unit: Unit, site: Site): readonly Target[] {
    const targets = this.#targets.get(unit, `${site.method ?? site.kind} ${site.expression}`, () =>
      this.#analysis.ask((flow) => withWrappersMarked(flow, this.#findTargets(flow, unit, site))),
    );
    return site.kind === "definition"
      ? targets.filter(({ callee, kind }) => kind !== "use" || callee.line === site.line)
      : targets;
  }

  #findTargets(flow: Flow, unit: Unit, { kind, expression, method = "" }: Site): Target[] {
    const call = callAt(unit, expression);
    switch (kind) {
      case "call":
        return call ? [...callTargets(flow, call), ...mountedTargets(flow, call)] : [];
      case "decoration": {
        if (!call) return [];
        const decorated = isRegistering(flow, call) ? accessTargets(flow, unit, call.positional[0] ?? 0, "entry") : [];
        return [...callTargets(flow, call).map(asDecorating), ...decorated];
      }
      case "protocol":
        return protocolTargets(flow, flow.valuesOf(unit, expression), method);
      case "import":
        return importTargets(flow, unit, expression);
      case "export":
        return exportTargets(flow, flow.names.referents(unit, expression));
      case "definition": {
        const defined = unit.expression(expression);
        if (defined.kind === "definition") return classDefinitionTargets(flow, unit.definition(defined.scope));
        const binding =
          defined.kind === "name" ? unit.definition(defined.scope).variables.get(defined.name) : undefined;
        return (binding ? symbolsOf(binding) : []).map((callee) => ({ callee, kind: "use", confidence: "exact" }));
      }
      default:
        return accessTargets(flow, unit, expression, kind);
    }
  }

  /** Whether a variable's initializer names a function without calling it, itself or through other variables. */
  #holdsFunctions(start: CodeSymbol): boolean {
    if (start.kind !== "variable" && start.kind !== "field") return false;
    return remembered(this.#tables, start, () => {
      const variables = new Set([start]);
      for (const variable of variables) {
        if (variables.size > MAX_VARIABLES_SEARCHED) return true;
        const unit = this.#analysis.program.unit(variable.path);
        const sites = unit?.detail.sites[variable.index] ?? [];
        for (const { kind, callee } of unit ? sites.flatMap((site) => this.#targetsAt(unit, site)) : []) {
          if (kind === "reference" || kind === "registration") return true;
          if (kind === "use" && callee.kind !== "class") variables.add(callee);
        }
      }
      return false;
    });
  }
}

const RANK: Readonly<Record<Confidence, number>> = { exact: 0, dispatch: 1, guess: 2 };

/** Sorts, because the order in which values were found depends on earlier questions, and keeps the surest of equals. */
function inFixedOrder(edges: Edge[]): Edge[] {
  const compare = (a: Edge, b: Edge) =>
    a.line - b.line ||
    a.startLine - b.startLine ||
    a.endLine - b.endLine ||
    compareText(a.callee.path, b.callee.path) ||
    a.callee.index - b.callee.index ||
    compareText(a.kind, b.kind) ||
    compareText(a.context ?? "", b.context ?? "");
  edges.sort((a, b) => compare(a, b) || RANK[a.confidence] - RANK[b.confidence]);
  return edges.filter((edge, index) => index === 0 || compare(edges[index - 1] ?? edge, edge) !== 0);
}
