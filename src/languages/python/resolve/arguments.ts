// The values of parameters: what the annotation says, or else what the callers pass.
import { remembered } from "../../../collections.ts";
import type { Parameter } from "../detail.ts";
import { argumentsFor, type Call } from "./calls.ts";
import { fixturesFor } from "./fixtures.ts";
import type { Flow } from "./flow.ts";
import type { Binding, Definition } from "./unit.ts";
import { usesIn } from "./uses.ts";
import { SCALAR_VALUE, UNKNOWN_VALUE, type Value, type Values } from "./values.ts";

/** A function whose name is in more files, or in more calls, is taken to receive anything. */
const MAX_CALLER_FILES = 48;
const MAX_CALLS = 128;

interface Callers {
  /** The calls that could reach it, to judge by their text. */
  readonly calls: readonly Call[];
  /** False when it can also be called from somewhere else. */
  readonly complete: boolean;
}

export class Arguments {
  private readonly flow: Flow;
  private readonly callers = new Map<Definition, Callers>();

  constructor(flow: Flow) {
    this.flow = flow;
  }

  parameter(definition: Definition, index: number): Values {
    const { flow } = this;
    const { scope, owner } = definition;
    const parameter = scope.parameters?.[index];
    if (!parameter) return flow.nothing;
    if (parameter.kind === "*" || parameter.kind === "**") {
      const items = this.passed(definition, index, parameter);
      const keys = parameter.kind === "**" && { type: "dict" as const, keys: flow.just(SCALAR_VALUE) };
      return flow.just({ ...flow.containers.listOf(items), ...keys });
    }
    if (index === 0 && scope.receiver && owner) return flow.just(flow.pool.object(scope.receiver, owner, true));
    return this.passed(definition, index, parameter);
  }

  /** What is passed for a field to a constructor that `dataclass` or the like generates. */
  forField(field: Binding): Values {
    const { home } = field;
    return this.flow.cell((out) => {
      if (field.annotation === undefined || home.variables.has("__init__")) return;
      const fields = this.flow.hierarchy
        .order(home)
        .toReversed()
        .flatMap((ancestor) => ancestor.annotatedVariables);
      const parameters = fields.map(({ name }) => ({ name }));
      const { calls, complete } = this.callersOf(home);
      if (!complete && field.values.length === 0) out.add(UNKNOWN_VALUE);
      for (const call of calls) {
        this.flow.of(call.unit, call.callee).each((callee) => {
          if (callee.kind !== "class" || !this.flow.hierarchy.order(callee.definition).includes(home)) return;
          for (const id of argumentsFor(call, parameters, fields.indexOf(field), 0))
            out.include(this.flow.of(call.unit, id));
        });
      }
    });
  }

  private passed(definition: Definition, index: number, parameter: Parameter): Values {
    const { flow } = this;
    const { unit, scope } = definition;
    return flow.cell((out) => {
      if (flow.declarations.settles(out, unit, parameter.annotation)) return;
      const receive = flow.declarations.constrained(out, unit, parameter.annotation);
      if (parameter.default !== undefined) flow.of(unit, parameter.default).each(receive);
      const fixtures = fixturesFor(flow, definition, parameter.name);
      for (const fixture of fixtures) flow.results.ofFixture(fixture).each(receive);
      if (fixtures.length > 0) return;

      const { calls, complete } = this.callersOf(definition);
      if (!complete) receive(UNKNOWN_VALUE);
      for (const call of calls) {
        flow.of(call.unit, call.callee).each((callee) => {
          const skipped = this.receiversFilled(callee, call, definition);
          if (skipped === undefined) return;
          for (const id of argumentsFor(call, scope.parameters ?? [], index, skipped))
            flow.of(call.unit, id).each(receive);
        });
      }
    });
  }

  /** How many parameters are filled before the arguments, if calling `callee` runs `definition`. */
  private receiversFilled(callee: Value, call: Call, definition: Definition): number | undefined {
    const { owner, name, scope } = definition;
    if (callee.kind === "function")
      return callee.definition === definition ? Number(!!callee.receiver && name !== "__new__") : undefined;
    if (callee.kind === "unknown") {
      const isGuessed =
        owner && call.unit.expression(call.callee).kind === "attribute" && call.unit.spelling(call.callee) === name;
      return isGuessed && !name.startsWith("__") ? Number(!!scope.receiver) : undefined;
    }
    const runs =
      callee.kind === "class" ? isConstructor(definition) : callee.kind === "instance" && name === "__call__";
    const members = runs ? this.flow.attributes.membersOf(callee, name) : undefined;
    return members?.variables.some(({ home }) => home === owner) ? 1 : undefined;
  }

  private callersOf(definition: Definition): Callers {
    return remembered(this.callers, definition, () => {
      const { program, hierarchy } = this.flow;
      const { name, owner, scope } = definition;
      const constructed = scope.kind === "class" ? definition : isConstructor(definition) ? owner : undefined;
      if (!constructed && (/^__\w+__$/.test(name) || scope.accessor) && name !== "__call__")
        return { calls: [], complete: false };
      const family = constructed && hierarchy.family(constructed);
      const named = family?.filter((member) => member === constructed || !member.variables.has(name)) ?? [
        name === "__call__" && owner ? owner : definition,
      ];
      const paths = new Set([
        ...named.flatMap((one) => program.filesNaming(one)),
        ...(family ?? []).map(({ unit }) => unit.path),
      ]);
      if (paths.size > MAX_CALLER_FILES) return { calls: [], complete: false };

      const uses = program.unitsAt(paths).map(usesIn);
      const names = new Set([name, ...named.map((one) => one.name)]);
      const escapes =
        name === "__call__" ||
        (!family && !!scope.decorators) ||
        uses.some(({ escaping }) => [...names].some((one) => escaping.has(one)));
      const direct = uses.flatMap(({ calls }) => [...names].flatMap((one) => calls.get(one) ?? []));
      const indirect = escapes || family ? uses.flatMap(({ indirectCalls }) => indirectCalls) : [];
      if (direct.length > MAX_CALLS) return { calls: [], complete: false };
      const calls = direct.length + indirect.length > MAX_CALLS ? direct : [...new Set([...direct, ...indirect])];
      return {
        calls,
        complete: !escapes && direct.some(({ unit, callee }) => !family || unit.spelling(callee) !== name),
      };
    });
  }
}

function isConstructor({ name, owner }: Definition): boolean {
  return owner !== undefined && (name === "__init__" || name === "__new__");
}
