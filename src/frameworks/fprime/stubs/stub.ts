// A small C++ file that takes the place of the autocoder's output, so that the C++ resolver can bind calls into it.
// It declares one thing a line, and remembers what each line stands for.
import type { Component } from "../model/components.ts";
import { homeOf, type Placed } from "../model/definitions.ts";
import type { ComponentInstance, Phase } from "../model/instances.ts";
import type { Operation } from "../operations/operation.ts";
import type { Owner, Standalone } from "../owners.ts";

export type StubRole =
  /** `method` acts on whichever owner of the component runs; `testerMethod` on the standalone one. */
  | {
      readonly kind: "method" | "testerMethod" | "setOutputPort" | "getInputPort";
      readonly standalone: Standalone;
      readonly operation: Operation;
    }
  /** The tester's methods that take a port in order to wire it. */
  | { readonly kind: "connectTester" }
  | { readonly kind: "baseClass"; readonly component: Component }
  | { readonly kind: "baseConstructor"; readonly className: string }
  /** A method that serializes a value of an FPP type. The shared one calls no other stub. */
  | { readonly kind: "serializer"; readonly isShared?: true }
  | { readonly kind: "topologyFunction"; readonly owner: Owner; readonly operation: Operation }
  | { readonly kind: "object"; readonly instance: ComponentInstance }
  /** `shift` turns a line of the stub into a line of the model. */
  | { readonly kind: "phaseCode"; readonly instance: ComponentInstance; readonly phase: Phase; readonly shift: number }
  | { readonly kind: "data"; readonly definition: Placed<"type"> | Placed<"constant"> };

export class Stub {
  readonly path: string;
  readonly #lines: string[] = [];
  readonly #roles = new Map<number, StubRole>();

  constructor(path: string, includes: Iterable<string> = []) {
    this.path = path;
    for (const include of new Set(includes)) {
      if (!/["\n]/.test(include)) this.add(`#include "${include}"`);
    }
  }

  get text(): string {
    return `${this.#lines.join("\n")}\n`;
  }

  get nextLine(): number {
    return this.#lines.length + 1;
  }

  get roles(): ReadonlyMap<number, StubRole> {
    return this.#roles;
  }

  add(line: string, role?: StubRole): void {
    if (role) this.#roles.set(this.nextLine, role);
    this.#lines.push(line);
  }

  /** Variadic, as a port's parameters may be defined in an absent framework, and never decide which method is meant. */
  addFunction(name: string, role?: StubRole, result = "void"): void {
    this.add(`${result} ${name}(...) {}`, role);
  }

  /** Wraps what `write` adds in the C++ namespaces of an FPP scope. */
  inNamespace(scope: string, write: () => void): void {
    const names = scope ? scope.split(".") : [];
    this.add(names.map((name) => `namespace ${name} {`).join(" "));
    write();
    this.add("}".repeat(names.length));
  }
}

/** The path of a generated file, which the build puts beside the model's. */
export function besideModel(definition: Pick<Placed, "path" | "through">, fileName: string): string {
  const home = homeOf(definition);
  return home.slice(0, home.lastIndexOf("/") + 1) + fileName;
}

export function cppName(fppName: string): string {
  return fppName.replaceAll(".", "::");
}
