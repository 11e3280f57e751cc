// The tests that compare a value with some texts.
//   request.url.path in PUBLIC        self.action == "list"        any(path.startswith(one) for one in ["/a", "/b"])
import { conventionsOf } from "../../languages/registry.ts";
import type { Flows } from "../../values/flows.ts";
import { namesCallee, plainSourceOf, type Value } from "../../values/value.ts";

/** It holds if the subject fits any of the entries. */
export interface Choice {
  readonly subject: Value;
  readonly texts: readonly string[];
  /** The entries that are no plain texts, each with the literals that go into it. */
  readonly computed: readonly { readonly entry: Value; readonly literals: readonly string[] }[];
  /** What does the comparing. With none, the subject has to equal an entry. */
  readonly matcher: string;
}

/** What a subject is of a request. */
export type Aspect = keyof typeof ASPECTS;

const ASPECTS = {
  path: /^(?:path|path_info|pathname|url|originalUrl)$/,
  method: /^method$/,
  action: /^action$/,
  alias: /^(?:endpoint|url_name|view_name)$/,
};
/** The request, what holds it, and those of its parts whose members the sender does not name. */
const REQUEST = /^(?:request|req|getRequest|ctx|context|c|view|this|self|url|nextUrl|raw|resolver_match)$/;
const EQUALITY = /^(?:===?|in|has|includes)$/;
const MATCHER = /^(?:startswith|match|fullmatch|search|test|endswith)$/i;
const LIST = /^(?:tuple|list|array|set|frozenset|append|add|extend|push)$/i;
const COMPREHENSION = /^(?:(?:list|set)_comprehension|generator_expression)$/;
/** It stands for the entries of its one operand. */
const WRAPPER = /^(?:element|compile|list_splat|\.\.\.:)$/;
const SAFE_METHODS = ["GET", "HEAD", "OPTIONS"];
/** A table that is made of more values is no choice, and counts as one test. */
const MAX_PARTS = 2000;

export function choiceAt(flows: Flows, test: Value): Choice | undefined {
  const operands = operandsOf(test);
  const [first, second, flags] = operands;
  if (test.name === "any" && first?.name === "generator_expression" && first.from.length === 2)
    return choiceAt(flows, plainSourceOf(first.from[0] as Value));
  if (!first || !second || flags || ![EQUALITY, MATCHER].some((form) => form.test(test.name))) return undefined;
  const [left, right] = [entriesOf(flows, first), entriesOf(flows, second)];
  if (!left || !right) return undefined;
  const isLeftListed = left.texts.length > 0 || isList(flows, first);
  if (isLeftListed === (right.texts.length > 0 || isList(flows, second))) return undefined;
  const [listed, subject] = isLeftListed ? [first, second] : [second, first];
  const whole = /^(?:includes|(?:starts|ends)with)$/i.test(test.name) ? first : test.name === "in" ? second : undefined;
  const name = test.name.toLowerCase();
  // `"/admin" in path` and `path in "/admin"` look for a part of a text, as `"/admin".startswith(path)` does.
  const isInText = whole === listed && (MATCHER.test(name) || !isList(flows, listed));
  const matcher = isInText ? `${name} text` : MATCHER.test(name) || whole === subject ? name : "";
  return { ...(isLeftListed ? left : right), subject, matcher };
}

/** Without the function that is called, or its module. */
function operandsOf({ kind, from }: Value): Value[] {
  const isOperand = (one: Value): boolean => !namesCallee(one) && !(one.kind === "load" && one.name === "re");
  return kind === "call" || kind === "operation" ? from.filter(isOperand).map(plainSourceOf) : [];
}

function entriesOf(flows: Flows, list: Value): Pick<Choice, "texts" | "computed"> | undefined {
  const [texts, computed] = [new Set<string>(), new Set<Value>()];
  const parts = new Set([list]);
  for (const part of parts) {
    if (parts.size > MAX_PARTS) return undefined;
    const members = membersOf(flows, part);
    const inner = members ?? heldBy(flows, part);
    if (part.kind === "literal" && part.name[0] === '"') texts.add(part.name.slice(1, -1));
    else if (members || inner.length > 0) for (const one of inner) parts.add(one);
    else if (part.name === "SAFE_METHODS") for (const method of SAFE_METHODS) texts.add(method);
    else computed.add(part);
  }
  return { texts: [...texts], computed: [...computed].map((entry) => ({ entry, literals: literalsIn(flows, entry) })) };
}

/** Undefined for what is no list. A comprehension that filters is one computed entry. */
function membersOf(flows: Flows, value: Value): Value[] | undefined {
  const operands = operandsOf(value);
  if (COMPREHENSION.test(value.name)) return operands.length === 2 ? operands.slice(0, 1) : undefined;
  if (WRAPPER.test(value.name)) return operands.length === 1 ? operands : undefined;
  return /^(?:call|operation)$/.test(value.kind) && isList(flows, value) ? operands : undefined;
}

function literalsIn(flows: Flows, entry: Value): string[] {
  const parts = new Set([entry]);
  for (const part of parts) for (const one of [...part.from, ...heldBy(flows, part)]) parts.add(one);
  return [...parts].flatMap(({ kind, name }) => (kind === "literal" ? name : []));
}

/** What a constant or a field is set up with, if nothing else is stored in it, or the call that adds to a list. */
function heldBy({ variables, files }: Flows, value: Value): Value[] {
  const { kind, name, node, from } = value;
  if (kind === "output") return from.slice(0, 1);
  const isConstant = kind === "load" && (/^[A-Z][A-Z\d_]+$/.test(name) || node.via !== "object");
  const stores = isConstant ? variables.find("store", value).values : [];
  const isInitial = (store: Value): boolean =>
    store.code.line === 0 || !!conventionsOf(store.code.file.path).usedAs?.(files.ownerOf(store));
  return stores.every(isInitial) ? stores.map((store) => plainSourceOf(store.from[0] as Value)) : [];
}

/** `+` joins texts too. */
function isList(flows: Flows, value: Value): boolean {
  const parts = new Set([value]);
  for (const part of parts) {
    if (
      part.name === "SAFE_METHODS" ||
      (/^(?:call|operation)$/.test(part.kind) && [LIST, COMPREHENSION].some((form) => form.test(part.name)))
    )
      return true;
    for (const one of /^[+|]$/.test(part.name) ? operandsOf(part) : heldBy(flows, part)) parts.add(one);
  }
  return false;
}

/** Only of a plain chain of loads from the request. `given` has the arguments of the helpers that it is read in. */
export function aspectOf(subject: Value, given: ReadonlyMap<Value, Value>): Aspect | undefined {
  const chain = new Set([plainSourceOf(subject)]);
  const names: string[] = [];
  for (const link of chain) {
    const { kind, name, from } = link;
    const isTrimmed = kind === "call" && /^[lr]?strip$/.test(name) && from[1]?.name === '"/"';
    const next = given.get(link) ?? (kind === "load" || isTrimmed ? from[0] : undefined);
    if (next) chain.add(plainSourceOf(next));
    if (!isTrimmed && !given.has(link)) names.push(name);
  }
  const [last = "", ...holders] = names;
  const isOwn =
    holders.length > 0 ? holders.every((name) => REQUEST.test(name)) : [...chain].at(-1)?.node.via === "receiver";
  return isOwn ? (Object.keys(ASPECTS) as Aspect[]).find((aspect) => ASPECTS[aspect].test(last)) : undefined;
}
