// Where values go: patterns, and the targets of assignments.
import { lazy } from "../../../support/collections.ts";
import type { SyntaxNode } from "../../syntax.ts";
import { ASSIGNED, NOTHING, type TermId } from "../detail.ts";
import { indexOf, keyOf, partOf, partsOf, unwrapped } from "../syntax.ts";
import type { Walk } from "./walk.ts";

/** The names in the pattern are declared already. */
export function bind(walk: Walk, pattern: SyntaxNode | undefined, value: TermId): void {
  switch (pattern?.type) {
    case undefined:
      return;
    case "identifier":
    case "shorthand_property_identifier_pattern":
      walk.assign(walk.lookUp(walk.textOf(pattern)), value);
      return;
    case "assignment_pattern":
    case "object_assignment_pattern":
      bind(walk, partOf(pattern, "left"), walk.union([value, walk.expression(partOf(pattern, "right"))]));
      return;
    case "rest_pattern":
      bind(walk, partsOf(pattern)[0], value);
      return;
    case "object_pattern":
      for (const part of partsOf(pattern)) bindProperty(walk, part, value);
      return;
    case "array_pattern": {
      walk.iterate(value, pattern.startLine);
      let [position, end] = [0, pattern.start];
      for (const part of pattern.children) {
        position += walk.source.slice(end, part.start).split(",").length - 1;
        end = part.end;
        if (!part.isExtra) bind(walk, part, part.type === "rest_pattern" ? value : walk.member(value, `${position}`));
      }
      return;
    }
    default:
      walk.assign(storageOf(walk, pattern as SyntaxNode) ?? NOTHING, value);
      walk.expression(pattern, undefined, "write");
  }
}

function bindProperty(walk: Walk, part: SyntaxNode, object: TermId): void {
  const key = partOf(part, "key") ?? partOf(part, "left") ?? part;
  const name = keyOf(key, walk.source);
  if (part.type === "rest_pattern") bind(walk, part, object);
  else if (name === undefined) {
    walk.expression(key.children[0]);
    bind(walk, partOf(part, "value"), walk.derived("element", object));
  } else {
    walk.site("select", walk.member(object, name), key.startLine);
    bind(walk, partOf(part, "value") ?? part, walk.member(object, name));
  }
}

/**
 * The variable that the target of an assignment is, if this file can tell. The assignment declares it if need be:
 *   this.size = 0;   Reply.prototype.send = send;   exports.parse = parse;
 */
export function storageOf(walk: Walk, node: SyntaxNode): TermId | undefined {
  const target = unwrapped(node);
  if (isExports(walk, target)) return exportNamed(walk, ASSIGNED, target.startLine);
  if (target.type === "identifier") {
    const id = walk.lookUp(walk.textOf(target));
    return walk.variableAt(id) && id;
  }
  const object = partOf(target, "object");
  const name = keyOf(partOf(target, "property"), walk.source) ?? indexOf(partOf(target, "index"), walk.source);
  if (!object || name === undefined) return undefined;
  if (isExports(walk, object)) return exportNamed(walk, name, target.startLine);
  const shape = shapeBehind(walk, object);
  return shape && walk.memberOf(shape(), name, target.startLine);
}

/** The shape that gains what is assigned to the properties of an expression. A parameter's is somebody else's. */
export function shapeBehind(walk: Walk, node: SyntaxNode): (() => TermId) | undefined {
  if (unwrapped(node).type === "this") return walk.place.receiver?.shape;
  if (isExports(walk, node)) return () => walk.exports;
  // What `this.options` holds is declared by its type, or by the object that it was given.
  if (partOf(node, "object")?.type === "this") return undefined;
  const holder = storageOf(walk, node);
  const variable = walk.variableAt(holder);
  const isOurs = variable && variable.type === undefined && variable.role !== "parameter" && variable.role !== "alias";
  return isOurs ? lazy(() => walk.expandoOf(holder as TermId)) : undefined;
}

/** Marks the variable in which, at any depth, something is stored: `table` in `table.get(key).push(job)`. */
export function storeIn(walk: Walk, id: TermId): void {
  const term = walk.terms[id];
  if (term?.kind === "variable") term.isFilled = true;
  else if (term?.kind === "element" || term?.kind === "member") storeIn(walk, term.of);
  else if (term?.kind === "call") storeIn(walk, term.callee);
  else if (term?.kind === "union") storeIn(walk, term.parts[0] as TermId);
}

export function isExports(walk: Walk, node: SyntaxNode): boolean {
  const text = node.end - node.start <= "module.exports".length ? walk.textOf(node) : "";
  return text === "module.exports" || (text === "exports" && !walk.variableAt(walk.lookUp(text)));
}

export function exportNamed(walk: Walk, name: string, line: number, shape = walk.exports): TermId {
  walk.isModule ||= shape === walk.exports;
  const variable = walk.memberOf(shape, name, line, "alias");
  walk.markAsCode(variable);
  return variable;
}
