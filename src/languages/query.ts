// Matches tree-sitter queries against plain syntax trees.
//
// Tree-sitter's own matcher first analyses the grammar for each pattern, which takes longer than all the rest of a
// small change. This one knows nodes, `(_)`, tokens, fields, `!field`, alternatives, the anchor `.`, and the predicates
// `#eq?`, `#match?` and `#not-match?`. It refuses anything else, such as a quantifier.
import { append } from "../support/collections.ts";
import { descendantsOf, type Extent, type SyntaxNode } from "./syntax.ts";

/** By the names of the captures. */
export type QueryMatch = Readonly<Partial<Record<string, Extent>>>;

/** Matches one node. Alternatives are several of these. */
interface Pattern {
  /** Absent for any named node. */
  readonly type?: string;
  readonly isNamed: boolean;
  readonly absentFields: readonly string[];
  readonly steps: readonly Step[];
  readonly captures: readonly string[];
}

/** Matches one child, somewhere after that of the step before. */
interface Step {
  readonly field?: string;
  /** No named node may be skipped on the way to it. */
  readonly isAnchored: boolean;
  readonly alternatives: readonly Pattern[];
}

type Predicate = (match: QueryMatch, source: string) => boolean;

interface Rule {
  readonly pattern: Pattern;
  readonly predicates: readonly Predicate[];
}

export class Query {
  readonly #byType = new Map<string | undefined, Rule[]>();

  constructor(text: string) {
    for (const rule of new QueryReader(text).rules()) append(this.#byType, rule.pattern.type, rule);
  }

  /** `root` must have its tokens, and `source` is the text that its offsets refer to. */
  matches(root: SyntaxNode, source: string): QueryMatch[] {
    const matches: QueryMatch[] = [];
    const forAny = this.#byType.get(undefined);
    const tryAll = (rules: readonly Rule[], node: SyntaxNode): void => {
      for (const { pattern, predicates } of rules) {
        for (const match of matchNode(pattern, node, {})) {
          if (predicates.every((holds) => holds(match, source))) matches.push(match);
        }
      }
    };
    for (const node of descendantsOf(root)) {
      const rules = this.#byType.get(node.type);
      if (rules) tryAll(rules, node);
      if (forAny) tryAll(forAny, node);
    }
    return matches;
  }
}

const NONE: readonly QueryMatch[] = [];

/** Every way to extend `known` by this node. The recursion is as deep as the pattern. */
function matchNode(pattern: Pattern, node: SyntaxNode, known: QueryMatch): readonly QueryMatch[] {
  const { type, isNamed, absentFields, steps, captures } = pattern;
  if (isNamed !== node.isNamed || (type === undefined ? node.type === "ERROR" : type !== node.type)) return NONE;
  if (absentFields.length > 0 && node.children.some(({ field = "" }) => absentFields.includes(field))) return NONE;
  let match = known;
  for (const name of captures) match = { ...match, [name]: node };
  const matches: QueryMatch[] = [];
  matchSteps(steps, 0, node.children, 0, match, matches);
  return matches;
}

function matchSteps(
  steps: readonly Step[],
  index: number,
  nodes: readonly SyntaxNode[],
  from: number,
  known: QueryMatch,
  into: QueryMatch[],
): void {
  const step = steps[index];
  if (!step) {
    into.push(known);
    return;
  }
  for (let at = from; at < nodes.length; at++) {
    const node = nodes[at] as SyntaxNode;
    if (step.field === undefined || step.field === node.field) {
      for (const pattern of step.alternatives) {
        for (const match of matchNode(pattern, node, known)) {
          matchSteps(steps, index + 1, nodes, at + 1, match, into);
          // A step that captures nothing would only give the same matches again.
          if (match === known && !steps[index + 1]?.isAnchored) return;
        }
      }
    }
    if (step.isAnchored && node.isNamed && !node.isExtra) return;
  }
}

const TOKEN = /;.*|"(?:[^"\\]|\\.)*"|[@#!]?[\w-]+[:?]?|\S/g;

class QueryReader {
  /** The next is the last. */
  readonly #tokens: string[];
  #predicates: Predicate[] = [];

  constructor(text: string) {
    this.#tokens = (text.match(TOKEN) ?? []).filter((token) => !token.startsWith(";")).reverse();
  }

  *rules(): Generator<Rule> {
    while (this.#tokens.length > 0) {
      this.#predicates = [];
      for (const pattern of this.#alternatives()) yield { pattern, predicates: this.#predicates };
    }
  }

  #alternatives(): Pattern[] {
    const patterns: Pattern[] = [];
    if (this.#accept(/^\[/)) while (!this.#accept(/^\]/)) patterns.push(...this.#alternatives());
    else if (this.#accept(/^\(/)) patterns.push(...this.#inParentheses());
    else patterns.push({ type: this.#string(), isNamed: false, absentFields: [], steps: [], captures: [] });
    const outer: string[] = [];
    for (let name = this.#accept(/^@/); name; name = this.#accept(/^@/)) outer.push(name.slice(1));
    return patterns.map((pattern) => ({ ...pattern, captures: [...pattern.captures, ...outer] }));
  }

  /** A node with its children, or one pattern with its predicates. */
  #inParentheses(): readonly Pattern[] {
    const type = this.#accept(/^\w+$/);
    const [absentFields, steps]: [string[], Step[]] = [[], []];
    while (!this.#accept(/^\)/)) {
      const absent = this.#accept(/^!/);
      if (absent) absentFields.push(absent.slice(1));
      else if (this.#tokens.at(-2)?.startsWith("#")) this.#predicates.push(this.#predicate());
      else {
        const isAnchored = this.#accept(/^\./) !== undefined;
        steps.push({ isAnchored, field: this.#accept(/:$/)?.slice(0, -1), alternatives: this.#alternatives() });
      }
    }
    if (type) return [{ type: type === "_" ? undefined : type, isNamed: true, absentFields, steps, captures: [] }];
    if (steps.length !== 1) throw new Error("a query has a group of siblings, which is not supported");
    return steps.flatMap(({ alternatives }) => alternatives);
  }

  #predicate(): Predicate {
    this.#expect(/^\(/);
    const operator = this.#expect(/^#(?:eq|match|not-match)\?$/);
    const [name, operand] = [this.#expect(/^@/).slice(1), this.#string()];
    this.#expect(/^\)/);
    const pattern = operator === "#eq?" ? undefined : new RegExp(operand);
    return (match, source) => {
      const text = source.slice(match[name]?.start ?? 0, match[name]?.end ?? 0);
      return pattern ? pattern.test(text) === (operator === "#match?") : text === operand;
    };
  }

  #string(): string {
    return JSON.parse(this.#expect(/^"/));
  }

  #accept(pattern: RegExp): string | undefined {
    return pattern.test(this.#tokens.at(-1) ?? "") ? this.#tokens.pop() : undefined;
  }

  #expect(pattern: RegExp): string {
    const token = this.#accept(pattern);
    if (token === undefined)
      throw new Error(`a query has ${this.#tokens.at(-1) ?? "its end"} where that is not supported`);
    return token;
  }
}
