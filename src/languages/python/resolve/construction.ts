// What runs when a class is defined or instantiated.
import type { Flow } from "./flow.ts";
import { type HookSummary, hasUnknownBase } from "./hooks.ts";
import { SUMMARY } from "./keys.ts";
import { firstIn } from "./lineage.ts";
import { type EdgeTarget, methodTargets, targetsOf } from "./targets.ts";
import type { Definition } from "./unit.ts";
import { type AbstractValue, isObject, type ObjectValue } from "./values.ts";

export function constructionTargets(flow: Flow, made: ObjectValue): readonly EdgeTarget[] {
  const { definition, orSubclass } = made;
  return flow.targets.get(made, "construct", () => [
    ...targetsOf([definition], "construct", "exact"),
    ...["__new__", "__init__"].flatMap((name) => methodTargets(flow, made, name, "construct")),
    ...["__post_init__", "__attrs_post_init__", "__del__"].flatMap((name) =>
      methodTargets(flow, made, name, "implicit"),
    ),
    ...metaclassTargets(flow, definition, ["__call__"]),
    ...hookTargets(flow, SUMMARY.hooks(definition.id)),
    ...(orSubclass ? hookTargets(flow, SUMMARY.subclassHooks(definition.id)) : []),
  ]);
}

/** A method of a library base without a model may run any override. A class method may also hand on new instances. */
export function inheritedMethodTargets(flow: Flow, object: AbstractValue, name: string): EdgeTarget[] {
  const receiver = object.kind === "super" ? object.receiver : object;
  if (!isObject(receiver) || (name.startsWith("_") && name !== "__call__")) return [];
  const { definition } = receiver;
  const { inherited, fields = [] } = flow.attributes.membersOf(object, name) ?? {};
  if (inherited || fields.length > 0 || !hasUnknownBase(flow, flow.hierarchy.lineage(definition))) return [];
  if (flow.attributes.isModelled(receiver, name)) return [];
  // The override that calls `super()` is already running.
  const isHook = ({ callee, kind, confidence }: EdgeTarget) =>
    kind === "implicit" && confidence === "guess" && callee?.name !== name && callee?.entryPoint !== "test";
  return hookTargets(flow, SUMMARY.hooks(definition.id))
    .filter(isHook)
    .map(({ isDeferred, ...target }) => (receiver.kind === "class" ? { ...target, kind: "registration" } : target));
}

export function classDefinitionTargets(flow: Flow, definition: Definition): EdgeTarget[] {
  const notified = firstIn(flow.hierarchy.order(definition).slice(1), "__init_subclass__")?.home;
  return [
    ...targetsOf([definition], "use", "exact"),
    ...(notified
      ? methodTargets(flow, flow.pool.object("class", notified, false), "__init_subclass__", "implicit")
      : []),
    ...metaclassTargets(flow, definition, ["__prepare__", "__new__", "__init__"]),
  ];
}

function metaclassTargets(flow: Flow, definition: Definition, methods: readonly string[]): EdgeTarget[] {
  return flow.hierarchy
    .lineage(definition)
    .metaclasses.flatMap((metaclass) =>
      methods.flatMap((name) => methodTargets(flow, flow.pool.object("class", metaclass, false), name, "implicit")),
    );
}

function hookTargets({ program: { sources } }: Flow, key: string): EdgeTarget[] {
  const hooks = sources.summaries(key).flatMap(({ value }) => value as HookSummary[]);
  // Subclasses repeat what they inherit.
  return [...new Map(hooks.map((hook) => [hook.join(), hook])).values()].flatMap(
    ([id, kind, confidence, isDeferred]) => {
      const callee = sources.symbolOf(id);
      return callee ? { callee, kind, confidence, isDeferred } : [];
    },
  );
}
