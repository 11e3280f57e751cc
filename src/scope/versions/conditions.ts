// The conditions that decide whether an agent is given a binding, but not whether the agent is made at all.
import type { Agent, AgentBinding } from "../../frameworks/agents/model.ts";
import type { ApplicationCode } from "../../frameworks/agents/python.ts";
import { callOf, sitesNear, type TermMention } from "../../frameworks/agents/trace/terms.ts";
import type { Call } from "../../languages/python/code.ts";
import { around, childOf, isComprehension, type Shapes, type SyntaxShape, spell } from "./shapes.ts";
import { holderOf, homeOf, usesIn, writerAt } from "./variables.ts";

/** One way to get somewhere: tests that must all hold. Each is spelled with a leading `+`, or `-` for its opposite. */
type Way = ReadonlySet<string>;

const ALWAYS: readonly Way[] = [new Set()];
const EXITS = new Set(["return_statement", "continue_statement", "break_statement"]);
/** More alternatives than this are not simplified, but taken together as one test. */
const MAX_WAYS = 64;

/** The same text for the same conditions on the bindings that an agent has under one name. */
export function conditionsOn(
  code: ApplicationCode,
  shapes: Shapes,
  agent: Agent,
  bindings: readonly AgentBinding[],
): string {
  const testsOn = (call: Call): string[] => [shapes.ofCall(call) ?? []].flat().flatMap(testsAround);
  const [first = [], ...others] = agent.constructions.map(testsOn);
  const onAgent = first.filter((test) => others.every((tests) => tests.includes(test)));
  const ways = bindings.flatMap(({ mentions, callers }) => {
    const factoryCalls = callers.filter(({ definition }) => definition.symbol === agent.owner).map(({ call }) => call);
    const ignored = new Set([...onAgent, ...factoryCalls.flatMap(testsOn)]);
    return mentions
      .map((mention) => anyOf(placesOf(code, shapes, mention).flatMap((place) => waysFrom(place, new Set()))))
      .reduce(bothOf, ALWAYS)
      .map((way) => new Set([...way].filter((test) => !ignored.has(test))));
  });
  return anyOf(ways).map(keyOf).sort().join("\n");
}

/** The names by which a mention is written. */
function placesOf(code: ApplicationCode, shapes: Shapes, mention: TermMention): SyntaxShape[] {
  const { unit, id } = mention;
  const value = unit.expression(id);
  if (value.kind === "parameter") {
    const definition = unit.definition(value.scope);
    const home = shapes.ofDefinition(definition);
    const uses = home ? usesIn(home, definition.scope.parameters?.[value.index]?.name ?? "") : [];
    return uses.filter((use) => isRead(use) && !around(use).some(({ type }) => type === "parameters"));
  }
  const word = unit.spelling(callOf(mention)?.callee ?? id);
  return sitesNear(code, mention)
    .flatMap(({ line }) => shapes.startingAt(unit.path, line))
    .filter((one) => one.type === "identifier" && one.text === word && isRead(one));
}

/** Whether a name's value is taken, and not only written to or tested. */
function isRead(name: SyntaxShape): boolean {
  const isTest = (one: SyntaxShape): boolean =>
    one.field === "condition" || (one.parent?.type === "conditional_expression" && one.parent.children[2] === one);
  return name.field !== "name" && !writerAt(name) && !around(name).some(isTest);
}

/**
 * The conditions that a value meets after it is put in a local. Facts replace locals by their values, and so miss these:
 *   extra = [refund]
 *   if admin: tools += extra
 */
function waysFrom(place: SyntaxShape, followed: Set<string>): readonly Way[] {
  const here = [new Set(testsAround(place))];
  const [holder, home] = [holderOf(place), homeOf(place)];
  if (!holder || home?.type !== "function_definition" || followed.has(holder.text)) return here;
  followed.add(holder.text);
  const later = usesIn(home, holder.text).filter(
    (use) => use.endIndex > place.endIndex && isRead(use) && holderOf(use)?.text !== holder.text,
  );
  return bothOf(here, anyOf(later.flatMap((use) => waysFrom(use, followed))));
}

/** Branches, earlier exits, filters and slices, as far out as the enclosing function. */
function testsAround(place: SyntaxShape): string[] {
  const outward = around(place);
  const end = outward.findIndex(({ type }) => type === "function_definition");
  return (end < 0 ? outward : outward.slice(0, end)).flatMap((inner) => {
    const { type, children = [] } = inner.parent ?? {};
    const before = (): SyntaxShape[] => children.slice(0, children.indexOf(inner));
    switch (type) {
      case "if_statement":
        if (inner.field === "consequence") return testOf(inner.parent, true);
        return [inner.parent, ...before()].flatMap((branch) => testOf(branch, false));
      case "elif_clause":
        return testOf(inner.parent, true);
      case "conditional_expression":
        return children[2] ? spellTest(children[2], inner === children[0]) : [];
      case "case_clause":
        return before().map((pattern) => `+${spell(pattern)}`);
      case "block":
        return before().flatMap((statement) => (exits(statement) ? testOf(statement, false) : []));
      case "subscript":
        return children.flatMap((key) => (key.type === "slice" && key.children.length > 1 ? `+${spell(key)}` : []));
      default:
        return inner.parent && isComprehension(inner.parent) ? children.flatMap(filterOf) : [];
    }
  });
}

function exits(statement: SyntaxShape): boolean {
  return statement.type === "if_statement" && EXITS.has(childOf(statement, "consequence")?.children.at(-1)?.type ?? "");
}

function filterOf({ type, children: [, test] }: SyntaxShape): string[] {
  return type === "if_clause" && test ? [spellTest(test, true)] : [];
}

function testOf(branch: SyntaxShape | undefined, holds: boolean): string[] {
  const test = childOf(branch, "condition");
  return test ? [spellTest(test, holds)] : [];
}

function spellTest(test: SyntaxShape, holds: boolean): string {
  const negated = test.type === "not_operator" && childOf(test, "argument");
  return negated ? spellTest(negated, !holds) : `${holds ? "+" : "-"}${spell(test)}`;
}

function bothOf(first: readonly Way[], second: readonly Way[]): readonly Way[] {
  return anyOf(first.flatMap((one) => second.map((other) => new Set([...one, ...other]))));
}

/** Simplifies `(a and b) or (a and not b)` to `a`, and `a or (a and b)` to `a`. */
function anyOf(alternatives: readonly Way[]): readonly Way[] {
  const ways = new Map(alternatives.map((way) => [keyOf(way), way]));
  for (const way of ways.values()) {
    if (ways.size > MAX_WAYS) return [new Set([`+${alternatives.map(keyOf).sort().join("|")}`])];
    for (const test of way) {
      const rest = new Set([...way].filter((other) => other !== test));
      const opposite = new Set([...rest, (test.startsWith("+") ? "-" : "+") + test.slice(1)]);
      if ([...ways.values()].some((other) => isAmong(other, opposite))) ways.set(keyOf(rest), rest);
    }
  }
  const all = [...ways.values()];
  return all.length > 0 ? all.filter((way) => !all.some((other) => other !== way && isAmong(other, way))) : ALWAYS;
}

function isAmong(tests: Way, others: Way): boolean {
  return [...tests].every((test) => others.has(test));
}

function keyOf(way: Way): string {
  return [...way].sort().join(" ");
}
