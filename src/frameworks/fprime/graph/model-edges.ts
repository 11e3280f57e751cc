// The edges that leave a symbol of the model: into C++, to other operations, and along connections.
import type { CodeSymbol, Confidence, Edge } from "../../../languages/resolver.ts";
import type { ModelPlace } from "../model/definitions.ts";
import type { Phase } from "../model/instances.ts";
import { methodNameOf, type Operation, type OperationStep, shapeOf } from "../operations/operation.ts";
import type { Owner } from "../owners.ts";
import { rewriteEdges } from "./code-edges.ts";
import { contextIn, type Entry } from "./contexts.ts";
import type { ModelParts } from "./parts.ts";
import type { Meaning } from "./symbols.ts";
import type { Wiring } from "./wiring.ts";

export class ModelEdges {
  readonly #parts: ModelParts;
  readonly #wiring: Wiring;

  constructor(parts: ModelParts, wiring: Wiring) {
    this.#parts = parts;
    this.#wiring = wiring;
  }

  edgesFrom(meaning: Meaning, entry: Entry): Edge[] {
    const { owner, operation } = meaning;
    const caller = this.#parts.symbols.of(owner, operation);
    const declaration =
      operation.member && !operation.port?.inferred && this.#parts.symbols.declarationOf(operation.member);
    const declared = declaration && declaration !== caller ? [declaration] : [];
    return [
      ...operation.steps.flatMap((step) => this.edgesOfStep(meaning, step, entry)),
      ...this.#wiring.edgesFrom(caller, entry),
      // So that a finding on the member's own line counts as reached with it.
      ...declared.map(
        (callee): Edge => ({ caller, callee, ...siteAt(operation.place), kind: "use", confidence: "exact" }),
      ),
    ];
  }

  edgesOfStep({ owner, operation }: Meaning, step: OperationStep, entry: Entry = "plain"): Edge[] {
    const { symbols, owners, contexts, deployments } = this.#parts;
    const caller = symbols.of(owner, operation);
    const runner = step.on ? owners.of(step.on) : owner;
    if (step.target.kind === "phaseCode") return this.#phaseEdges(caller, runner, step.target.phase);
    if ((step.needs && !this.isFed(runner, step.needs)) || (step.isOfDeployment && !runner.instance)) return [];

    const site = siteAt(step.place ?? operation.place, step.opens !== undefined);
    const frameworkContext = contexts.write(
      contextIn(runner, step.isGuess && !owner.component && entry === "plain" ? "guessed" : entry),
    );
    const callees = this.#calleesOf(runner, step);
    const isGuess = step.isGuess || (step.target.kind === "unclaimedHandler" && callees.length > 1);
    const confidence: Confidence = isGuess ? "guess" : callees.length > 1 ? "dispatch" : "exact";
    const deployed = owner.topology && deployments.ofTopologies([owner.topology]);
    return callees.map((callee) => ({
      caller,
      callee,
      ...site,
      kind: step.opens ?? "wiring",
      confidence,
      frameworkContext,
      deployments: deployed,
    }));
  }

  /** Whether anything is connected to an input port. A tester feeds every port of a standalone component. */
  isFed(owner: Owner, input: Operation): boolean {
    return !owner.instance || this.#wiring.sourcesOf(this.#parts.symbols.of(owner, input)).length > 0;
  }

  #calleesOf(owner: Owner, { target }: OperationStep): CodeSymbol[] {
    const { implementations, symbols } = this.#parts;
    const fits = shapeOf(target) ?? (() => false);
    switch (target.kind) {
      case "operation":
        return [symbols.of(owner, target.operation)];
      case "method":
        return implementations.methods(owner, target.of, target.name).flatMap((each) => this.#shownAs(owner, each));
      case "externalMachine": {
        const committed = implementations.machineMethods(target.machine, target.name);
        return committed.length > 0 ? committed : implementations.methodsLike(owner, fits);
      }
      case "unclaimedHandler": {
        const claimed = methodsCalledBy(owner);
        return implementations.methodsLike(owner, (name) => fits(name) && !claimed.has(name));
      }
      default:
        return this.#constructionOf(owner);
    }
  }

  /** A method that the class does not declare itself may be a generated one. */
  #shownAs(owner: Owner, method: CodeSymbol): CodeSymbol[] {
    const { stubs, symbols } = this.#parts;
    if (!stubs.has(method.path)) return [method];
    const role = stubs.roleOf(method);
    const isOwn = role?.kind === "method" && role.standalone.component === owner.component;
    return isOwn ? [symbols.of(owner, role.operation)] : [];
  }

  /** Without the framework, C++ takes a handler for the override of a library's method, which may run at any time. */
  #constructionOf(owner: Owner): CodeSymbol[] {
    const { instance } = owner;
    const { implementations, host, stubs, symbols } = this.#parts;
    if (!instance?.definition) return [];
    const edges = implementations.objectsOf(instance).flatMap((object) => host.code.edgesFrom(object));
    const claimed = methodsCalledBy(owner);
    const written = edges
      .map(({ callee }) => callee)
      .filter(({ path, name }) => !stubs.has(path) && !claimed.has(name));
    return [...new Set(written), symbols.declarationOf(instance.definition) ?? []].flat();
  }

  /** The edges of the C++ in a phase, moved to the model's lines. */
  #phaseEdges(caller: CodeSymbol, owner: Owner, phase: Phase): Edge[] {
    const { stubs, host } = this.#parts;
    return stubs.symbolsFor(phase).flatMap((symbol) => {
      const role = stubs.roleOf(symbol);
      const shift = role?.kind === "phaseCode" ? role.shift : 0;
      const edges = host.code.edgesFrom(symbol);
      // Wiring in a phase counts as a call: it is rare, and the phase runs but once.
      const all = [...rewriteEdges(this.#parts, edges, contextIn(owner)), ...this.#wiring.handWrittenAmong(edges)];
      return all.map(({ line, startLine, endLine, ...edge }) => {
        const lines = { line: line + shift, startLine: startLine + shift, endLine: endLine + shift };
        return { ...edge, caller, path: phase.path, ...lines };
      });
    });
  }
}

function methodsCalledBy({ operations }: Owner): Set<string> {
  return new Set(operations.flatMap(({ steps }) => steps.flatMap(methodNameOf)));
}

/** An edge is new when its span has an added line. The span is left empty where an edit there opens no path. */
function siteAt({ path, startLine, endLine }: ModelPlace, opens = false) {
  return { path, line: startLine, startLine, endLine: opens ? endLine : startLine - 1 };
}
