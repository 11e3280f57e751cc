// Stubs for `<C>ComponentBase`, and for the bases of the component's testers.
import type { Activity } from "../../../languages/fpp/members.ts";
import { type Component, isInput } from "../model/components.ts";
import { type Definitions, homeOf, ofKind } from "../model/definitions.ts";
import { isNamed } from "../operations/component.ts";
import type { Operation } from "../operations/operation.ts";
import type { Standalone } from "../owners.ts";
import { cppTypeOf, dataPathOf } from "./data.ts";
import { besideModel, cppName, Stub } from "./stub.ts";

const FRAMEWORK_BASES: Record<Activity, string> = {
  active: "ActiveComponentBase",
  passive: "PassiveComponentBase",
  queued: "QueuedComponentBase",
};

export function componentBaseOf({ definition }: Component): { path: string; name: string } {
  return {
    path: besideModel(definition, `${definition.name}ComponentAc.hpp`),
    name: `${definition.name}ComponentBase`,
  };
}

export function testerBaseOf({ definition }: Component): { path: string; name: string } {
  return { path: besideModel(definition, `${definition.name}GTestBase.hpp`), name: `${definition.name}TesterBase` };
}

export function componentStub(standalone: Standalone, definitions: Definitions): Stub {
  const { component, operations } = standalone;
  const { definition } = component;
  const { path, name } = componentBaseOf(component);
  const framework = FRAMEWORK_BASES[definition.activity];
  const bases = [
    `Fw::${framework}`,
    ...externalMachinesOf(operations).map((machine) => `${cppName(machine)}_Interface`),
  ];
  const stub = new Stub(path, [`Fw/Comp/${framework}.hpp`, dataPathOf(homeOf(definition))]);

  stub.inNamespace(definition.scope, () => {
    const head = `class ${name} : ${bases.map((base) => `public ${base}`).join(", ")}`;
    stub.add(`${head} { public:`, { kind: "baseClass", component });
    stub.add(`${name}(...) : ${bases[0]}("") {}`, { kind: "baseConstructor", className: name });
    if (ofKind(component.members, "container").length > 0) stub.add("class DpContainer : public Fw::DpContainer {};");
    for (const operation of operations) {
      for (const method of operation.methods ?? []) {
        stub.addFunction(method, { kind: "method", standalone, operation }, resultOf(operation, definitions));
      }
      const { port } = operation;
      if (!port || !isNamed(port)) continue;
      if (isInput(port))
        stub.addFunction(`get_${port.name}_InputPort`, { kind: "getInputPort", standalone, operation });
      else stub.addFunction(`set_${port.name}_OutputPort`, { kind: "setOutputPort", standalone, operation });
    }
    stub.add("};");
  });
  return stub;
}

export function testerStub(standalone: Standalone, definitions: Definitions): Stub {
  const { component, operations } = standalone;
  const { path, name } = testerBaseOf(component);
  const stub = new Stub(path, [componentBaseOf(component).path]);

  stub.inNamespace(component.definition.scope, () => {
    stub.add(`class ${name} : public Fw::PassiveComponentBase { public:`);
    stub.add("class History { public: int size() {} void clear() {} int at(...) {} };");
    stub.add(
      `History ${historiesOf(component)
        .map((history) => `*${history}`)
        .join(", ")};`,
    );
    stub.addFunction("init");
    for (const operation of operations) {
      for (const method of operation.testerMethods ?? []) {
        stub.addFunction(method, { kind: "testerMethod", standalone, operation }, resultOf(operation, definitions));
      }
      const { port } = operation;
      if (port && isNamed(port) && isInput(port))
        stub.addFunction(`connect_to_${port.name}`, { kind: "connectTester" });
    }
    stub.add("};");
    const derived = `${component.definition.name}GTestBase`;
    const operation = operations.find(({ name, member }) => name === "initComponents" && !member);
    stub.add(`class ${derived} : public ${name} { public:`);
    stub.add(`${derived}(...) {}`, operation && { kind: "testerMethod", standalone, operation });
    stub.add("};");
  });
  return stub;
}

/** The records that a tester keeps. They are declared so that `at` and `size` on them are not guessed at. */
function historiesOf({ members, ports }: Component): string[] {
  return [
    ...["cmdResponse", "textLog", "productGet", "productRequest", "productSend"].map((kind) => `${kind}History`),
    ...ofKind(members, "event").map(({ name }) => `eventHistory_${name}`),
    ...ofKind(members, "channel").map(({ name }) => `tlmHistory_${name}`),
    ...ports.filter((port) => isNamed(port) && !isInput(port)).map(({ name }) => `fromPortHistory_${name}`),
  ];
}

function externalMachinesOf(operations: readonly Operation[]): string[] {
  const targets = operations.flatMap(({ steps }) => steps.map(({ target }) => target));
  return [...new Set(targets.flatMap((target) => (target.kind === "externalMachine" ? [target.machine] : [])))];
}

/** The class that an operation's methods return, so that a call on the result resolves. */
function resultOf({ member, name }: Operation, definitions: Definitions): string {
  if (member?.kind === "parameter" && member.name === name && member.type)
    return cppTypeOf(member.type, member, definitions);
  if (member?.kind !== "port") return "int";
  if (member.special === "time get") return "Fw::Time";
  const type = member.type === undefined ? undefined : definitions.find("portType", member.type, member);
  return type?.returns ? cppTypeOf(type.returns, type, definitions) : "int";
}
