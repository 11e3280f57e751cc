// How a repository extends a library to its own types: `std::hash<Key>`, `fmt::formatter<Key>`.
import { lastName } from "../../spelling.ts";
import type { Entity } from "../names/entity.ts";
import { type CppType, classType } from "../types/type.ts";
import type { Frame } from "./frame.ts";

/** The repository's specialization of a library's template for a type, if it has one. */
export function specializationFor({ program, entity }: Frame, template: string, type: CppType): CppType {
  const isForType = ({ declaration }: Entity) =>
    lastName(program.spelling(declaration.specializes ?? "").parts[0]?.args?.[0] ?? "") === type.name;
  return classType(program.catalog.visible(template, entity.file).filter(isForType));
}
