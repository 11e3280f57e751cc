// Which files could hold an edge to a symbol.

import { unique } from "../../../support/collections.ts";
import { pathsMentioning, wordsFor } from "./mentions.ts";
import { type Entity, has, isFunction } from "./names/entity.ts";
import type { Pointers } from "./pointers.ts";
import type { Program } from "./program.ts";
import { FIXTURE_HOOKS } from "./walk/fixtures.ts";

/** By the compiler, by the standard library, or by a test framework. */
const CALLED_IMPLICITLY = new Set(["begin", "end", "lock", "unlock", ...FIXTURE_HOOKS]);

export function possibleCallers(program: Program, pointers: Pointers, entity: Entity): readonly string[] {
  const { catalog, scopes, hierarchy } = program;
  const { name, kind, entryPoint } = entity.symbol;
  if (kind === "file" || entryPoint === "test") return [];
  const isImplicit = has(entity, "constructor") || /^(~|operator\b)/.test(name) || CALLED_IMPLICITLY.has(name);
  if (isImplicit || kind === "field" || kind === "class" || has(entity, "macro-body")) return catalog.sources.paths;
  const owner = scopes.ownerOf(entity);
  if (owner && hierarchy.hooksOf(owner).some(({ symbol }) => symbol.name === name)) return catalog.sources.paths;
  const throughPointers = isFunction(entity) ? pointers.pathsReading(entity) : [];
  if (!throughPointers) return catalog.sources.paths;
  return unique([...pathsMentioning(catalog, wordsFor(catalog, name)), ...throughPointers]);
}
