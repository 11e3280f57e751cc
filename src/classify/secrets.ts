// Reports travel further than repositories, and outlive a force-push. So none repeats the secret that a finding is about.

import type { Finding } from "../contract/findings.ts";
import type { FlowStep } from "../contract/origins.ts";
import { remembered } from "../support/collections.ts";
import type { Classification } from "./result.ts";

export const HIDDEN_LINE = "(hidden: a secret)";
const HIDDEN = "(hidden)";

const CREDENTIAL =
  "(?:secret|passw(?:or)?d|passphrase|credential|token|(?:api|access|private|secret|crypto\\w*)[-_ ]?key)s?";
const SECRET_TOOL = /leaks|trufflehog|secret|gitguardian|ggshield|nosey.?parker|talisman|kingfisher/i;
const SECRET_RULE = new RegExp(
  `^[SB]10[5-7]$|\\bsecrets\\b|hard.?cod.*(?:${CREDENTIAL}|key)|(?:api|private|access)-(?:key|token)|:S(?:2068|6418|6437)$`,
  "i",
);
const SECRET_TAG = /\bcwe\W*0*(?:259|321|798)\b|^secrets?$/i;
const SECRET_MESSAGE = new RegExp(
  String.raw`\b(?:hard.?cod|leak|committ|embedd|expos|plain.?text)\w*\W+(?:\w+\W+){0,3}${CREDENTIAL}\b|` +
    String.raw`\b${CREDENTIAL}\W+(?:\w+\W+){0,3}(?:hard.?coded|leaked|committed|checked in|detected|in (?:the )?(?:source|plain.?text))\b`,
  "i",
);
/** Where scanners put the secret itself, or the text around it. */
const SECRET_PROPERTY = /^(?:secret|match|raw\w*|snippet|code|line_?text|offender)$/i;

const QUOTED = /"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|`([^`]*)`/g;
/** A key in armour, or a value that starts on the next line, goes on below the finding. */
const GOES_ON = /-----BEGIN|(?:"""|'''|[(\\|>]|\s=)\s*$/;
const MAX_LINES_BELOW = 200;
/** Anything shorter would be found in every message. */
const MIN_VALUE_LENGTH = 4;
/** A regular expression cannot hold a text of any length. */
const MAX_PATTERN_LENGTH = 1000;

export function isAboutSecret({
  secret,
  tool = "",
  ruleId = "",
  message = "",
  ruleHelp,
  properties = {},
}: Finding): boolean {
  return (
    secret === true ||
    SECRET_TOOL.test(tool) ||
    SECRET_RULE.test(ruleId) ||
    SECRET_MESSAGE.test(message.slice(0, 2000)) ||
    (ruleHelp?.tags ?? []).some((tag) => SECRET_TAG.test(tag)) ||
    Object.keys(properties).some((name) => name.toLowerCase() === "secret" && properties[name])
  );
}

export class Secrets {
  readonly #lines = new Map<string, Set<number>>();
  readonly #values = new Set<string>();
  readonly #longValues: readonly string[];
  readonly #pattern: RegExp | undefined;

  /** `linesOf` gives a file of the head. */
  constructor(placed: readonly Finding[], linesOf: (path: string) => readonly string[]) {
    for (const finding of placed.filter(isAboutSecret)) {
      const [lines, hidden] = [linesOf(finding.path), remembered(this.#lines, finding.path, () => new Set<number>())];
      for (const line of linesHeldBy(finding, lines)) {
        if (!hidden.has(line)) for (const value of valuesIn(lines[line - 1] ?? "")) this.#values.add(value);
        hidden.add(line);
      }
    }
    const longestFirst = [...this.#values].sort((a, b) => b.length - a.length);
    this.#longValues = longestFirst.filter(({ length }) => length > MAX_PATTERN_LENGTH);
    const escaped = longestFirst
      .slice(this.#longValues.length)
      .map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    this.#pattern =
      escaped.length > 0 ? new RegExp(`(?<![A-Za-z])(?:${escaped.join("|")})(?![A-Za-z])`, "g") : undefined;
  }

  holds(path: string, line: number): boolean {
    return this.#lines.get(path)?.has(line) ?? false;
  }

  /** A line of source, as a report may show it. */
  shown(path: string, line: number, text: string): string {
    return this.holds(path, line) ? HIDDEN_LINE : this.masked(text);
  }

  masked(text: string): string {
    const rest = this.#longValues.reduce((left, value) => left.replaceAll(value, HIDDEN), text);
    return this.#pattern ? rest.replace(this.#pattern, HIDDEN) : rest;
  }

  hiddenIn(result: Classification): Classification {
    const { findings, unplaced, reReview } = result;
    const hide = <Item extends Finding>(finding: Item): Item => this.hiddenInFinding(finding);
    return {
      ...result,
      findings: findings.map(hide).map((finding) => {
        const { path, line = 0, source, origin } = finding;
        return {
          ...finding,
          ...(origin && { origin: { ...origin, flow: origin.flow.map((step) => this.#hiddenInStep(step)) } }),
          ...(source !== undefined && { source: this.shown(path, line, source) }),
        };
      }),
      unplaced: unplaced.map(hide),
      ...(reReview && { reReview: { ...reReview, resolved: reReview.resolved.map(hide) } }),
    };
  }

  #hiddenInStep(step: FlowStep): FlowStep {
    const checks = step.checks.map(({ line, source }) => ({ line, source: this.shown(step.path, line, source) }));
    return { ...step, checks };
  }

  hiddenInFinding<Item extends Finding>(finding: Item): Item {
    const secret = isAboutSecret(finding);
    if (!secret && this.#values.size === 0) return finding;
    const { message, trace, properties = {} } = finding;
    // Its line may be gone or elsewhere, so what it quotes is hidden whether or not the head has it.
    const given = Object.entries(properties).flatMap(([name, value]) =>
      secret && SECRET_PROPERTY.test(name) && typeof value === "string" && value !== "" ? value : [],
    );
    const hide = (text: string): string => {
      const masked = given.reduce((rest, value) => rest.replaceAll(value, HIDDEN), this.masked(text));
      return secret ? withoutQuotedValues(masked) : masked;
    };
    const hideIn = (value: unknown): unknown => {
      if (typeof value !== "object" || value === null) return typeof value === "string" ? hide(value) : value;
      if (Array.isArray(value)) return value.map(hideIn);
      const entries = Object.entries(value);
      return Object.fromEntries(
        entries.map(([name, inner]) => [name, secret && SECRET_PROPERTY.test(name) ? HIDDEN : hideIn(inner)]),
      );
    };
    return {
      ...finding,
      ...(secret && { secret }),
      ...(message && { message: hide(message) }),
      ...(trace && { trace: trace.map((step) => (step.message ? { ...step, message: hide(step.message) } : step)) }),
      ...(finding.properties && { properties: hideIn(properties) }),
    };
  }
}

function linesHeldBy({ line, endLine = line }: Finding, lines: readonly string[]): number[] {
  if (!line || !endLine) return lines.map((_, index) => index + 1);
  let last = Math.min(endLine, lines.length);
  const isEnd = (text = ""): boolean => /-----END|"""|'''|^\s*\)?;?\s*$/.test(text);
  if (GOES_ON.test(lines[last - 1] ?? "") && !lines[last - 1]?.includes("-----END")) {
    do last += 1;
    while (last < endLine + MAX_LINES_BELOW && !isEnd(lines[last - 1]));
  }
  return Array.from({ length: Math.max(last - line + 1, 0) }, (_, index) => line + index);
}

/** What may be the secret on a line: its strings apart from keys, an unquoted value, and words that are not just letters. */
function valuesIn(line: string): string[] {
  const strings = [...line.matchAll(QUOTED)]
    .filter((match) => !/^\s*[\]:]/.test(line.slice(match.index + match[0].length)))
    .map(([quoted]) => quoted.slice(1, -1));
  const bare = /^\s*(?:export )?[\w.-]+\s*[=:]\s*([^\s"'()]+)\s*(?:#.*)?$/.exec(line)?.[1] ?? "";
  const inAddresses = [...line.matchAll(/:\/\/[^\s:/@]*:([^\s@]+)@/g)].map(([, password = ""]) => password);
  const tokens = (line.match(/[\w+/-]{12,}/g) ?? []).filter((token) => /\d/.test(token));
  return [...strings, bare, ...inAddresses, ...tokens].filter((value) => value.trim().length >= MIN_VALUE_LENGTH);
}

/** Quoted text is taken for the secret, unless the words before it say that it is a name. */
function withoutQuotedValues(message: string): string {
  return message.replace(/(?<!\w)(?:"[^"\n]+"|'[^\n]+?')(?!\w)/g, (quoted, index: number) => {
    const isName = /\b(?:to|argument|default|variable|parameter|field|in):? $/.test(
      message.slice(Math.max(index - 12, 0), index),
    );
    return isName && /^.[A-Za-z_][\w.]*.$/.test(quoted) ? quoted : `${quoted[0]}${HIDDEN}${quoted[0]}`;
  });
}
