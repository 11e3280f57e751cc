// Ties components to the C++ classes that implement them. The only dependable link is the generated base class.

import { cpp } from "../../../languages/cpp/index.ts";
import type { CppResolver } from "../../../languages/cpp/resolve/index.ts";
import { lastPartOf } from "../../../languages/fpp/names.ts";
import type { CodeSymbol } from "../../../languages/resolver.ts";
import { encloses } from "../../../languages/spans.ts";
import { lazy, remembered } from "../../../support/collections.ts";
import type { FrameworkHost } from "../../framework.ts";
import type { Component } from "../model/components.ts";
import type { ComponentInstance } from "../model/instances.ts";
import type { Holder } from "../operations/operation.ts";
import type { Owner } from "../owners.ts";
import { componentBaseOf, testerBaseOf } from "../stubs/component.ts";
import { besideModel, cppName } from "../stubs/stub.ts";
import type { Stubs } from "../stubs/stubs.ts";
import { isInTestSuite } from "./test-suites.ts";

export class Implementations {
  readonly #host: FrameworkHost;
  readonly #stubs: Stubs;
  readonly #methods = new Map<CodeSymbol, readonly CodeSymbol[]>();
  readonly #subclasses = new Map<CodeSymbol, readonly CodeSymbol[]>();
  readonly #classes = new Map<Owner, readonly CodeSymbol[]>();
  readonly #hierarchy = lazy(() => this.#host.resolver(cpp) as CppResolver);

  constructor(host: FrameworkHost, stubs: Stubs) {
    this.#host = host;
    this.#stubs = stubs;
  }

  /** The code that runs when the generated code calls this method on an owner. */
  methods(owner: Owner, of: Holder, name: string): CodeSymbol[] {
    if (of === "delegate") return this.#delegateMethods(owner, name);
    const classes = of === "component" ? this.#classesOf(owner) : this.#otherClasses(owner, of);
    return this.#definitionsOf(classes.flatMap((each) => this.#lookUp(each, name, new Set())));
  }

  /** The methods of an owner's own classes whose names are wanted. */
  methodsLike(owner: Owner, isWanted: (name: string) => boolean): CodeSymbol[] {
    const methods = this.#lineageOf(owner).flatMap((each) => this.#methodsOf(each));
    return this.#definitionsOf(methods.filter(({ name, path }) => isWanted(name) && !this.#stubs.has(path)));
  }

  /** A method of the class that implements a state machine outside FPP. */
  machineMethods(machine: string, name: string): CodeSymbol[] {
    const namesakes = this.#namesakes(name, lastPartOf(machine));
    return this.#definitionsOf(
      namesakes.filter((each) => this.#host.code.nameOf(each) === `${cppName(machine)}::${name}`),
    );
  }

  /** Whether this function is a method of the owner's object. */
  isMethodOf(owner: Owner, method: CodeSymbol): boolean {
    const { code } = this.#host;
    return this.#lineageOf(owner).some((each) => code.nameOf(method) === `${code.nameOf(each)}::${method.name}`);
  }

  /** The names of the owner's classes and of their methods. While it is the same, so is what the generated code calls. */
  shapeOf(owner: Owner): string {
    const names = this.#lineageOf(owner).flatMap((each) => [each, ...this.#methodsOf(each)]);
    return names.map(({ qualifiedName }) => qualifiedName).join(" ");
  }

  /** The components whose implementation is this class, or derives from it. */
  componentsWith(type: CodeSymbol): Component[] {
    return this.#withBases([type, ...this.#subclassesOf(type)]).flatMap((each) => {
      const role = this.#stubs.roleOf(each);
      return role?.kind === "baseClass" ? role.component : [];
    });
  }

  /** The global object of an instance, wherever its phases define it. */
  objectsOf(instance: ComponentInstance): CodeSymbol[] {
    const symbols = [instance, ...instance.phases].flatMap((subject) => this.#stubs.symbolsFor(subject));
    return symbols.filter((symbol) => this.instanceOf(symbol) === instance);
  }

  instanceOf(object: CodeSymbol): ComponentInstance | undefined {
    const role = object.kind === "variable" ? this.#stubs.roleOf(object) : undefined;
    const instance = role && "instance" in role ? role.instance : undefined;
    return instance && lastPartOf(instance.name) === object.name ? instance : undefined;
  }

  /** An instance has the class that its definition names. Where that is unknown, it may have any. */
  #classesOf(owner: Owner): readonly CodeSymbol[] {
    return remembered(this.#classes, owner, () => {
      const bases = owner.component ? this.#classAt(componentBaseOf(owner.component)) : [];
      const all = bases.flatMap((base) => this.#subclassesOf(base));
      if (!owner.instance || all.length === 1) return all.length > 0 ? all : bases;
      const named = this.objectsOf(owner.instance).flatMap((object) => this.#hierarchy().classesOf(object));
      const candidates = [
        named.filter((each) => all.includes(each)),
        all.filter(({ path }) => !isInTestSuite(path)),
        all,
      ];
      return candidates.find((classes) => classes.length > 0) ?? bases;
    });
  }

  /** The delegate of external parameters is the component itself if it can be, else a class in its folder, else any. */
  #delegateMethods(owner: Owner, name: string): CodeSymbol[] {
    const own = this.methods(owner, "component", name).filter(({ declarationOnly }) => !declarationOnly);
    if (own.length > 0 || !owner.component) return own;
    const folder = besideModel(owner.component.definition, "");
    const all = this.#definitionsOf(this.#namesakes(name)).filter(
      ({ path }) => !owner.instance || !isInTestSuite(path),
    );
    const near = all.filter(({ path }) => path.startsWith(folder));
    return near.length > 0 ? near : all;
  }

  #namesakes(name: string, ...words: string[]): CodeSymbol[] {
    const files = this.#host.sources(cpp).declaring(name, ...words);
    return files.flatMap(({ symbols }) => symbols.filter((symbol) => symbol.name === name));
  }

  #otherClasses({ component, instance }: Owner, of: "framework" | "tester"): CodeSymbol[] {
    if (!component || (of === "tester" && instance)) return [];
    return of === "tester"
      ? this.#classAt(testerBaseOf(component)).flatMap((base) => this.#subclassesOf(base))
      : this.#classAt(componentBaseOf(component)).flatMap((base) => this.#host.code.basesOf(base));
  }

  #lineageOf(owner: Owner): CodeSymbol[] {
    return this.#withBases(this.#classesOf(owner));
  }

  #subclassesOf(base: CodeSymbol): readonly CodeSymbol[] {
    return remembered(this.#subclasses, base, () => {
      const family = new Set([base]);
      for (const each of family) for (const child of this.#host.code.childrenOf(each)) family.add(child);
      return [...family].slice(1);
    });
  }

  /** Its own, as the class declares them. */
  #methodsOf(type: CodeSymbol): readonly CodeSymbol[] {
    return remembered(this.#methods, type, () => {
      const isMethod = (each: CodeSymbol): boolean =>
        each.kind === "function" &&
        encloses(type, each) &&
        each.qualifiedName === `${type.qualifiedName}::${each.name}`;
      return this.#host.sources(cpp).file(type.path)?.symbols.filter(isMethod) ?? [];
    });
  }

  #withBases(classes: readonly CodeSymbol[]): CodeSymbol[] {
    const lineage = new Set(classes);
    for (const each of lineage) for (const base of this.#host.code.basesOf(each)) lineage.add(base);
    return [...lineage];
  }

  #lookUp(type: CodeSymbol, name: string, seen: Set<CodeSymbol>): CodeSymbol[] {
    if (seen.has(type)) return [];
    seen.add(type);
    const own = this.#methodsOf(type).filter((method) => method.name === name);
    return own.length > 0 ? own : this.#host.code.basesOf(type).flatMap((base) => this.#lookUp(base, name, seen));
  }

  #definitionsOf(methods: readonly CodeSymbol[]): CodeSymbol[] {
    return [...new Set(methods.flatMap((method) => this.#host.code.definitionsOf(method)))];
  }

  #classAt({ path, name }: { path: string; name: string }): CodeSymbol[] {
    const symbols = this.#host.sources(cpp).file(path)?.symbols ?? [];
    return symbols.filter((symbol) => symbol.kind === "class" && symbol.name === name);
  }
}
