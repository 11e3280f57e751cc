// Finds the symbols that a syntax tree declares.

import { startingIn } from "../../extents.ts";
import type { SymbolFact, SymbolKind } from "../../facts.ts";
import type { Trait } from "../detail.ts";
import type { Invocation } from "../mask/invocations.ts";
import { looksLikeMacro } from "../mask/tokens.ts";
import { compact, comparableType, parseSpelling } from "../spelling.ts";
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
import { addMacroUse } from "./macro-uses.ts";
import type { ParsedText } from "./parsed-text.ts";
import { MISREAD_DEFINITION } from "./pieces.ts";
import { child, childOfType, type Syntax } from "./tree.ts";

const DECLARATIONS = new Set([
  "function_definition",
  MISREAD_DEFINITION,
  "declaration",
  "field_declaration",
  "type_definition",
]);

export class DeclarationReader {
  readonly #text: ParsedText;
  readonly #drafts: Drafts;
  readonly #pendingInvocations: Invocation[];
  readonly #invoke: (invocation: Invocation, place: Surroundings) => void;

  /** `invoke` is told of each macro that stands where a declaration should. */
  constructor(text: ParsedText, drafts: Drafts, invoke: (invocation: Invocation, place: Surroundings) => void) {
    this.#text = text;
    this.#drafts = drafts;
    this.#pendingInvocations = text.masked.invocations.toReversed();
    this.#invoke = invoke;
  }

  readAll(list: Syntax | undefined, outer: Surroundings, end = list?.end ?? 0): void {
    let place = outer;
    for (const node of list?.children ?? []) {
      this.#invokeBefore(node.start, place);
      const access = node.type === "access_specifier" ? this.#text.textOf(node) : undefined;
      if (access) place = { ...place, visibility: access === "private" || access === "protected" ? access : undefined };
      else this.#read(node, place);
    }
    this.#invokeBefore(end, place);
  }

  #invokeBefore(offset: number, place: Surroundings): void {
    const pending = this.#pendingInvocations;
    for (let next = pending.at(-1); next && next.start < offset; next = pending.at(-1)) {
      pending.pop();
      this.#invoke(next, place);
    }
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
      const own = text.masked.templateHeads.get(node.start) ?? [];
      this.#read(last, {
        ...place,
        head: { start, templateParameters: [...(place.head?.templateParameters ?? []), ...own] },
      });
    } else if (type === "friend_declaration" && last) {
      this.#read(last, { ...place, visibility: undefined, head: { ...place.head, start, isFriend: true } });
    } else if (type === "alias_declaration" || type === "namespace_alias_definition") {
      this.#addAlias(child(node, "name"), text.textOf(last), node, place);
    } else if (type === "using_declaration") {
      const isNamespace = text.textOf(node).startsWith("using namespace");
      const { namespace, parent } = place;
      drafts.usings.push({ target: text.textOf(last), isNamespace, namespace, parent, line: text.lineAt(node.start) });
    } else if (type === "expression_statement" || type === "compound_statement") {
      for (const code of this.#codeIn(drafts.topLevel, place).statements([node])) drafts.topLevel.code.push(code);
    } else this.#defineType(node, place);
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
      } else if (signature) this.#addFunction(declarator, node, specifiers, place);
      else {
        const next = node.children[node.children.indexOf(each) + 1];
        const value = declarator.value ?? (next?.field === "default_value" ? next : undefined);
        this.#addVariable({ ...declarator, value }, node, specifiers, place);
      }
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
    const isStatic = /\bstatic\b/.test(specifiers);
    const isMember = place.parent?.symbol.kind === "class";
    const declarationOnly = !value && (isMember ? isStatic : /\bextern\b/.test(specifiers));
    const draft = this.#add(
      isMember && !isStatic ? "field" : "variable",
      this.#text.nameOf(name),
      name,
      node,
      isStatic && !isMember ? { ...place, visibility: "internal" } : place,
      declarationOnly ? { declarationOnly } : {},
      { type },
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
    if (!type && !isMember && looksLikeMacro(written) && body.length > 0) {
      this.#addMacroBody(name, list, node, body, place);
      return;
    }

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
    const isDefinition = body.length > 0 || flags.defaulted;
    const isMain = isDefinition && !isMember && /^(main|wmain|WinMain|LLVMFuzzerTestOneInput)$/.test(written);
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
      { type: trailingResult(text, signature) ?? type, parameters, traits },
    );
    this.#readBody(draft, body, place);
  }

  /** `TEST(Suite, Name) { … }`, and any other macro that stands for the head of a function. */
  #addMacroBody(name: Syntax, list: Syntax, node: Syntax, body: readonly Syntax[], place: Surroundings): void {
    const args = compact(this.#text.source.slice(list.start + 1, list.end - 1)).split(",");
    const draft = addMacroUse(this.#drafts, this.#text.textOf(name), args, this.#text.linesOf(node), place, true);
    this.#readBody(draft, body, place);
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
