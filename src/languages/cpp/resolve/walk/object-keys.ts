// Names an object of a library, such as a timer, by the variable or field that holds it. An empty key could be any.
import { type CppCode, someCode } from "../../detail.ts";
import { lastName } from "../../spelling.ts";
import type { Frame } from "./frame.ts";

/** `&dev->work` is `Device::work`. Undefined for what names no variable. */
export function keyOfObject(frame: Frame, written: CppCode | undefined): string | undefined {
  let code = written;
  while (code?.[0] === "cast" || (code?.[0] === "operator" && /^(&|\[\])$/.test(code[1]))) code = code[2][0];
  if (code?.[0] === "member") return `${frame.evaluate(code[1]).name}::${code[3]}`;
  if (code?.[0] !== "name") return undefined;
  if (frame.local(code[1])) return keyOfLocal(frame, code[1]);
  const [found] = frame.lookup(code[1], true);
  return (found?.entity.symbol.kind === "field" ? `${found.entity.parent?.symbol.name}::` : "") + lastName(code[1]);
}

/** Of what is assigned the result of the call that has these arguments. */
export function keyOfResult(frame: Frame, args: readonly CppCode[]): string {
  const isCall = (code: CppCode | undefined) => code?.[0] === "call" && code[2] === args;
  let key: string | undefined;
  someCode(frame.code, (code) => {
    if (code[0] === "operator" && code[1] === "=" && isCall(code[2][1])) key = keyOfObject(frame, code[2][0]);
    else if (code[0] === "initialize" && isCall(code[2][0])) key = keyOfObject(frame, ["name", code[1], code[3]]);
    else if (code[0] === "variable" && isCall(code[4][0]))
      key =
        frame.entity.symbol.kind === "function"
          ? keyOfLocal(frame, code[1])
          : keyOfObject(frame, ["name", code[1], code[5]]);
    return key !== undefined;
  });
  return key ?? "";
}

/** A local is its function's own only while it is neither copied from another holder nor handed to one. */
function keyOfLocal({ entity, code }: Frame, name: string): string {
  const isIt = (each: CppCode | undefined) => each?.[0] === "name" && each[1] === name;
  const isHeld = (each: CppCode | undefined) => each !== undefined && each[0] !== "call" && each[0] !== "value";
  const isShared = (each: CppCode): boolean => {
    if (each[0] === "variable") return each[1] === name ? each[3] === "given" || isHeld(each[4][0]) : isIt(each[4][0]);
    if (each[0] !== "operator" || each[1] !== "=") return each[0] === "return" && isIt(each[1]);
    return isIt(each[2][0]) ? isHeld(each[2][1]) : isIt(each[2][1]);
  };
  const isParameter = entity.declaration.parameters?.some((parameter) => parameter.name === name);
  return isParameter || someCode(code, isShared) ? "" : `${entity.symbol.qualifiedName} ${name}`;
}
