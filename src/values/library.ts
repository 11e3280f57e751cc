// What the models of libraries say of a value: that it is outside input, or a call that such input must not come to.

import type { Graph } from "../graph/graph.ts";
import { Passed } from "../languages/flow/nodes.ts";
import type { Language } from "../languages/language.ts";
import { type InputKind, NameTable, type SinkKind } from "../languages/models.ts";
import { remembered } from "../support/collections.ts";
import { isArgumentAt, plainSourceOf, type Value } from "./value.ts";

export interface Sink {
  readonly kind: SinkKind;
  /** The call, or the assertion. */
  readonly value: Value;
  readonly operands: readonly Value[];
}

/** A longer chain of members and calls is no name of a library's. */
const MAX_PARTS = 8;

export class Library {
  readonly #graph: Graph;
  readonly #tables = new Map<Language | undefined, { inputs: NameTable<InputKind>; sinks: NameTable<SinkKind> }>();

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  inputAt(value: Value): InputKind | undefined {
    if (value.kind !== "load" && value.kind !== "call") return undefined;
    return this.#tablesFor(value).inputs.get(libraryNameOf(value));
  }

  sinkAt(value: Value): Sink | undefined {
    if (value.kind === "condition")
      return value.name === "assertion" ? { kind: "assertion", value, operands: value.from } : undefined;
    const kind = value.kind === "call" ? this.#tablesFor(value).sinks.get(libraryNameOf(value)) : undefined;
    const given = value.from.filter((_, at) => isArgumentAt(value, at));
    return kind && { kind, value, operands: kind === "copy" || kind === "assertion" ? given : given.slice(0, 1) };
  }

  #tablesFor({ code }: Value) {
    const { snapshot } = this.#graph;
    const language = snapshot.languageOf(code.file.path);
    return remembered(this.#tables, language, () => {
      const ofUser = snapshot.settings.models?.filter((model) => model.language === language?.name) ?? [];
      const models = [...(language?.models ?? []), ...ofUser];
      return {
        inputs: new NameTable(models.map(({ inputs }) => inputs)),
        sinks: new NameTable(models.map(({ sinks }) => sinks)),
      };
    });
  }
}

/** `argparse.ArgumentParser.parse_args` for `parser.parse_args()`, and `?.execute` for a method of an unknown object. */
export function libraryNameOf(value: Value): string {
  const parts: string[] = [];
  for (
    let part: Value | undefined = value;
    part && parts.length < MAX_PARTS;
    part = part.from[0] && plainSourceOf(part.from[0])
  ) {
    const { kind, name, node } = part;
    if (node.library) return [node.library, ...parts].join(".");
    if (kind !== "load" && kind !== "call") break;
    if (node.keys?.[0] !== Passed.asCallee) parts.unshift(name);
    if (kind === "call" && node.keys?.[0] !== Passed.asCallee && node.keys?.[0] !== Passed.asReceiver) break;
  }
  return ["?", ...parts].join(".");
}
