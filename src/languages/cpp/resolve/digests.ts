// All that code in other files can learn of a declaration, as text. It holds no line, and no body that only its own
// edges depend on.
import { remembered } from "../../../support/collections.ts";
import type { Catalog } from "./names/catalog.ts";
import { type Entity, isDeduced, isMacro, piecesOf } from "./names/entity.ts";
import { namesCode } from "./walk/references.ts";

export class Digests {
  readonly #catalog: Catalog;
  readonly #known = new Map<Entity, string>();

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
  }

  of(entity: Entity): string {
    return remembered(this.#known, entity, () => {
      const { symbol, declaration, file, parent, members } = entity;
      const { code, parameters } = declaration;
      // Users expand a macro, deduce a type from its code, and run a field's initializer.
      const isWalked = isMacro(entity) || isDeduced(entity) || symbol.kind === "field";
      const hasDefaults = parameters?.some((parameter) => parameter.default);
      const parts = [
        this.#catalog.idOf(entity),
        symbol.visibility === "internal",
        symbol.entryPoint,
        declaration.undefinedLine === undefined,
        symbol.kind === "file" && piecesOf(file).map((piece) => [this.#catalog.idOf(piece), piece.declaration.code]),
        file.detail.hidesNamespace,
        {
          ...declaration,
          parameters: isWalked || hasDefaults ? parameters : parameters?.map(({ type }) => type),
          code: isWalked ? code : symbol.kind === "variable" && code && namesCode(code),
          body: undefined,
        },
        symbol.kind === "function" && members !== undefined,
        symbol.kind === "class" && file.detail.usings.filter((using) => using.parent === symbol.index),
      ];
      // Every number in a declaration is a line or a position.
      const own = JSON.stringify(parts, (_, value) => (typeof value === "number" ? undefined : value));
      return parent ? this.of(parent) + own : own;
    });
  }
}
