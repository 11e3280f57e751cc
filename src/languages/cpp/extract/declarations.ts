// Finds the symbols that a syntax tree declares.

import { startingIn } from "../../extents.ts";
import type { SymbolFact, SymbolKind } from "../../facts.ts";
import type { Extent } from "../../syntax.ts";
import type { CppCode, Trait } from "../detail.ts";
import type { Invocation } from "../mask/invocations.ts";
import { looksLikeMacro } from "../mask/tokens.ts";
import { compact, comparableType, conditionsIn, parseSpelling } from "../spelling.ts";
import { CodeReader } from "./code.ts";
import {
  type Declarator,
  declaratorsOf,
  functionType,
  lastComponent,
  readBaseType,
  readDeclarator,
  readParameters,
  trailingResult,
} from "./declarators.ts";
import { type Drafts, qualify, type Surroundings, type SymbolDraft } from "./drafts.ts";
import { addAliasFunction } from "./linkage.ts";
import { addMacroUse } from "./macro-uses.ts";
import type { ParsedText } from "./parsed-text.ts";
import { MISREAD_DEFINITION } from "./pieces.ts";
import { unabbreviated } from "./placeholders.ts";
import { child, childOfType, type Syntax } from "./tree.ts";

const DECLARATIONS = new Set([
  "function_definition",
  MISREAD_DEFINITION,
  "declaration",
  "field_declaration",
  "type_definition",
]);

/** Reads the macros that stand where a declaration should. */
export interface Invoker {
  invoke(invocation: Invocation, place: Surroundings): void;
  /** For a macro before a body: the functions whose head it is, if that is known. */
  headsOf(invocation: Invocation, place: Surroundings): SymbolDraft[];
}

export class DeclarationReader {
  readonly #text: ParsedText;
  readonly #drafts: Drafts;
  readonly #pendingInvocations: Invocation[];
  readonly #invoker: Invoker;

  constructor(text: ParsedText, drafts: Drafts, invoker: Invoker) {
    this.#text = text;
    this.#drafts = drafts;
    this.#pendingInvocations = text.masked.invocations.toReversed();
    this.#invoker = invoker;
  }

  readAll(list: Syntax | undefined, outer: Surroundings, end = list?.end ?? 0): void {
    let place = outer;
    for (const node of list?.children ?? []) {
      const head = this.#invokeBefore(node.start, place);
      const access = node.type === "access_specifier" ? this.#text.textOf(node) : undefined;
      if (access) place = { ...place, visibility: access === "private" || access === "protected" ? access : undefined };
      else if (head) this.#addMacroBody(head, { start: head.start, end: node.end }, [node], place);
      else this.#read(node, place);
    }
    this.#invokeBefore(end, place);
  }

  /** Gives the macro whose body begins there, if there is one. */
  #invokeBefore(offset: number, place: Surroundings): Invocation | undefined {
    const pending = this.#pendingInvocations;
    for (let next = pending.at(-1); next && next.start < offset; next = pending.at(-1)) {
      pending.pop();
      if (next.bodyStart === offset) return next;
      this.#invoker.invoke(next, place);
    }
    return undefined;
  }

  #read(node: Syntax, place: Surroundings): void {
    const [text, drafts] = [this.#text, this.#drafts];
    const { type } = node;
    const last = node.children.at(-1);
    const start = place.head?.start ?? node.start;
    if (DECLARATIONS.has(type)) this.#readDeclaration(node, place);
    else if (type === "namespace_definition") this.#readNamespace(node, place);
    else if (type === "linkage_specification" || type === "declaration_list" || type === "ERROR")
      this.readAll(node, place);
    else if (type === "template_declaration" && last) {
      const { parameters = [], constraints = [] } = text.masked.templateHeads.get(node.start) ?? {};
      const templateParameters = [...(place.head?.templateParameters ?? []), ...parameters];
      this.#read(last, {
        ...place,
        head: { start, templateParameters, constraints: [...constraints, ...this.#requirementsOf(node)] },
      });
    } else if (type === "concept_definition" && last) {
      const name = child(node, "name") ?? node;
      this.#add(
        "variable",
        text.nameOf(name),
        name,
        node,
        place,
        {},
        { type: "bool", constraints: [text.textOf(last)] },
      );
    } else if (type === "friend_declaration" && last) {
      this.#read(last, { ...place, visibility: undefined, head: { ...place.head, start, isFriend: true } });
    } else if (type === "alias_declaration" || type === "namespace_alias_definition") {
      this.#addAlias(child(node, "name"), text.textOf(last), node, place);
    } else if (type === "using_declaration") {
      const isNamespace = text.textOf(node).startsWith("using namespace");
      const { namespace, parent } = place;
      drafts.usings.push({ target: text.textOf(last), isNamespace, namespace, parent, line: text.lineAt(node.start) });
    } else if (type.endsWith("_statement")) {
      if (type === "expression_statement" && this.#addMisreadPointer(node, place)) return;
      for (const code of this.#codeIn(drafts.topLevel, place).statements([node])) drafts.topLevel.code.push(code);
    } else this.#defineType(node, place);
  }

  /** The grammar takes `Status (*hook)();` for two calls. */
  #addMisreadPointer(node: Syntax, place: Surroundings): boolean {
    const [, result, name, parameters] = /^([\w:]+)\(\*(\w+)\)(\([^=]*\))[=;]/.exec(this.#text.textOf(node)) ?? [];
    if (!name) return false;
    const type = `${result}(*)${parameters}`;
    const draft = this.#add("variable", name, node, node, place, {}, { type });
    const value = child(node.children[0], "right");
    if (value) draft.code.push(this.#codeIn(draft, place).variable({ type, value }, node));
    return true;
  }

  #readNamespace(node: Syntax, place: Surroundings): void {
    const name = this.#text.textOf(child(node, "name"));
    const isInline = this.#text.between(node.start, node.start + "inline".length) === "inline";
    let { namespace } = place;
    for (const part of name && !isInline ? name.split("::") : []) {
      namespace = namespace ? `${namespace}::${part}` : part;
      this.#drafts.namespaces.add(namespace);
    }
    this.readAll(child(node, "body"), { namespace, visibility: name ? place.visibility : "internal" });
  }

  #readDeclaration(node: Syntax, place: Surroundings): void {
    const text = this.#text;
    const baseType = readBaseType(text, node, this.#defineType(node, place));
    const declarators = declaratorsOf(node);
    const specifiers = text.between(node.start, declarators[0]?.start ?? node.start).replace(/\{.*\}/s, " ");
    for (const each of declarators) {
      const declarator = readDeclarator(text, baseType, each);
      const { name, type, signature } = declarator;
      if (node.type === "type_definition") {
        this.#addAlias(name, signature ? functionType(text, type, signature) : type, node, place);
        continue;
      }
      const next = node.children[node.children.indexOf(each) + 1];
      const value = declarator.value ?? (next?.field === "default_value" ? next : undefined);
      if (signature) this.#addFunction({ ...declarator, value }, node, specifiers, place);
      else this.#addVariable({ ...declarator, value }, node, specifiers, place);
    }
  }

  /** Reads the class or enumeration that a node is or begins with, and gives its name. */
  #defineType(node: Syntax, place: Surroundings): string | undefined {
    const specifier = node.type.endsWith("_specifier") ? node : child(node, "type");
    const body = child(specifier, "body");
    if (!specifier || !body) return undefined;
    const isEnum = specifier.type === "enum_specifier";
    const declared = readDeclarator(this.#text, "", child(node, "declarator")).name;
    const name = child(specifier, "name") ?? (node.type === "type_definition" ? declared : undefined);
    if (!name && (isEnum || !declared)) {
      if (isEnum) this.#addEnumerators(body, "int", place);
      else this.readAll(body, { ...place, head: undefined });
      return isEnum ? "int" : undefined;
    }

    const written = name ? this.#text.nameOf(name) : `${this.#text.textOf(declared)}$type`;
    const bases = (childOfType(specifier, "base_class_clause")?.children ?? [])
      .filter(({ type }) => type !== "access_specifier")
      .map((base) => this.#text.textOf(base));
    const includes = startingIn(this.#text.masked.includes, body.start, body.end).map(({ path }) => path);
    const isScoped = /^enum (class|struct)\b/.test(this.#text.between(specifier.start, body.start));
    const traits: Trait[] = isScoped ? ["enum", "scoped"] : isEnum ? ["enum"] : [];
    const parent = this.#add(
      isEnum ? "type" : "class",
      written,
      name ?? specifier,
      specifier,
      place,
      {},
      { bases, traits, includes },
    );
    const inside = { namespace: place.namespace, parent };
    if (isEnum) this.#addEnumerators(body, written, isScoped ? inside : place);
    else this.readAll(body, { ...inside, visibility: specifier.type === "class_specifier" ? "private" : undefined });
    return written;
  }

  #addEnumerators(list: Syntax, type: string, place: Surroundings): void {
    for (const enumerator of list.children) {
      const name = child(enumerator, "name");
      if (name)
        this.#add("variable", this.#text.nameOf(name), name, enumerator, { ...place, head: undefined }, {}, { type });
    }
  }

  #addAlias(name: Syntax | undefined, type: string, node: Syntax, place: Surroundings): void {
    // In `typedef struct {…} Point;` the class itself has taken the name.
    if (!name || this.#text.nameOf(name) === type) return;
    this.#add("type", this.#text.textOf(name), name, node, place, {}, { type });
  }

  #addVariable(declarator: Declarator, node: Syntax, specifiers: string, place: Surroundings): void {
    const { name, type, value } = declarator;
    if (!name || name.end === name.start) return;
    // `extern typeof(open_file) open __attribute__((alias("open_file")));`
    const attributes = type === "auto" ? startingIn(this.#text.attributes, node.start, node.end) : [];
    const target = attributes.find(({ kind }) => kind === "alias")?.token.text;
    if (target) {
      const isWeak = attributes.some(({ kind }) => kind === "weak");
      addAliasFunction(this.#drafts, this.#text.nameOf(name), target, this.#text.lineAt(name.start), isWeak);
      return;
    }
    const isStatic = /\bstatic\b/.test(specifiers);
    const isMember = place.parent?.symbol.kind === "class";
    const declarationOnly = !value && (isMember ? isStatic : /\bextern\b/.test(specifiers));
    const isTrait = value && type === "const bool" && (place.head ?? place.parent?.declaration)?.templateParameters;
    const draft = this.#add(
      isMember && !isStatic ? "field" : "variable",
      this.#text.nameOf(name),
      name,
      node,
      isStatic && !isMember ? { ...place, visibility: "internal" } : place,
      declarationOnly ? { declarationOnly } : {},
      { type, constraints: isTrait ? [this.#text.textOf(value)] : undefined },
    );
    if (value || !(isMember || declarationOnly)) draft.code.push(this.#codeIn(draft, place).variable(declarator, node));
  }

  #addFunction(
    { name, type, signature, value }: Declarator,
    node: Syntax,
    specifiers: string,
    place: Surroundings,
  ): void {
    const text = this.#text;
    const list = child(signature, "parameters");
    if (!name || !signature || !list) return;
    const written = text.nameOf(name);
    const isMember = place.parent?.symbol.kind === "class" && !place.head?.isFriend;
    const body = node.children.filter((each) =>
      /^(compound_statement|try_statement|field_initializer_list)$/.test(each.type),
    );
    // `void f() {};` parses as a declaration with an empty initializer.
    if (value?.type === "initializer_list") body.push(value);
    if (!type && looksLikeMacro(written) && body.length > 0 && written !== place.parent?.symbol.name) {
      const args = compact(text.source.slice(list.start + 1, list.end - 1)).split(",");
      const invocation = { name: written, args, start: name.start, text: text.source.slice(node.start, list.end) };
      this.#addMacroBody(invocation, node, body, place);
      return;
    }
    const attributes = startingIn(
      text.attributes,
      place.head?.start ?? node.start,
      (body[0]?.start ?? node.end - 1) + 1,
    );
    const alias = attributes.find(({ kind }) => kind === "alias")?.token;

    const suffix = text.between(list.end, body[0]?.start ?? node.end);
    const path = parseSpelling(written).parts.map((part) => part.name);
    const flags: Record<string, boolean> = {
      const: /^const\b/.test(suffix),
      static: isMember && /\bstatic\b/.test(specifiers),
      virtual: /\bvirtual\b/.test(specifiers) || /\b(override|final)\b/.test(suffix),
      override: /\b(override|final)\b/.test(suffix),
      explicit: /\bexplicit\b/.test(specifiers),
      deleted: /=delete\b/.test(suffix),
      variadic: text.textOf(list).includes("...") || node.type === MISREAD_DEFINITION,
      defaulted: /=default\b/.test(suffix),
      weak: attributes.some(({ kind }) => kind === "weak"),
      friend: place.head?.isFriend === true,
      constructor:
        path.at(-1) === (path.at(-2) ?? (isMember ? place.parent?.symbol.name : undefined)) && (isMember || !type),
    };
    const traits = Object.keys(flags).filter((trait) => flags[trait]) as Trait[];
    const reader = this.#codeIn(undefined, place);
    const parameters = readParameters(text, list).map(({ name, type, value }) => ({
      name: text.textOf(name),
      type,
      ...(value && { default: reader.expression(value) }),
    }));
    const isDefinition = body.length > 0 || flags.defaulted || alias !== undefined;
    const isMain = isDefinition && !isMember && /^(main|wmain|WinMain|LLVMFuzzerTestOneInput)$/.test(written);
    const result = trailingResult(text, signature) ?? type;
    const implied = unabbreviated(parameters, flags.variadic === true);
    const templateParameters = implied
      ? [...(place.head?.templateParameters ?? []), ...implied.templateParameters]
      : place.head?.templateParameters;
    const constraints = (place.head ?? implied) && [
      ...(place.head?.constraints ?? []),
      ...(implied?.constraints ?? []),
      ...this.#requirementsOf(signature),
      ...[result, ...parameters.map((each) => each.type)].flatMap(conditionsIn),
    ];
    const draft = this.#add(
      "function",
      written,
      name,
      node,
      !isMember && /\bstatic\b/.test(specifiers) ? { ...place, visibility: "internal" } : place,
      {
        overload: `(${parameters.map((each) => comparableType(each.type)).join(",")})${flags.const ? "const" : ""}`,
        ...(!isDefinition && { declarationOnly: true }),
        ...(isMain && { entryPoint: "main" }),
      },
      { type: result, parameters: implied?.parameters ?? parameters, templateParameters, traits, constraints },
    );
    if (alias) draft.code.push(["name", alias.text, text.lineAt(name.start)]);
    // It runs as the program starts or ends.
    for (const { kind, token } of attributes) {
      const line = text.lineAt(token.start);
      if (kind === "constructor")
        this.#drafts.topLevel.code.push(["call", ["name", draft.symbol.qualifiedName, line], [], line, line]);
    }
    this.#readBody(draft, body, place);
  }

  /** `TEST(Suite, Name) { … }`, and any other macro that stands for the head of a function. */
  #addMacroBody(head: Invocation, whole: Extent, body: readonly Syntax[], place: Surroundings): void {
    const lines = this.#text.linesOf(whole);
    const heads = this.#invoker.headsOf(head, place);
    for (const draft of heads.length > 0
      ? heads
      : [addMacroUse(this.#drafts, head.name, head.args, lines, place, true)]) {
      draft.symbol = { ...draft.symbol, endLine: lines[1] };
      // In C, the macro of a test may define a runner for it. The frameworks of C++ have fixtures instead.
      if (this.#text.isC && draft.symbol.entryPoint === "test") draft.code.push(useOf(head, lines[0]));
      this.#readBody(draft, body, place);
    }
  }

  #requirementsOf(node: Syntax): string[] {
    const clause = childOfType(node, "requires_clause");
    return clause ? [this.#text.textOf(clause).replace(/^requires ?/, "")] : [];
  }

  #readBody(draft: SymbolDraft, body: readonly Syntax[], place: Surroundings): void {
    const nodes = body.flatMap((node) => (node.type === "compound_statement" ? node.children : [node]));
    for (const code of this.#codeIn(draft, place).statements(nodes)) draft.code.push(code);
  }

  #codeIn(parent: SymbolDraft | undefined, { namespace }: Surroundings): CodeReader {
    return new CodeReader(this.#text, (node) => this.#defineType(node, { namespace, parent }));
  }

  #add(
    kind: SymbolKind,
    written: string,
    name: Syntax,
    extent: Syntax,
    place: Surroundings,
    symbol: Partial<SymbolFact>,
    declaration: SymbolDraft["declaration"],
  ): SymbolDraft {
    const text = this.#text;
    const { parts } = parseSpelling(written);
    const last = parts.at(-1) ?? { name: written };
    const nameStart = lastComponent(name).start;
    const [startLine, endLine] = text.linesOf({ start: place.head?.start ?? extent.start, end: extent.end });
    const owner = place.head?.isFriend ? { namespace: place.namespace } : place;
    const qualifiedName = qualify(owner, parts.map((part) => part.name).join("::") || written);
    return this.#drafts.add(
      {
        name: last.name,
        qualifiedName,
        kind,
        line: text.lineAt(nameStart),
        startLine,
        endLine,
        visibility: place.visibility,
        ...symbol,
      },
      {
        namespace: place.namespace,
        qualifier: parts.length > 1 ? text.between(name.start, nameStart).replace(/::$/, "") : undefined,
        templateParameters: place.head?.templateParameters,
        specializes: last.args && text.between(nameStart, name.end),
        ...declaration,
      },
      place.parent,
    );
  }
}

function useOf({ name, args }: Invocation, line: number): CppCode {
  return [
    "call",
    ["name", name, line],
    args.map((arg) => (/^\w+$/.test(arg) ? ["name", arg, line] : ["value", ""])),
    line,
    line,
  ];
}
