// The routes through a component's generated base class: from each member of the model to C++ and to its ports.
import type { Queueing, SpecialPortKind } from "../../../languages/fpp/members.ts";
import { type Component, isInput, type Port } from "../model/components.ts";
import { type Definitions, headOf, ofKind, type Placed } from "../model/definitions.ts";
import { machineOperations } from "./machines.ts";
import { continuesAt, type Operation, type OperationStep, operationOf, registered, runs } from "./operation.ts";

export function componentOperations(component: Component, definitions: Definitions): Operation[] {
  const { members, ports } = component;
  const outputs = ports.filter((port) => !isInput(port)).map(outputPort);
  const special: SpecialPorts = (kind) => outputs.find(({ port }) => port?.special === kind);

  const commands = [
    ...ofKind(members, "command").map((member) => command(member, special)),
    ...ofKind(members, "parameter").flatMap((member) => parameterCommands(member, special)),
  ];
  const containers = ofKind(members, "container");
  const inputs = ports.filter(isInput).map((port) => inputPort(port, commands, containers));
  const internalPorts = ofKind(members, "internalPort").map(internalPort);
  const machines = ofKind(members, "machineInstance").map((member) => machineOperations(member, definitions));
  const signals = machines.flatMap((machine) => machine.signals);
  const queue = [...inputs, ...commands, ...internalPorts].flatMap(dequeued).concat(continuesAt(...signals));

  return [
    ...outputs,
    ...inputs,
    ...commands,
    ...internalPorts,
    ...signals,
    ...ofKind(members, "event").map((member) => event(member, special)),
    ...ofKind(members, "channel").map((member) => channel(member, special)),
    ...ofKind(members, "parameter").flatMap(parameterValue),
    ...containers.flatMap((member) => containerRequests(member, special)),
    ...lifeCycle(
      component,
      special,
      commands,
      inputs.find(({ port }) => port?.special === "command recv"),
      machines.flatMap((machine) => machine.initial),
    ),
    ...queueAndTask(component, queue),
  ];
}

type SpecialPorts = (kind: SpecialPortKind) => Operation | undefined;

/** How C++ uses a special port by its kind, and which method of a tester then hears of it. */
const SPECIAL_OUTPUTS: Partial<Record<SpecialPortKind, { method?: string; tester?: string }>> = {
  "command resp": { method: "cmdResponse_out", tester: "cmdResponseIn" },
  "product get": { tester: "productGet_handler" },
  "product request": { tester: "productRequest_handler" },
  "product send": { tester: "productSend_handler" },
  "text event": { tester: "textLogIn" },
  "time get": { method: "getTime" },
};

const SEVERITIES: Record<string, string> = {
  "activity high": "ACTIVITY_HI",
  "activity low": "ACTIVITY_LO",
  "warning high": "WARNING_HI",
  "warning low": "WARNING_LO",
};

/** A port that is known by its kind or type alone has no names in C++. */
export function isNamed(port: Port): boolean {
  return !port.name.startsWith("<");
}

/** Of the special ports, only those for data products have a `p_out` that the component's class may call. */
function isSpelledOut(port: Port): boolean {
  return isNamed(port) && (!port.special || port.special.startsWith("product"));
}

function outputPort(port: Port): Operation {
  const special = port.special && SPECIAL_OUTPUTS[port.special];
  const tester = port.special ? special?.tester : `from_${port.name}_handler`;
  const method = isSpelledOut(port) ? `${port.name}_out` : special?.method;
  return operationOf(port, { port, methods: method ? [method] : [], steps: tester ? [runs(tester, "tester")] : [] });
}

function inputPort(port: Port, commands: readonly Operation[], containers: readonly Placed<"container">[]): Operation {
  const { name } = port;
  if (port.special === "command recv") {
    return operationOf(port, { port, testerMethods: ["sendRawCmd"], steps: continuesAt(...commands) });
  }
  if (!isNamed(port)) return operationOf(port, { port, steps: [{ target: { kind: "unclaimedHandler" } }] });
  const isProduct = port.special === "product recv";
  const handlers = isProduct ? containers.map((each) => `dpRecv_${each.name}_handler`) : [`${name}_handler`];
  // Whether an inferred port is asynchronous is unknown, and a hook that does not exist costs nothing.
  const queueing: Queueing = port.inferred ? { input: "async", hook: true } : port;
  return operationOf(port, {
    port,
    methods: [`${name}_handlerBase`],
    testerMethods: [isProduct ? "sendProductResponse" : `invoke_to_${name}`],
    steps: [...handlers.map((handler) => runs(handler)), ...around(queueing, name, "overflowHook")],
  });
}

/** What runs besides the handler. */
function around({ input, hook }: Queueing, name: string, overflowHook: string): OperationStep[] {
  if (input === "guarded") return [runs("lock"), runs("unLock")];
  if (input !== "async") return [];
  return [runs(`${name}_preMsgHook`), ...(hook ? [runs(`${name}_${overflowHook}`)] : [])];
}

function internalPort(member: Placed<"internalPort">): Operation {
  const { name, hook } = member;
  return operationOf(member, {
    methods: [`${name}_internalInterfaceInvoke`],
    steps: [runs(`${name}_internalInterfaceHandler`), ...(hook ? [runs(`${name}_overflowHook`)] : [])],
  });
}

function command(member: Placed<"command">, special: SpecialPorts): Operation {
  const { name } = member;
  const steps = [runs(`${name}_cmdHandler`), ...around(member, name, "cmdOverflowHook")];
  return operationOf(member, {
    entryPoint: "command",
    methods: [`${name}_cmdHandlerBase`],
    testerMethods: [`sendCmd_${name}`],
    // The generated code itself responds to bad arguments.
    steps: registered([...steps, ...continuesAt(special("command resp"))]),
  });
}

function parameterCommands(member: Placed<"parameter">, special: SpecialPorts): Operation[] {
  const { name, external } = member;
  const respond = continuesAt(special("command resp"));
  return [
    operationOf(member, {
      name: `${name}_PRM_SET`,
      entryPoint: "parameter",
      methods: [`paramSet_${name}`],
      testerMethods: [`paramSend_${name}`],
      steps: registered([
        runs("parameterUpdated"),
        ...(external ? [runs("deserializeParam", "delegate")] : []),
        ...respond,
      ]),
    }),
    operationOf(member, {
      name: `${name}_PRM_SAVE`,
      entryPoint: "parameter",
      methods: [`paramSave_${name}`],
      testerMethods: [`paramSave_${name}`],
      steps: registered([
        ...continuesAt(special("param set")),
        ...(external ? [runs("serializeParam", "delegate")] : []),
        ...respond,
      ]),
    }),
  ];
}

function parameterValue(member: Placed<"parameter">): Operation {
  return operationOf(member, {
    methods: [`paramGet_${member.name}`],
    steps: member.external ? [runs("serializeParam", "delegate")] : [],
  });
}

function event(member: Placed<"event">, special: SpecialPorts): Operation {
  const suffix = `${SEVERITIES[member.severity] ?? member.severity.toUpperCase()}_${member.name}`;
  const ports = continuesAt(special("event"), special("text event"), special("time get"));
  return operationOf(member, {
    methods: [`log_${suffix}`],
    steps: registered([...ports, runs(`logIn_${suffix}`, "tester")]),
  });
}

function channel(member: Placed<"channel">, special: SpecialPorts): Operation {
  const ports = continuesAt(special("telemetry"), special("time get"));
  return operationOf(member, {
    methods: [`tlmWrite_${member.name}`],
    steps: registered([...ports, runs(`tlmInput_${member.name}`, "tester")]),
  });
}

function containerRequests(member: Placed<"container">, special: SpecialPorts): Operation[] {
  const request = (name: string, kind: SpecialPortKind) =>
    special(kind) ? [operationOf(member, { name, methods: [name], steps: continuesAt(special(kind)) })] : [];
  return [...request(`dpGet_${member.name}`, "product get"), ...request(`dpRequest_${member.name}`, "product request")];
}

/** An operation of the component as a whole, which is named after the method that starts it. */
function whole(
  component: Component,
  name: string,
  steps: readonly OperationStep[],
  rest?: Partial<Operation>,
): Operation {
  return { name, place: headOf(component.definition), methods: [name], steps, ...rest };
}

function lifeCycle(
  component: Component,
  special: SpecialPorts,
  commands: readonly Operation[],
  commandPort: Operation | undefined,
  machineStarts: readonly OperationStep[],
): Operation[] {
  const parameters = ofKind(component.members, "parameter");
  const registrations = commands.flatMap(({ place }) => registered(continuesAt(special("command reg")), place));
  // The dispatcher knows none of the opcodes until they are registered.
  const opened = continuesAt(...commands).map(
    (step): OperationStep => ({ ...step, needs: commandPort, isOfDeployment: true }),
  );
  const loads = parameters.flatMap((parameter) => {
    const delegate = parameter.external ? [runs("deserializeParam", "delegate")] : [];
    return registered([...continuesAt(special("param get")), ...delegate], parameter);
  });
  // From FPP 3.4, the default `parameterLoaded` calls `parameterUpdated`. The model does not say which version builds it.
  const afterLoad: OperationStep[] = [
    runs("parametersLoaded"),
    runs("parameterLoaded"),
    { ...runs("parameterUpdated"), isGuess: true },
  ];
  const send = special("product send");
  return [
    // A tester's constructor calls its `initComponents`, which is usually generated too, and so cannot be followed.
    whole(component, "initComponents", [runs("init")], { methods: [] }),
    whole(component, "init", [runs("init", "framework"), ...machineStarts]),
    ...(commands.length > 0 ? [whole(component, "regCommands", [...registrations, ...opened])] : []),
    ...(parameters.length > 0 ? [whole(component, "loadParameters", [...loads, ...afterLoad])] : []),
    ...(send ? [whole(component, "dpSend", continuesAt(send, special("time get")))] : []),
  ];
}

/** What is left of an asynchronous operation once its message is in the queue: all but its hooks. */
function dequeued(operation: Operation): OperationStep[] {
  const { member, port } = operation;
  const isAsync =
    member?.kind === "internalPort" || port?.inferred || (member && "input" in member && member.input === "async");
  if (!isAsync || port?.special === "command recv") return [];
  return operation.steps
    .filter(({ target }) => target.kind !== "method" || !target.name.endsWith("Hook"))
    .map(({ target }) => ({ target, place: operation.place, needs: port && operation }));
}

function queueAndTask(component: Component, queue: readonly OperationStep[]): Operation[] {
  const { activity } = component.definition;
  if (activity === "passive") return [];
  const dispatch = whole(component, "doDispatch", queue, {
    methods: ["doDispatch", "dispatchCurrentMessages", "dispatchAvailableMessages"],
    testerMethods: ["dispatchOne", "dispatchCurrentMessages"],
  });
  if (activity === "queued") return [dispatch];
  return [
    dispatch,
    whole(component, "start", [
      runs("start", "framework"),
      runs("preamble"),
      ...continuesAt(dispatch),
      runs("finalizer"),
    ]),
    whole(component, "exit", [runs("exit", "framework"), runs("finalizer")]),
  ];
}
