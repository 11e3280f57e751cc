// Reads functions, lambdas and classes, with their decorators and parameters.

import type { Span, SymbolFact } from "../../facts.ts";
import type { SyntaxNode } from "../../syntax.ts";
import type { ExpressionId, PythonParameter, PythonScope, ScopeId } from "../detail.ts";
import { readAnnotation } from "./annotations.ts";
import type { OpenScope } from "./tables.ts";
import { spanOf, type Walk } from "./walk.ts";

interface Decorator {
  readonly expression: ExpressionId;
  readonly name: string;
  readonly span: Span;
}

export function readDefinition(walk: Walk, node: SyntaxNode): void {
  const parts = node.type === "decorated_definition" ? [...walk.children(node)] : [node];
  const definition = parts.pop();
  const [nameNode, ...rest] = definition ? walk.children(definition) : [];
  if (!definition || !nameNode) return;
  const isClass = definition.type === "class_definition";
  const name = walk.textOf(nameNode);
  const line = nameNode.startLine;
  const traits = isClass ? {} : traitsOf(walk, name, parts);
  const symbol = walk.declare(name, isClass ? "class" : "function", line, spanOf(node), traits);
  const [id, scope] = walk.addScope(isClass ? "class" : "function", symbol);
  const decorators = parts.map((part) => readDecorator(walk, part));
  if (decorators.length > 0) scope.decorators = decorators.map(({ expression }) => expression);

  const typeParameters = rest[0]?.type === "type_parameter" ? rest.shift() : undefined;
  if (typeParameters) declareTypeParameters(walk, typeParameters);
  if (isClass) {
    readClass(walk, id, scope, rest);
    walk.site("definition", plainDefinition(walk, id), line);
  } else {
    if (walk.frame.scope.kind === "class") describeMethod(scope, name, decorators);
    readFunction(walk, id, scope, rest, (body) => walk.statement(body));
  }
  if (!traits.declarationOnly) walk.bind(name, decorate(walk, id, decorators));
}

export function readLambda(walk: Walk, node: SyntaxNode): ExpressionId {
  const [id, scope] = walk.addScope("function", walk.declare("<lambda>", "function", node.startLine, spanOf(node)));
  readFunction(walk, id, scope, walk.children(node), (body) => {
    scope.returns = [walk.expression(body)];
  });
  return plainDefinition(walk, id);
}

function plainDefinition(walk: Walk, scope: ScopeId): ExpressionId {
  return walk.tables.add({ kind: "definition", scope }, `definition(${scope})`);
}

function traitsOf(walk: Walk, name: string, decorators: readonly SyntaxNode[]): Partial<SymbolFact> {
  const written = decorators.map((decorator) => walk.textOf(decorator)).join("\n");
  const accessor = /^@[\w.]+\.(setter|deleter)\b/m.exec(written)?.[1];
  if (accessor) return { overload: accessor };
  if (/^@(?:\w+\.)?overload\b/m.test(written)) return { declarationOnly: true };
  const { scope } = walk.frame;
  const outer = walk.tables.symbols[scope.symbol]?.name ?? "";
  const isNamedSo = /^test(?![a-z])/.test(name) && !/^@(?:\w+\.)?(?:fixture|property)\b/m.test(written);
  if (!isNamedSo || scope.kind === "function") return {};
  const isCollected = scope.kind === "module" || /Test/.test(outer) || !!scope.bases || OF_TESTS.test(walk.text);
  return isCollected ? { entryPoint: "test" } : {};
}

/** In such a file, a plain class with `test_` methods is a mixin of some suite. */
const OF_TESTS = /^(?:import|from) (?:unittest|pytest|[\w.]+\.test)\b|\bself\.assert[A-Z]/m;

/** Spells `def first[T]` the older way, as a `TypeVar` in the scope where the annotations are looked up. */
function declareTypeParameters(walk: Walk, list: SyntaxNode): void {
  const { tables, frame } = walk;
  for (const parameter of walk.children(list)) {
    const name = /\w+/.exec(walk.textOf(parameter))?.[0] ?? "";
    if (frame.scope.variables.has(name)) continue;
    walk.bind(
      name,
      tables.add({ kind: "call", callee: tables.name("TypeVar", frame.id), positional: [tables.literal(name)] }),
    );
  }
}

function readDecorator(walk: Walk, node: SyntaxNode): Decorator {
  const expression = walk.expression(walk.children(node)[0], "operand");
  return { expression, name: walk.tables.lastName(expression), span: spanOf(node) };
}

/** Decorators that only say what kind of method this is. `describeMethod` has taken in all that they do. */
const METHOD_MARKERS = /^(?:staticmethod|classmethod|property|cached_property|getter|setter|deleter|abstractmethod)$/;

function decorate(walk: Walk, scope: ScopeId, decorators: readonly Decorator[]): ExpressionId {
  const { tables } = walk;
  const decorations: ExpressionId[] = [];
  let decorated = plainDefinition(walk, scope);
  for (const { expression, name, span } of decorators.toReversed()) {
    if (METHOD_MARKERS.test(name)) continue;
    const call = tables.add({ kind: "call", callee: expression, positional: [decorated] });
    walk.site("decoration", call, span.startLine, span);
    decorations.push(call);
    decorated = tables.add({ kind: "definition", scope, decorations: [...decorations] });
  }
  return decorated;
}

function describeMethod(scope: OpenScope, name: string, decorators: readonly Decorator[]): void {
  const has = (pattern: RegExp) => decorators.some((decorator) => pattern.test(decorator.name));
  const takesClass =
    has(/^class_?(?:only)?(?:method|property)$/) || /^__(?:new|init_subclass|class_getitem)__$/.test(name);
  if (!has(/^staticmethod$/)) scope.receiver = takesClass ? "class" : "instance";
  const accessor = ACCESSORS.find(([, pattern]) => has(pattern))?.[0];
  if (accessor) scope.accessor = accessor;
}

const ACCESSORS: readonly [PythonScope["accessor"], RegExp][] = [
  ["setter", /^setter$/],
  ["deleter", /^deleter$/],
  ["getter", /^getter$|^reify$|property$/i],
];

function readClass(walk: Walk, id: ScopeId, scope: OpenScope, parts: readonly SyntaxNode[]): void {
  const heritage = parts.find((part) => part.type === "argument_list");
  walk.onBehalfOf(scope.symbol, () => {
    for (const argument of heritage ? walk.children(heritage) : []) {
      if (argument.type === "keyword_argument") {
        const [keyword, valueNode] = walk.children(argument);
        const value = walk.expression(valueNode, "operand");
        if (walk.textOf(keyword) === "metaclass") scope.metaclass = value;
      } else {
        scope.bases = [...(scope.bases ?? []), walk.expression(argument, "operand")];
      }
    }
  });
  walk.inScope(id, scope, () => walk.statement(parts.at(-1)));
}

function readFunction(
  walk: Walk,
  id: ScopeId,
  scope: OpenScope,
  parts: readonly SyntaxNode[],
  readBody: (body?: SyntaxNode) => void,
): void {
  const body = parts.at(-1);
  for (const part of parts.slice(0, -1)) {
    if (part.type === "type") scope.returnAnnotation = readAnnotation(walk, part);
    else scope.parameters = walk.initializerOf(scope.symbol, () => readParameters(walk, part));
  }
  walk.inScope(id, scope, () => {
    const { frame } = walk;
    scope.parameters?.forEach(({ name }, index) => {
      walk.bind(name, walk.tables.add({ kind: "parameter", scope: id, index }));
      if (frame.comprehended.has(name))
        frame.comprehended = new Map([...frame.comprehended].filter(([n]) => n !== name));
    });
    readBody(body);
  });
}

function readParameters(walk: Walk, list: SyntaxNode): PythonParameter[] {
  const parameters: PythonParameter[] = [];
  let keywordOnly = false;
  for (const node of walk.children(list)) {
    const type = node.type;
    const [nameNode, second, third] = /^(?:typed|default)_/.test(type) ? walk.children(node) : [node];
    const [, stars, name] = /^(\**)\s*([^/]*)$/.exec(walk.textOf(nameNode)) ?? [];
    const kind = stars === "*" || stars === "**" ? stars : keywordOnly ? "keyword" : undefined;
    keywordOnly ||= stars === "*";
    if (!name) continue;
    const [annotation, fallback] = type.startsWith("typed_") ? [second, third] : [undefined, second];
    parameters.push({
      name,
      ...(kind && { kind }),
      ...(annotation && { annotation: readAnnotation(walk, annotation) }),
      ...(fallback && { default: walk.expression(fallback) }),
    });
  }
  return parameters;
}
