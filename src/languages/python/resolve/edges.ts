// Turns each site of a symbol into edges.
import { compareText } from "../../../support/collections.ts";
import type { Tracked } from "../../lookups.ts";
import type { BudgetCut, CodeSymbol, Confidence, Edge, Resolution, SlotEdge } from "../../resolver.ts";
import { type PythonSite, type TemplateUse, UNKNOWN } from "../detail.ts";
import { callTargets } from "./call-targets.ts";
import {
  asDecorating,
  asMadeIn,
  contextCovering,
  covers,
  isCovered,
  madeBy,
  withWrappersMarked,
  wrapperTargets,
} from "./callbacks.ts";
import { callAt } from "./calls.ts";
import { classDefinitionTargets } from "./construction.ts";
import { isRegistering, mountedTargets, registeredOn } from "./decorators.ts";
import { preparationsFor } from "./fixtures.ts";
import type { Flow } from "./flow.ts";
import { exportTargets, importTargets } from "./import-targets.ts";
import type { Inference } from "./inference.ts";
import { LOOKUP } from "./keys.ts";
import { argumentTargets, mayHaveArgumentTargets, pathTargets } from "./libraries/handed-targets.ts";
import { listedTargets } from "./libraries/listed.ts";
import { templateTargets } from "./libraries/templates.ts";
import { isCutShort, MAX_ANCESTORS } from "./lineage.ts";
import { TrackedPairMap } from "./pair-map.ts";
import { protocolTargets } from "./protocols.ts";
import { accessTargets } from "./read-targets.ts";
import { dependsOnReceiver } from "./receivers.ts";
import { isComputedGetattr, matcherOf } from "./reflection.ts";
import { type EdgeTarget, initializersOf, targetsOf } from "./targets.ts";
import type { Definition, Unit } from "./unit.ts";
import { CUT_VALUE } from "./values.ts";

/** An initializer that depends on more variables than this is taken to be a table, which loses no edge. */
const MAX_VARIABLES_SEARCHED = 64;

type Position = Pick<PythonSite, "line" | "startLine" | "endLine">;

export class Edges {
  readonly #inference: Inference;
  readonly #tables = new Map<CodeSymbol, Tracked<boolean>>();
  /** Sites repeat expressions, but only within a file, so this is kept for the file in hand. */
  #recent: { unit: Unit; targets: TrackedPairMap<string, number, readonly EdgeTarget[]> } | undefined;

  constructor(inference: Inference) {
    this.#inference = inference;
  }

  from(unit: Unit, caller: CodeSymbol, context: string | undefined): Resolution {
    if (this.#recent?.unit !== unit) this.#recent = { unit, targets: new TrackedPairMap(unit.lookups) };
    const definition = unit.definitionOf(caller);
    const edges: (Edge | SlotEdge)[] = [];
    const add = (target: EdgeTarget, position: Position) => edges.push(edgeOf(caller, target, position));
    const runsOnImport = caller.kind === "file" || caller.kind === "class";
    const maker = definition?.scope.kind === "function" ? definition : undefined;
    let isContextual = maker !== undefined && dependsOnReceiver(this.#inference, maker);
    const sites = unit.sitesOf(caller);
    for (const site of sites) {
      const covering = maker && contextCovering(maker, site);
      for (const found of [...this.#targetsAt(unit, site), ...this.#listedAt(unit, caller, site)]) {
        const target = maker ? asMadeIn(maker, context, found) : asRegistered(caller, found);
        if (maker) isContextual ||= madeBy(maker, found) !== undefined;
        if (!target) continue;
        if (covering && isCovered(this.#inference, covering, target)) {
          isContextual = true;
          if (covers(context, covering)) continue;
        }
        // An import defines and fills tables, but calls nothing that is in them.
        if (!runsOnImport || target.kind !== "use" || !this.#holdsFunctions(target.callee)) add(target, site);
        else if (site.kind !== "definition") add({ ...target, kind: "registration" }, site);
      }
    }
    if (definition) for (const target of this.#implied(definition)) add(target, { line: caller.line });
    const cuts = sites.flatMap((site) => this.#cutAt(unit, site) ?? []);
    if (definition?.scope.kind === "class" && isCutShort(this.#inference.hierarchy.lineage(definition))) {
      cuts.push({ line: caller.line, message: `Only ${MAX_ANCESTORS} ancestors of this class were followed.` });
    }
    return { edges: inFixedOrder(edges), isContextual, cuts };
  }

  /** No guess can stand for an attribute of which neither the name nor the object is known. */
  #cutAt(unit: Unit, { kind, expression, line }: PythonSite): BudgetCut | undefined {
    const call = kind === "call" ? callAt(unit, expression) : undefined;
    if (!call || !isComputedGetattr(call) || !matcherOf(this.#inference.names, call)) return undefined;
    const isCut = this.#inference.ask((flow) => flow.valuesOf(unit, call.positional[0] ?? UNKNOWN).includes(CUT_VALUE));
    return isCut
      ? {
          line,
          message:
            "The object of this getattr was not followed to its classes, which lie past the budget of value flow.",
        }
      : undefined;
  }

  /** What runs for a route or a test, and what a group of commands or a `singledispatch` function passes its calls on to. */
  #implied(definition: Definition): EdgeTarget[] {
    const variable = definition.scope.decorators && definition.parent?.variable(definition.name);
    return [
      ...(mayHaveArgumentTargets(definition) ? this.#inference.ask((flow) => argumentTargets(flow, definition)) : []),
      ...targetsOf(preparationsFor(this.#inference, definition), "implicit", "exact"),
      ...targetsOf(variable ? this.#inference.ask((flow) => registeredOn(flow, variable)) : [], "implicit", "dispatch"),
    ];
  }

  #targetsAt(unit: Unit, site: PythonSite): readonly EdgeTarget[] {
    const find = () => this.#inference.ask((flow) => withWrappersMarked(flow, this.#findTargets(flow, unit, site)));
    const targets =
      this.#recent?.unit === unit ? this.#recent.targets.get(site.method ?? site.kind, site.expression, find) : find();
    return site.kind === "definition"
      ? targets.filter(({ callee, kind }) => kind !== "use" || callee?.line === site.line)
      : targets;
  }

  /** Unlike other targets, these depend on whose initializer the site is in. */
  #listedAt(unit: Unit, caller: CodeSymbol, { kind, expression }: PythonSite): readonly EdgeTarget[] {
    if (kind !== "path") return [];
    return this.#inference.ask((flow) => listedTargets(flow, unit, caller, String(unit.literal(expression))));
  }

  #findTargets(flow: Flow, unit: Unit, { kind, expression, method = "" }: PythonSite): readonly EdgeTarget[] {
    const call = callAt(unit, expression);
    switch (kind) {
      case "call":
        if (call && unit.isDecorator(expression)) return callTargets(flow, call).map(asDecorating);
        return call ? [...callTargets(flow, call), ...mountedTargets(flow, call)] : [];
      case "decoration": {
        if (!call) return [];
        const decorated = isRegistering(flow, call) ? accessTargets(flow, unit, call.positional[0] ?? 0, "entry") : [];
        return [...callTargets(flow, call).map(asDecorating), ...wrapperTargets(flow, call), ...decorated];
      }
      case "protocol":
        return protocolTargets(flow, unit, flow.valuesOf(unit, expression), method);
      case "import":
        return importTargets(flow, unit, expression);
      case "path":
        return pathTargets(flow, unit, expression);
      case "template":
        return templateTargets(flow, unit, method as TemplateUse, String(unit.literal(expression)));
      case "export":
        return exportTargets(flow, flow.names.referents(unit, expression));
      case "definition": {
        const defined = unit.expression(expression);
        if (defined.kind === "definition") return classDefinitionTargets(flow, unit.definition(defined.scope));
        const variable = defined.kind === "name" ? unit.definition(defined.scope).variable(defined.name) : undefined;
        return variable ? initializersOf(variable, "exact") : [];
      }
      default:
        return accessTargets(flow, unit, expression, kind);
    }
  }

  /** Whether a variable's initializer names a function without calling it, itself or through other variables. */
  #holdsFunctions(start: CodeSymbol | undefined): boolean {
    if (start?.kind !== "variable" && start?.kind !== "field") return false;
    const { program } = this.#inference;
    return program.lookups.memo(this.#tables, start, () => {
      const variables = new Set([start]);
      for (const variable of variables) {
        if (variables.size > MAX_VARIABLES_SEARCHED) return true;
        const unit = program.unit(variable.path);
        program.lookups.note(LOOKUP.initializer(program.sources.idOf(variable)));
        const sites = unit?.sitesOf(variable) ?? [];
        for (const { kind, callee, isDeferred } of unit ? sites.flatMap((site) => this.#targetsAt(unit, site)) : []) {
          if (kind === "reference" || kind === "registration" || isDeferred) return true;
          if (kind === "use" && callee && callee.kind !== "class") variables.add(callee);
        }
      }
      return false;
    });
  }
}

function asRegistered({ kind }: CodeSymbol, target: EdgeTarget): EdgeTarget {
  return target.isDeferred && kind !== "function" ? { ...target, kind: "registration" } : target;
}

function edgeOf(
  caller: CodeSymbol,
  target: EdgeTarget,
  { line, startLine = line, endLine = line }: Position,
): Edge | SlotEdge {
  const { callee, slot, kind, confidence, context } = target;
  const { path } = caller;
  return callee
    ? { caller, callee, kind, confidence, context, path, line, startLine, endLine }
    : { caller, slot, kind, confidence, context, path, line, startLine, endLine };
}

const RANK: Readonly<Record<Confidence, number>> = { exact: 0, dispatch: 1, guess: 2 };

/** Sorts, because the order in which values were found depends on earlier questions, and keeps the surest of equals. */
function inFixedOrder(edges: (Edge | SlotEdge)[]): (Edge | SlotEdge)[] {
  const compare = (a: Edge | SlotEdge, b: Edge | SlotEdge) =>
    a.line - b.line ||
    a.startLine - b.startLine ||
    a.endLine - b.endLine ||
    compareCallees(a, b) ||
    compareText(a.kind, b.kind) ||
    compareText(a.context ?? "", b.context ?? "");
  edges.sort((a, b) => compare(a, b) || RANK[a.confidence] - RANK[b.confidence]);
  return edges.filter((edge, index) => index === 0 || compare(edges[index - 1] ?? edge, edge) !== 0);
}

function compareCallees(a: Edge | SlotEdge, b: Edge | SlotEdge): number {
  if ("slot" in a) return "slot" in b ? compareText(a.slot, b.slot) : 1;
  return "slot" in b ? -1 : compareText(a.callee.path, b.callee.path) || a.callee.index - b.callee.index;
}
