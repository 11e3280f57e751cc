// Stubs for the types and constants of a model. Without them, a call on an FPP value would be guessed at by name.

import type { TypePart } from "../../../languages/fpp/members.ts";
import { qualify, scopeOf } from "../../../languages/fpp/names.ts";
import { groupBy } from "../../../support/collections.ts";
import { type Definitions, fullNameOf, homeOf, ofKind, type Placed } from "../model/definitions.ts";
import { cppName, Stub } from "./stub.ts";

/** The base of every generated type, which stands for what they all do with a buffer. */
const VALUE_CLASS = "Fw::GeneratedValue";
const VALUE_HEADER = "Fw/Types/GeneratedValueAc.hpp";

/** Each method of a value, with the one that it calls on a buffer. F Prime 4 renamed them. */
const SERIALIZERS = {
  serialize: "serialize",
  deserialize: "deserialize",
  serializeTo: "serializeFrom",
  deserializeFrom: "deserializeTo",
};
const PRIMITIVES = "U8 I8 U16 I16 U32 I32 U64 I64 F32 F64 bool Fw::StringBase".split(" ");

export function dataStubs(definitions: Definitions): Stub[] {
  // An abstract type is written by hand, and an enumeration declares its own constants.
  const types = definitions.all("type").filter(({ form }) => form !== "abstract");
  const constants = definitions.all("constant").filter(({ container }) => container?.kind !== "type");
  const stubs = [...groupBy([...types, ...constants], homeOf)].map(([home, members]) => {
    const stub = new Stub(dataPathOf(home), [VALUE_HEADER]);
    for (const definition of members) {
      const { module, name } = cppPartsOf(definition);
      stub.inNamespace(module, () => declare(stub, definition, name, definitions));
    }
    return stub;
  });
  return [valueStub(), ...stubs];
}

function valueStub(): Stub {
  const stub = new Stub(VALUE_HEADER, ["Fw/Types/Serializable.hpp", "Fw/Types/StringBase.hpp"]);
  stub.add("namespace Fw { class GeneratedValue : public Fw::Serializable { public:");
  for (const [method, ofBuffer] of Object.entries(SERIALIZERS)) {
    const calls = PRIMITIVES.map((type) => `((Fw::SerializeBufferBase*)0)->${ofBuffer}(*(${type}*)0);`);
    stub.add(`void ${method}(...) { ${calls.join(" ")} }`, { kind: "serializer", isShared: true });
  }
  stub.addFunction("toString");
  stub.add("}; }");
  return stub;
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
    const aliased = definition.parts[0]?.type;
    const isDefined = aliased && !PRIMITIVES.includes(aliased);
    stub.add(`using ${name} = ${isDefined ? cppTypeOf(aliased, definition, all) : "int"};`, role);
  } else {
    stub.add(`class ${name} : public ${VALUE_CLASS} { public:`, role);
    if (definition.form === "enum") {
      stub.add("enum T {");
      for (const constant of ofKind(all.membersOf(definition), "constant")) {
        stub.add(`${constant.name},`, { kind: "data", definition: constant });
      }
      stub.add("}; T e;");
    }
    for (const part of definition.parts) stub.add(accessorOf(part, definition, all));
    const classes = handWrittenParts(definition, all);
    for (const method of classes.length > 0 ? [...Object.keys(SERIALIZERS), "toString"] : []) {
      const calls = [VALUE_CLASS, ...classes].map((type) => `((${type}*)0)->${method}();`);
      stub.add(`void ${method}(...) { ${calls.join(" ")} }`, { kind: "serializer" });
    }
    stub.add("};");
  }
}

/** Its result decides which overload serializes it. Before FPP 3, a getter had no underscore. */
function accessorOf({ name, type, isArray }: TypePart, whole: Placed<"type">, all: Definitions): string {
  const element = type ? cppTypeOf(type, whole, all) : "Fw::StringBase";
  if (!name) return `${element}& operator[](int);`;
  const isEnum = type !== undefined && all.find("type", type, whole)?.form === "enum";
  const result = isArray ? `${element}*` : isEnum ? `${element}::T` : `${element}&`;
  return `${result} get_${name}(); ${result} get${name}();`;
}

/** The C++ classes of the abstract types within a type, at any depth. */
function handWrittenParts(whole: Placed<"type">, all: Definitions): string[] {
  const types = new Set([whole]);
  for (const each of types)
    for (const { type } of each.parts) types.add((type && all.find("type", type, each)) || whole);
  const parts = [...types].filter(({ form }) => form === "abstract").map(cppPartsOf);
  return parts.map(({ module, name }) => cppName(qualify(module, name)));
}
