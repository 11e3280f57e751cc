// Stubs for the types and constants of a model. Without them, a call on an FPP value would be guessed at by name.

import { qualify, scopeOf } from "../../../languages/fpp/names.ts";
import { groupBy } from "../../../support/collections.ts";
import { type Definitions, fullNameOf, homeOf, ofKind, type Placed } from "../model/definitions.ts";
import { cppName, Stub } from "./stub.ts";

export function dataStubs(definitions: Definitions): Stub[] {
  // An abstract type is written by hand, and an enumeration declares its own constants.
  const types = definitions.all("type").filter(({ form }) => form !== "abstract");
  const constants = definitions.all("constant").filter(({ container }) => container?.kind !== "type");
  return [...groupBy([...types, ...constants], homeOf)].map(([home, members]) => {
    const stub = new Stub(dataPathOf(home), ["Fw/Types/Serializable.hpp"]);
    for (const definition of members) {
      const { module, name } = cppPartsOf(definition);
      stub.inNamespace(module, () => declare(stub, definition, name, definitions));
    }
    return stub;
  });
}

export function dataPathOf(home: string): string {
  return home.replace(/\.fpp$/, "TypesAc.hpp");
}

/** The C++ type for an FPP type as `user` writes it. One that is not in the repository keeps its name. */
export function cppTypeOf(written: string, user: Placed, definitions: Definitions): string {
  const type = definitions.find("type", written, user);
  if (!type) return cppName(written);
  const { module, name } = cppPartsOf(type);
  return cppName(qualify(module, name));
}

/** A definition `T` inside a component or machine `C` is `C_T` in the namespace of the module. */
function cppPartsOf(definition: Placed<"type"> | Placed<"constant">): { module: string; name: string } {
  const fullName = fullNameOf(definition);
  let module = definition.scope;
  for (let outer = definition.container; outer && outer.kind !== "module"; outer = outer.container) {
    module = scopeOf(module);
  }
  return { module, name: fullName.slice(module ? module.length + 1 : 0).replaceAll(".", "_") };
}

function declare(stub: Stub, definition: Placed<"type"> | Placed<"constant">, name: string, all: Definitions) {
  const role = { kind: "data", definition } as const;
  if (definition.kind === "constant") {
    stub.add(`extern const int ${name};`, role);
  } else if (definition.form === "alias") {
    stub.add(`using ${name} = ${definition.aliased ? cppTypeOf(definition.aliased, definition, all) : "int"};`, role);
  } else {
    stub.add(`class ${name} : public Fw::Serializable { public:`, role);
    if (definition.form === "enum") {
      stub.add("enum T {");
      for (const constant of ofKind(all.membersOf(definition), "constant")) {
        stub.add(`${constant.name},`, { kind: "data", definition: constant });
      }
      stub.add("}; T e;");
    }
    for (const method of ["serialize", "deserialize", "serializeTo", "deserializeFrom", "toString"])
      stub.addFunction(method);
    stub.add("};");
  }
}
