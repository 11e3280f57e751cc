// What runs when a class is defined or instantiated.
import type { Flow } from "./flow.ts";
import type { HookSummary } from "./hooks.ts";
import { SUMMARY } from "./keys.ts";
import { firstIn } from "./lineage.ts";
import { type EdgeTarget, methodTargets, targetsOf } from "./targets.ts";
import type { Definition } from "./unit.ts";
import type { ObjectValue, Value } from "./values.ts";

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

/** `Home.as_view()`: a library base's class method can make instances, and hand them to the library. */
export function inheritedClassMethodTargets(flow: Flow, object: Value, name: string): EdgeTarget[] {
  if (object.kind !== "class" || name.startsWith("_") || flow.hierarchy.has(object.definition, name)) return [];
  return hookTargets(flow, SUMMARY.hooks(object.definition.id))
    .filter(({ kind }) => kind === "implicit")
    .map((target) => ({ ...target, kind: "registration" }));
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
  return [...new Map(hooks.map((hook) => [hook.join(), hook])).values()].flatMap(([id, kind, confidence]) => {
    const callee = sources.symbolOf(id);
    return callee ? { callee, kind, confidence } : [];
  });
}
