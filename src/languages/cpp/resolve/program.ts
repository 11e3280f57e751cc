// The parts of the resolver that all walks over one snapshot share.
import type { Sources } from "../../resolver.ts";
import type { CppDetail } from "../detail.ts";
import { Catalog } from "./catalog.ts";
import { Hierarchy } from "./hierarchy.ts";
import { Linker } from "./linker.ts";
import { Names } from "./names.ts";
import { Overloads } from "./overloads.ts";

export interface Program {
  readonly catalog: Catalog;
  readonly names: Names;
  readonly linker: Linker;
  readonly hierarchy: Hierarchy;
  readonly overloads: Overloads;
}

const programs = new WeakMap<Sources<CppDetail>, Program>();

export function programOf(sources: Sources<CppDetail>): Program {
  const program = programs.get(sources) ?? createProgram(sources);
  programs.set(sources, program);
  return program;
}

function createProgram(sources: Sources<CppDetail>): Program {
  const catalog = new Catalog(sources);
  const names = new Names(catalog);
  const linker = new Linker(catalog, names);
  const hierarchy = new Hierarchy(catalog, names, linker);
  return { catalog, names, linker, hierarchy, overloads: new Overloads(names, hierarchy) };
}
