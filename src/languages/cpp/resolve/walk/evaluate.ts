// Types one expression or statement, and reports what it runs.

import type { CodeOf, CppCode } from "../../detail.ts";
import { BUILTIN_WORDS } from "../../spelling.ts";
import { isCallable } from "../names/entity.ts";
import { needsLvalue } from "../types/ranking.ts";
import {
  BOOL,
  type CppType,
  decayed,
  functionType,
  isDirect,
  isUnknown,
  OPAQUE,
  pointee,
  pointerTo,
  typeWith,
  UNKNOWN,
} from "../types/type.ts";
import { fill, functionsIn, store } from "./callbacks.ts";
import { evaluateCall } from "./calls.ts";
import { construct, convert, initialize, makeTemporary } from "./construction.ts";
import type { Frame } from "./frame.ts";
import { evaluateInclude } from "./includes.ts";
import { type CodeSite, siteOf } from "./observer.ts";
import { applyOperator } from "./operators.ts";
import { destroy } from "./parts.ts";
import { callMethod, reach } from "./reach.ts";
import { evaluateMember, evaluateName, isMereAddress, referToTemplateArguments } from "./references.ts";
import { declareVariable, initializeMember } from "./variables.ts";

export function evaluate(frame: Frame, code: CppCode): CppType {
  switch (code[0]) {
    case "name":
      return evaluateName(frame, code);
    case "value":
      return frame.type(code[1]);
    case "include":
      return evaluateInclude(frame, code);
    case "member":
      return evaluateMember(frame, code);
    case "call":
      return evaluateCall(frame, code);
    case "operator":
      return evaluateOperator(frame, code);
    case "cast":
      return evaluateCast(frame, code);
    case "new":
      return evaluateNew(frame, code);
    case "delete":
      return evaluateDelete(frame, code);
    case "condition":
      convert(frame, frame.evaluate(code[1]), BOOL, siteOf(code[2], code[3]), "explicit");
      return BOOL;
    case "return":
      return evaluateReturn(frame, code);
    case "list":
      return evaluateList(frame, code);
    case "designated":
      return typeWith(frame.evaluate(code[2]), { designator: code[1] });
    case "initialize":
      return initializeMember(frame, code);
    case "variable":
      return declareVariable(frame, code);
    case "block":
      return frame.evaluateBlock(code[1]);
    case "lambda":
      return evaluateLambda(frame, code);
    case "alias":
      frame.declareAlias(code[1], code[2]);
      return OPAQUE;
    case "using":
      frame.useNamespace(code[1]);
      return OPAQUE;
  }
}

function evaluateOperator(frame: Frame, [, operator, operands, startLine, endLine]: CodeOf<"operator">): CppType {
  const target = operands[0];
  if (operator === "..." && target) return frame.expandPack(target);
  if (operator === "=" && target && operands[1])
    return evaluateAssignment(frame, target, operands[1], siteOf(startLine, endLine));
  const types =
    operator === "==" || operator === "!="
      ? operands.map((operand) => (isMereAddress(frame, operand) ? pointerTo(UNKNOWN) : frame.evaluate(operand)))
      : frame.evaluateAll(operands);
  return applyOperator(frame, operator, types, siteOf(startLine, endLine));
}

function evaluateAssignment(frame: Frame, target: CppCode, source: CppCode, site: CodeSite): CppType {
  const value = frame.evaluate(source);
  const isFunction = value.kind === "function" || value.origins.some(isDirect);
  const holder = isFunction ? evaluateHolder(frame, target) : frame.evaluate(target);
  fill(frame, holder, target, [value]);
  return applyOperator(frame, "=", [holder, value], site);
}

/** For what its use shows to hold a function, whatever its type says: `slot = (uintptr_t)run`, `((Entry)slot)()`. */
function evaluateHolder(frame: Frame, code: CppCode): CppType {
  if (frame.macros.isArgument(code) || frame.isTemplate) return frame.evaluate(code);
  if (code[0] === "name") return evaluateName(frame, code, "holder");
  return code[0] === "member" ? evaluateMember(frame, code, "holder") : frame.evaluate(code);
}

function evaluateCast(frame: Frame, [, written, args, startLine, endLine]: CodeOf<"cast">): CppType {
  // `(name)(x)` parses as a cast, whatever the name is.
  const couldBeCall = /^\w+$/.test(written) && args[0]?.[0] !== "list" && !BUILTIN_WORDS.has(written);
  if (couldBeCall && (frame.local(written) || frame.lookup(written, true).some(({ entity }) => isCallable(entity)))) {
    return frame.evaluate(["call", ["name", written, startLine], args.flatMap(splitCommas), startLine, endLine]);
  }
  const type = frame.type(written);
  const values = type.kind === "function" ? args.map((arg) => evaluateHolder(frame, arg)) : frame.evaluateAll(args);
  return makeTemporary(frame, type, values, siteOf(startLine, endLine));
}

function evaluateNew(frame: Frame, [, written, args, startLine, endLine]: CodeOf<"new">): CppType {
  const type = frame.type(written);
  const site = siteOf(startLine, endLine);
  referToTemplateArguments(frame, written, site);
  allocate(frame, type, "operator new", site);
  construct(frame, type, frame.evaluateAll(args), "construct", site);
  return typeWith(pointerTo(type), { referent: "exact" });
}

function evaluateDelete(frame: Frame, [, operand, startLine, endLine]: CodeOf<"delete">): CppType {
  const type = pointee(frame.evaluate(operand));
  const site = siteOf(startLine, endLine);
  const passed = frame.classPassedAs(type);
  destroy(frame, passed ?? type, site, passed && !passed.reference ? "object" : "pointee");
  allocate(frame, type, "operator delete", site);
  return OPAQUE;
}

/** Runs the class's own operator, or else the one with which the program replaces the library's. */
function allocate(frame: Frame, type: CppType, operator: string, site: CodeSite): void {
  if (!frame.observer.edge || callMethod(frame, type, operator, site)) return;
  const replacements = frame.program.linker.replacementsOf(operator, frame.entity.file);
  reach(frame, replacements, "implicit", site, { confidence: "dispatch" });
}

function evaluateReturn(frame: Frame, [, operand, startLine, endLine]: CodeOf<"return">): CppType {
  const value = frame.evaluate(operand);
  const isMoved = operand[0] === "name" && frame.local(operand[1]) && !value.reference;
  initialize(
    frame,
    frame.result.declared,
    isMoved ? typeWith(value, { reference: "&&" }) : value,
    siteOf(startLine, endLine),
  );
  const origins = functionsIn(frame, value, frame.result.declared);
  if (origins.length > 0) {
    store(frame, origins, frame.ownPlaces("result"));
    if (needsLvalue(frame.result.declared)) store(frame, frame.ownPlaces("result"), origins);
  }
  if (!isUnknown(value)) frame.result.returned ??= value;
  return OPAQUE;
}

function evaluateList(frame: Frame, [, items]: CodeOf<"list">): CppType {
  frame.listDepth++;
  const args = frame.macros.entriesOf(frame.evaluateAll(items));
  frame.listDepth--;
  return typeWith(UNKNOWN, { kind: "list", args });
}

/** A lambda's code counts as that of the function around it. */
function evaluateLambda(frame: Frame, [, written, body]: CodeOf<"lambda">): CppType {
  const { result: outer, listDepth } = frame;
  const result: Frame["result"] = { declared: frame.type(written) };
  [frame.result, frame.listDepth] = [result, 0];
  const finish = frame.observer.lambda?.();
  frame.evaluateBlock(body);
  [frame.result, frame.listDepth] = [outer, listDepth];
  const type = functionType(written ? result.declared : decayed(result.returned ?? UNKNOWN), []);
  return finish ? typeWith(type, finish()) : type;
}

function splitCommas(code: CppCode): CppCode[] {
  return code[0] === "operator" && code[1] === "," ? code[2].flatMap(splitCommas) : [code];
}
