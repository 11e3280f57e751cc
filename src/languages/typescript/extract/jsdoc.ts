// The types in JSDoc comments. They are written out as TypeScript, line for line, and that is parsed and grafted onto the
// file's tree. So the rest of extraction takes them for annotations.
import { addNew, countWhile } from "../../../support/collections.ts";
import { overlapping } from "../../spans.ts";
import type { Grammar, SyntaxNode } from "../../syntax.ts";
import { typescriptConventions } from "../conventions.ts";
import { MAX_DEPTH } from "../parse.ts";
import { parametersOf, partOf, partsOf, unwrapped } from "../syntax.ts";

/** The field of a declaration that stood in a comment. */
export const IN_COMMENT = "comment";

interface Tag {
  readonly kind: string;
  /** Without its braces. Of an `@import`, all that follows. */
  readonly type: string;
  readonly name: string;
  readonly line: number;
}

const COMMENT = /\/\*\*\s[\s\S]*?(?:\*\/|$)\s*/g;
const BRACED = [1, 2, 3, 4].reduce((inner) => `\\{(?:[^{}]|${inner})*\\}`, "\\{[^{}]*\\}");
const TAG = new RegExp(
  String.raw`@import\s([^@'"]*['"][^'"]*['"])|(?<=\s)@(\w+)\s*(${BRACED})?\s*\[?([\w$.]+(?:, *\w+)*)?`,
  "g",
);
const KEYWORDS = "string number boolean bigint symbol void null undefined never true false typeof keyof readonly infer";
const VAGUE = /^(?:[Oo]bject|[Ff]unction|const)$/;
/** What only Closure's syntax has: `Array.<T>`, `T=`, `!T`, `?T`, `T?`. */
const MARKS = /\.(?=<)|=$|!|(?<=^|[<(|,] ?)\?(?=[\w({])|(?<=\w)\?$/g;
const IMPORTED = /import\(["']([^"']*)["']\)(\.\w)?/g;
/** A string, a wildcard, or a dotted name with what shows it to be generic or a key. */
const NAME = /"[^"]*"|'[^']*'|\*|^\?$|([A-Za-z_$][\w$]*)[\w$.]*(<|\??:)?/g;

/** Gives the text to which the tree's offsets now refer: the source, and then its types. */
export function graftJsdoc(root: SyntaxNode, source: string, grammar: Grammar): string {
  if (!/@(?:\w+\s*\{|import\s)/.test(source)) return source;
  const translation = new Translation(root, source);
  const text = Array.from(translation.lines, (line) => line ?? "").join("\n");
  const types = grammar.parse(text, { maxDepth: MAX_DEPTH, offsetOf: (offset) => source.length + offset });
  const whole = source + text;
  for (const statement of partsOf(types.root)) {
    if (overlapping(types.errors, statement).length > 0) continue;
    const name = partOf(statement, "name");
    const graft = translation.grafts.get(whole.slice(name?.start ?? 0, name?.end ?? 0));
    if (graft) graft(partOf(statement, "type_parameters") ?? (partOf(statement, "value") as SyntaxNode));
    else if (/^(?:type_alias|import|export)_/.test(statement.type))
      root.children.push({ ...statement, field: IN_COMMENT });
  }
  return whole;
}

class Translation {
  readonly lines: (string | undefined)[] = [];
  /** An annotation is written as an alias. By the name of that, what puts it in its place. */
  readonly grafts = new Map<string, (type: SyntaxNode) => void>();
  /** The words that the code uses or a tag declares. */
  readonly #known: Set<string>;
  /** An import or an export would make a script a module, and hide its globals. */
  readonly #isModule: boolean;

  constructor(root: SyntaxNode, source: string) {
    const comments = commentsIn(source);
    const code = typescriptConventions.withoutProse(source);
    const declared = comments.flatMap(({ tags }) =>
      tags.map(({ kind, type, name }) =>
        kind === "import" ? type : /^(?:typedef|callback|template)$/.test(kind) ? name : "",
      ),
    );
    this.#known = new Set([KEYWORDS, code, ...declared].join(" ").match(/[\w$]+/g));
    this.#isModule = /\b(?:import|exports?|require)\b/.test(code);
    for (const { tags, end } of comments) {
      const templates = tags.filter(({ kind }) => kind === "template").map((tag) => this.#constrained(tag));
      const generics = templates.length > 0 ? `<${templates}>` : "";
      if (!this.#declare(tags, generics)) this.#annotate(nodesAt(root, end), tags, generics, source);
    }
  }

  /** Tells whether the comment defines types, and so says nothing of the code after it. */
  #declare(tags: readonly Tag[], generics: string): boolean {
    const heads = tags.filter(({ kind }) => kind === "typedef" || kind === "callback");
    for (const { kind, type, line } of tags)
      if (kind === "import" && this.#isModule) this.#write(line, `import type ${type};`);
    for (const [i, head] of heads.entries()) {
      const own = tags.slice(tags.indexOf(head), heads[i + 1] && tags.indexOf(heads[i + 1] as Tag));
      const parts = own
        .filter(({ kind, name }) => /^(?:param|prop)/.test(kind) && /^[\w$]+$/.test(name))
        .map((tag) => `${tag.name}?: ${this.#typeOf(tag)}`);
      const result = this.#typeOf(own.find(isResult));
      const type = head.kind === "callback" ? `(${parts}) => ${result}` : parts[0] ? `{${parts}}` : this.#typeOf(head);
      this.#write(
        head.line,
        `type ${head.name}${generics} = ${type};${this.#isModule ? `export {${head.name}};` : ""}`,
      );
    }
    return heads.length > 0;
  }

  #annotate(nodes: readonly SyntaxNode[], tags: readonly Tag[], generics: string, source: string): void {
    const holder = nodes[0] && holderIn(nodes[0]);
    if (!holder || !tags[0]) return;
    const textOf = (node: SyntaxNode | undefined): string => source.slice(node?.start ?? 0, node?.end ?? 0);
    const value = partOf(holder, "value") ?? partOf(holder, "right");
    const [typed, brackets] = [tags.find(({ kind }) => kind === "type"), nodes.find(isBracketed)];
    if (brackets) this.#graft(typed, castOf(brackets));
    else if (/declarator$|field_definition$|parameter$/.test(holder.type)) this.#graft(typed, childOf(holder, "type"));
    // The properties of that object are the exports, with or without a comment.
    else if (value && textOf(partOf(holder, "left")) !== "module.exports") this.#graft(typed, castOf(value));

    const definition = unwrapped(value ?? holder);
    if (!partOf(definition, "body")) return;
    if (generics) this.#alias(tags[0].line, `${generics} = 0`, childOf(definition, "type_parameters"));
    this.#graft(tags.find(isResult), childOf(definition, "return_type"));
    const described = tags.filter(({ kind, name }) => kind === "param" && !name.includes("."));
    for (const [position, parameter] of parametersOf(definition).entries()) {
      const name = textOf(partOf(parameter, "pattern") ?? parameter).replace("...", "");
      const tag = /^[{[]/.test(name) ? described[position] : described.find((each) => each.name === name);
      this.#graft(tag, childOf(parameter, "type"));
    }
  }

  /** With a type such as `Object[]`, the values that are passed say more. */
  #graft(tag: Tag | undefined, graft: (type: SyntaxNode) => void): void {
    const type = this.#typeOf(tag);
    if (tag && (!/\bany\b/.test(type) || /[A-Z$][\w$]*(?![\w$<])/.test(type)))
      this.#alias(tag.line, ` = ${type}`, graft);
  }

  #alias(line: number, definition: string, graft: (type: SyntaxNode) => void): void {
    this.#write(line, `type $${this.grafts.size}${definition};`);
    this.grafts.set(`$${this.grafts.size}`, graft);
  }

  #constrained(template: Tag): string {
    return template.type ? `${template.name} extends ${this.#typeOf(template)}` : template.name;
  }

  /**
   * Where no compiler checks comments, they name types that are not in scope. Those are `any`, and not a library's:
   *   @param {Job} job    // in a file that never imports `Job`, `job.run()` is guessed
   */
  #typeOf(tag: Tag | undefined): string {
    if (!tag?.type || /function\s*\(/.test(tag.type)) return "any";
    return tag.type
      .replace(/^\.\.\.(.*)/, "($1)[]")
      .replace(MARKS, "")
      .replace(/\bObject</g, "Record<")
      .replace(IMPORTED, (_, specifier, path = ".default") => this.#imported(specifier, tag.line) + path)
      .replace(NAME, (found, name, next) => {
        const isKnown = name ? next || (this.#known.has(name) && !VAGUE.test(name)) : found.length > 1;
        return isKnown ? found : "any";
      });
  }

  /** The grammar reads `import("./a")` in few of the places where a type can stand. */
  #imported(specifier: string, line: number): string {
    const name = `$_${specifier.replace(/\W/g, (character) => `$${character.charCodeAt(0)}`)}`;
    if (this.#isModule && addNew(this.#known, name)) this.#write(line, `import type * as ${name} from "${specifier}";`);
    return name;
  }

  #write(line: number, statement: string): void {
    this.lines[line - 1] = (this.lines[line - 1] ?? "") + statement;
  }
}

function commentsIn(source: string): { tags: Tag[]; end: number }[] {
  let [line, counted] = [1, 0];
  return [...source.matchAll(COMMENT)].map(({ 0: comment, index }) => {
    const text = comment.replace(/^[ \t]*\*(?!\/)/gm, (margin) => " ".repeat(margin.length));
    const tags = [...text.matchAll(TAG)].map(
      ({ 1: imported, 2: kind = "import", 3: braced, 4: name = "", index: at }) => {
        for (; counted < index + at; counted++) if (source[counted] === "\n") line++;
        return { kind, type: (imported ?? braced?.slice(1, -1) ?? "").replace(/\s+/g, " ").trim(), name, line };
      },
    );
    return { tags, end: index + comment.length };
  });
}

function isResult({ kind }: Tag): boolean {
  return kind === "returns" || kind === "return";
}

function isBracketed({ type }: SyntaxNode): boolean {
  return type === "parenthesized_expression";
}

/** Those that begin there, outermost first. */
function nodesAt(root: SyntaxNode, offset: number): SyntaxNode[] {
  const child = root.children[countWhile(root.children, ({ end }) => end <= offset)];
  if (!child || child.start > offset) return [];
  return child.start === offset ? [child, ...nodesAt(child, offset)] : nodesAt(child, offset);
}

/** What a comment before a statement is about. */
function holderIn(node: SyntaxNode): SyntaxNode {
  const isOuter = /^(?:(?:lexical|variable)_declaration|(?:expression|return)_statement)$/.test(node.type);
  const inner = isOuter ? partsOf(node)[0] : partOf(node, "declaration");
  return inner ? holderIn(inner) : node;
}

function childOf(parent: SyntaxNode, field: string): (type: SyntaxNode) => void {
  return (type) => parent.children.push({ ...type, field });
}

function castOf(value: SyntaxNode): (type: SyntaxNode) => void {
  return (type) => {
    const siblings = value.parent?.children ?? [];
    siblings[siblings.indexOf(value)] = { ...value, type: "as_expression", children: [value, type] };
  };
}
