// Reads calls, and spells out those that stand for other syntax: `getattr`, `cast`, `import_module`, `append`.
import { descendantsOfType, type SyntaxNode } from "../../syntax.ts";
import {
  type CallExpression,
  type ExpressionId,
  type Keyword,
  MODULE_SCOPE,
  type ReadKind,
  UNKNOWN,
} from "../detail.ts";
import { readAnnotation } from "./annotations.ts";
import { noteExports, readDynamicImport } from "./imports.ts";
import { readEntryPoint } from "./scripts.ts";
import { templateOf } from "./strings.ts";
import { storeAttribute } from "./targets.ts";
import { spanOf, type Walk } from "./walk.ts";

export function readCall(walk: Walk, node: SyntaxNode, use: ReadKind): ExpressionId {
  const { tables } = walk;
  const [calleeNode, list] = walk.children(node);
  if (!calleeNode || !list) return UNKNOWN;
  const callee = walk.expression(calleeNode, "operand");
  const name = tables.get(callee).kind === "call" ? "" : tables.lastName(callee);
  const argumentNodes = list.type === "argument_list" ? walk.children(list) : [list];
  const call = { kind: "call", callee, ...readArguments(walk, argumentNodes, name) } as const;
  const id = tables.add(call);
  // The bracket directly follows the callee's name, even at the end of a chain over many lines.
  const line = list.startLine;
  walk.site("call", id, line, spanOf(node));

  noteStores(walk, call, name, line);
  if (name === "setup" && walk.frame.id === MODULE_SCOPE) readSetupScripts(walk, list);
  if (/^__all__\.(?:append|extend)$/.test(walk.textOf(calleeNode))) noteExports(walk, list);
  return spelledOut(walk, call, name, argumentNodes, line, use) ?? id;
}

/** Functions that look at their arguments and keep none. */
const INSPECTING =
  /^(?:isinstance|issubclass|hasattr|getattr|super|type|id|len|callable|cast|wraps|TypeVar|raises|patch|getLogger)$/;
const REGISTERING = /^(?:register|add|connect|append|insert|subscribe|setdefault|update)(?:_|[A-Z]|$)/;

function readArguments(
  walk: Walk,
  nodes: readonly SyntaxNode[],
  calleeName: string,
): Omit<CallExpression, "kind" | "callee"> {
  const use = INSPECTING.test(calleeName) ? "operand" : REGISTERING.test(calleeName) ? "entry" : "value";
  const positional: ExpressionId[] = [];
  const keywords: Keyword[] = [];
  const read = (node: SyntaxNode | undefined, as: ReadKind) => {
    const id = walk.expression(node, as);
    if (node?.type === "identifier" && as !== "operand") walk.tables.markPassed(id);
    return id;
  };
  for (const node of nodes) {
    if (node.type === "keyword_argument") {
      const [name, value] = walk.children(node);
      const isType = calleeName === "TypeVar" && value;
      const id = isType ? readAnnotation(walk, value) : read(value, use);
      // An option that is turned off must be told from one that is turned on.
      const truth = ["false", "true"].indexOf(value?.type ?? "");
      keywords.push([walk.textOf(name), truth < 0 ? id : walk.tables.literal(truth)]);
    } else if (walk.text.startsWith("**", node.start)) {
      keywords.push(["**", walk.expression(node)]);
    } else {
      // What `cast` converts and what `getattr` falls back on are their results.
      const isResult =
        (calleeName === "cast" && positional.length === 1) || (calleeName === "getattr" && positional.length === 2);
      positional.push(read(node, isResult ? "value" : use));
    }
  }
  return { positional, ...(keywords.length > 0 && { keywords }) };
}

function spelledOut(
  walk: Walk,
  call: CallExpression,
  name: string,
  nodes: readonly SyntaxNode[],
  line: number,
  use: ReadKind,
) {
  const { tables } = walk;
  const [first, second, third] = call.positional;
  const callee = tables.get(call.callee);
  if (name === "format" && callee.kind === "attribute") return templateOf(tables, "mod", callee.object, UNKNOWN);
  if (
    /^(?:lower|replace|strip)$/.test(name) &&
    callee.kind === "attribute" &&
    tables.get(callee.object).kind === "template"
  )
    return callee.object;
  if (first === undefined) return undefined;
  const moduleName = name === "import_module" || name === "__import__" ? tables.stringAt(first) : undefined;
  if (moduleName) {
    return readDynamicImport(walk, moduleName, name === "__import__" && nodes.length === 1, line);
  }
  if (name === "cast" && nodes[0] && second !== undefined && nodes.length === 2) {
    const isTyping = callee.kind !== "attribute" || /^(?:t|tp|typing\w*)$/.test(tables.lastName(callee.object));
    return isTyping
      ? tables.add({ kind: "typed", annotation: readAnnotation(walk, nodes[0]), value: second })
      : undefined;
  }
  const attributeName = callee.kind === "name" ? tables.stringAt(second) : undefined;
  if (attributeName && name === "setattr" && third !== undefined)
    storeAttribute(walk, first, attributeName, third, line);
  if (!attributeName || (name !== "getattr" && name !== "hasattr")) return undefined;
  const attribute = tables.attribute(first, attributeName);
  walk.site(name === "getattr" ? use : "operand", attribute, line);
  return name === "getattr" ? tables.either(third === undefined ? [attribute] : [attribute, third]) : undefined;
}

/** Whether the receiver really is a builtin container is for the resolver to find out. */
function noteStores(walk: Walk, call: CallExpression, method: string, line: number): void {
  const { tables } = walk;
  const callee = tables.get(call.callee);
  const [first, second] = call.positional;
  if (/^(?:heappush|insort)$/.test(method) && first !== undefined && second !== undefined)
    tables.stores.push({ object: first, value: second, line });
  if (callee.kind !== "attribute") return;
  const store = (value: ExpressionId, key?: ExpressionId) =>
    tables.stores.push({ object: callee.object, ...(key !== undefined && { key }), value, line });
  if (method === "update")
    for (const [name, value] of call.keywords ?? []) store(value, name === "**" ? UNKNOWN : tables.literal(name));
  if (first === undefined) return;
  if (/^(?:append|appendleft|add|put|put_nowait)$/.test(method)) store(first);
  else if (/^(?:extend|extendleft|update)$/.test(method)) store(tables.derived("spread", first));
  else if (method === "insert" && second !== undefined) store(second);
  else if (method === "setdefault" && second !== undefined) store(second, first);
}

/** `setup(entry_points=...)` takes a dictionary of lists, or the text of an INI file. */
function readSetupScripts(walk: Walk, list: SyntaxNode): void {
  for (const content of descendantsOfType(list, "string_content")) {
    walk
      .textOf(content)
      .split("\n")
      .forEach((text, offset) => {
        readEntryPoint(walk.tables, text, content.startLine + offset);
      });
  }
}
