// The ways in which a check's code ends a request or hands it on.
import { Operator, Passed } from "../../languages/flow/nodes.ts";
import type { Flows } from "../../values/flows.ts";
import { type Code, holdersOf, namesCallee, partsOf, plainSourceOf, type Value } from "../../values/value.ts";

const REFUSAL =
  /(?<!\d)40[13](?!\d)|forbidden|unauthori[sz]ed|denied|notauthenticated|authenticationfailed|redirect(?:response|_to_login)?$/i;
const CONTINUATION = /^_?(?:next|done|call_next|get_response)$/;
const HOOK = /^(?:before_(?:app_)?request|process_(?:request|view))$/;

export function refuses(value: Value): boolean {
  const isWord = ({ kind, name }: Value): boolean =>
    /^(?:call|load|literal)$/.test(kind) && name[0] !== '"' && REFUSAL.test(name);
  return partsOf([value, ...value.from].map(plainSourceOf)).some(isWord);
}

/** `abort(401)`, `ctx.throw(401)` and `self.permission_denied(request)` do not return. */
export function raises(value: Value): boolean {
  if (value.kind !== "call") return value.kind === "raise";
  const isOwn = value.from[0]?.node.via === "receiver" && REFUSAL.test(value.name);
  return value.node.isStatement ? isOwn || value.name === "throw" : value.name === "abort";
}

/** `res.status(401).end()` answers by itself. A response that is only made, or a line in a log, does not. */
export function sendsRefusal(call: Value): boolean {
  let head = call;
  while (head.kind === "call" && head.from[0]) head = plainSourceOf(head.from[0]);
  const isSent = head.kind === "parameter" || (namesCallee(head) && head.node.via === "receiver");
  return call.kind === "call" && isSent && refuses(call);
}

/** What a result gives. Of `return a if c else b`, each arm is an exit of its own. */
export function resultGivenBy(value: Value): Value | undefined {
  const isSelection = ({ kind, name }: Value): boolean => kind === "merge" && name === "";
  const [given] = value.kind === "result" ? value.from : [];
  if (given) return isSelection(given) ? undefined : given;
  const [user] = value.users;
  return user && isSelection(user) && user.from.includes(value) && user.users[0]?.kind === "result" ? value : undefined;
}

export function isReturned(value: Value): boolean {
  return holdersOf(value).some(({ users }) => users.some(({ kind }) => kind === "result"));
}

/** Whether its library sends what it returns in place of the view's answer. Of a dependency, that is only a value. */
export function answersForView({ name, part }: Code): boolean {
  return HOOK.test(name) || !!part[0]?.values.some((decorator) => HOOK.test(decorator.name));
}

/** A body with its status, or what a call makes that is named for a response. */
export function isResponse(value: Value): boolean {
  const { kind, name, from } = plainSourceOf(value);
  if (name === Operator.write && from[0]) return isResponse(from[0]);
  return kind === "call" ? /Response|^(?:redirect|render|jsonify|make_response)/.test(name) : name === "tuple";
}

/** The calls that hand the request on: of `next` and its like, or of the view that a decorator wraps. */
export function continuationsIn({ values }: Code): Value[] {
  const calls = values.filter(({ kind, node }) => kind === "call" && node.keys?.[0] === Passed.asCallee);
  const isOfView = (call: Value): boolean => calleeOf(call).kind === "parameter" && isReturned(call);
  const views = new Set(calls.filter(isOfView).map(calleeOf));
  return calls.filter((call) => {
    const { kind, node } = calleeOf(call);
    return (
      views.has(calleeOf(call)) || (CONTINUATION.test(call.name) && (kind === "parameter" || node.via === "receiver"))
    );
  });
}

/** Whether other code can hand the request on too: a routine that is given the continuation, or another method. */
export function sharesContinuation({ transfers, files }: Flows, code: Code): boolean {
  const own = continuationsIn(code);
  const isShared = (holder: Value): boolean =>
    holder.users.some((user) => user.kind === "call" && user.name !== "wraps" && !own.includes(user));
  const continues = (call: Value): boolean =>
    transfers.crossingsOf(call).some(({ callee }) => {
      const other = files.codeOf(callee);
      return other !== undefined && continuationsIn(other).length > 0;
    });
  return (
    own.flatMap((call) => holdersOf(calleeOf(call))).some(isShared) ||
    code.values.some((value) => value.kind === "call" && !own.includes(value) && continues(value))
  );
}

/** The `error` of `next(error)`, with which the request goes to no route. */
export function errorPassedBy({ name, from: [, given] }: Value): Value | undefined {
  const error = given && /^(?:next|done)$/.test(name) ? plainSourceOf(given) : undefined;
  return error?.kind === "parameter" ? undefined : error;
}

function calleeOf(call: Value): Value {
  return plainSourceOf(call.from[0] as Value);
}
