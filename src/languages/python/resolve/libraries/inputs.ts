// What libraries put into the parameters and fields of our code.
import { lazy } from "../../../../support/collections.ts";
import type { InputKind } from "../../../models.ts";
import type { Supply } from "../../../resolver.ts";
import type { Inference } from "../inference.ts";
import type { Definition } from "../unit.ts";
import type { Services } from "./entry-points.ts";
import { argumentTargets } from "./handed-targets.ts";
import { registered } from "./operands.ts";
import { replacementsFor } from "./tables.ts";

export class Inputs {
  readonly #inference: Inference;
  readonly #services: () => Services;

  constructor(inference: Inference, services: () => Services) {
    this.#inference = inference;
    this.#services = services;
  }

  toField(method: Definition, name: string): Supply {
    const owner = enclosing(method).find(({ scope }) => scope.kind === "class");
    return { input: this.#inputNamed(this.#librariesOf(owner).map((base) => `${base}.${name}`)), givers: [] };
  }

  toParameter(definition: Definition, name: string): Supply {
    const index = definition.scope.parameters?.findIndex((parameter) => parameter.name === name) ?? -1;
    const isInjected = this.#inference.evident.injectedFor(definition, index).length > 0;
    if (isInjected) return this.#injected(definition, index);
    const input = this.#inputNamed([
      ...this.#annotatedClasses(definition, index),
      ...this.#librariesOf(definition.owner).map((base) => `${base}.${definition.name}(${name})`),
      ...this.#registriesOf(definition).map((registry) => `@${registry}(${name})`),
    ]);
    return { input: input ?? (this.#runBeforeRoutes().has(definition) ? "request" : undefined), givers: [] };
  }

  #injected(definition: Definition, index: number): Supply {
    const { evident, hierarchy } = this.#inference;
    const dependencies = evident.injectedFor(definition, index);
    const objects = dependencies.flatMap(({ unit, id }) => evident.objects(unit, id));
    const ours = dependencies.flatMap((one) => [...evident.definitions(one), ...replacementsFor(this.#inference, one)]);
    const givers = ours.flatMap((one) =>
      one.scope.kind === "class" ? hierarchy.methodsOf(one, "__call__", "__init__") : one,
    );
    // A class keeps the arguments of its constructor, which come from the request.
    const isConstructed = ours.some((one) => one.scope.kind === "class" && !hierarchy.has(one, "__call__"));
    return {
      input: isConstructed ? "request" : this.#inputNamed(objects.flatMap(({ types }) => types)),
      givers: givers.map(({ symbol }) => symbol),
    };
  }

  #annotatedClasses({ unit, scope }: Definition, index: number): string[] {
    const { names, types } = this.#inference;
    const annotation = scope.parameters?.[index]?.annotation;
    if (annotation === undefined) return [];
    const inherited = types.classesIn(unit, annotation).flatMap((ours) => this.#librariesOf(ours));
    return [names.libraryName(unit, annotation) ?? "", ...inherited];
  }

  /** Those that hold a function, or the class or the factory around it. */
  #registriesOf(definition: Definition): string[] {
    const ids = enclosing(definition).map(({ id }) => id);
    return [...this.#inference.program.catalog.inputRegistries].filter((registry) =>
      registered(this.#inference, registry).some(({ id = "" }) => ids.includes(id)),
    );
  }

  /** The dependencies and the validators of bodies, whose parameters are filled as those of a route are. */
  readonly #runBeforeRoutes = lazy(() => {
    const inference = this.#inference;
    const { program, evident } = inference;
    const routes = this.#services().served.flatMap(({ kind, definition }) => (kind === "route" ? definition : []));
    const calls = [...program.catalog.injectors].flatMap((name) => program.productCallsOf(name));
    const dependencies = calls.flatMap((call) => evident.injectedBy(call)).flatMap((one) => evident.definitions(one));
    const targets = [...routes, ...dependencies].flatMap((user) =>
      inference.ask((flow) => argumentTargets(flow, user)),
    );
    return new Set([...dependencies, ...targets.map(({ callee }) => program.definitionOf(callee))]);
  });

  #librariesOf(derived: Definition | undefined): string[] {
    const { hierarchy, program } = this.#inference;
    return (derived ? hierarchy.lineage(derived).libraries : []).flatMap((base) =>
      program.catalog.classTable.withBases(base),
    );
  }

  #inputNamed(names: readonly string[]): InputKind | undefined {
    return names.flatMap((name) => this.#inference.program.catalog.inputs.get(name) ?? [])[0];
  }
}

/** It, and then the definitions around it. */
function enclosing(definition: Definition): Definition[] {
  return [definition, ...(definition.parent ? enclosing(definition.parent) : [])];
}
