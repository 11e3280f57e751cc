// What follows the place on a line of text: each tool's way of writing a severity, a rule and a message.

import { type Draft, fromZero } from "./draft.ts";
import { severityOf } from "./severity.ts";

export function readRemark(text: string, column: number | undefined): Draft {
  return (
    readEslint(text) ??
    readPylint(text, column) ??
    readSemgrep(text) ??
    readLabelled(text) ??
    readCoded(text) ??
    splitRule(text)
  );
}

/** `message [Error/rule]`, from its `unix` format. */
function readEslint(text: string): Draft | undefined {
  const start = text.lastIndexOf(" [");
  const [suffix, word, ruleId] = /^ \[(Error|Warning)(?:\/([\w@/-]+))?\]$/.exec(text.slice(start)) ?? [];
  return suffix ? { ruleId, severity: severityOf(word), message: text.slice(0, start) } : undefined;
}

/** `W0612: Unused variable 'x' (unused-variable)` */
function readPylint(text: string, column: number | undefined): Draft | undefined {
  const [prefix, ruleId, category] = /^(([CRWEFI])\d{4}): /.exec(text) ?? [];
  if (!prefix || !category) return undefined;
  const message = text.slice(prefix.length).replace(/ \([a-z\d-]+\)$/, "");
  return { ruleId, message, severity: severityOf(WORD_BY_INITIAL[category]), column: fromZero(column) };
}

/** `E:rule:message` for Vim, and `error(rule):source line:message` for Emacs. */
function readSemgrep(text: string): Draft | undefined {
  const [prefix, word, ruleId] = /^([EWI]):([\w.-]+):/.exec(text) ?? /^([a-z]+)\(([\w.-]+)\):/.exec(text) ?? [];
  const severity = word && severityOf(WORD_BY_INITIAL[word] ?? word);
  return prefix && severity ? { ruleId, severity, message: text.slice(prefix.length).trim() } : undefined;
}

/** `warning: message [rule]`, MSVC's `warning C4101: message`, and `error[rule]: message`. */
function readLabelled(text: string): Draft | undefined {
  const [prefix, word, code, bracketed] =
    /^(?:- )?(fatal error|[a-z]+)(?: ([a-z]+\d+) ?:|\[([\w:.-]+)\]:?|:)/i.exec(text) ?? [];
  const severity = severityOf(word);
  if (!prefix || !severity) return undefined;
  const rest = text.slice(prefix.length).trim();
  const ruleId = code ?? bracketed;
  const remark = ruleId ? { ruleId, ...splitFixMark(rest.replace(MSBUILD_PROJECT, "")) } : splitRule(rest);
  // ShellCheck and mypy report findings as notes, and those name a rule.
  return { ...remark, severity, isNote: word === "note" && remark.ruleId === undefined };
}

/** `F401 [*] message`, `[F401] message`, and ruff's `invalid-syntax: message`. */
function readCoded(text: string): Draft | undefined {
  const [prefix, ruleId] =
    /^([A-Z]{1,8}\d{1,5}):? /.exec(text) ??
    /^\[([\w-]+)(?:\([\w-]+\), [\w.]*)?\] /.exec(text) ??
    /^([a-z]+(?:-[a-z\d]+){1,12}): /.exec(text) ??
    [];
  return prefix ? { ruleId, ...splitFixMark(text.slice(prefix.length).trim()) } : undefined;
}

function splitFixMark(text: string): Draft {
  return text.startsWith("[*] ") ? { message: text.slice(4), hasFix: true } : { message: text };
}

/** `message [rule]`. A message may itself end in brackets, as in `[with T = int]` or `int [3]`. */
function splitRule(text: string): Draft {
  const start = text.lastIndexOf(" [");
  const rules = start < 0 ? undefined : /^ \[([A-Za-z-][\w.,=+#/:-]+)\]$/.exec(text.slice(start))?.[1];
  if (rules === undefined) return { message: text };
  // These say why the warning is an error, and would give one rule two names.
  const ruleId = rules.replace(/^-Werror,|,-warnings-as-errors$/, "");
  return { ruleId, message: text.slice(0, start).trimEnd() };
}

const MSBUILD_PROJECT = / \[[^[\]]+proj\]$/;

const WORD_BY_INITIAL: Readonly<Record<string, string>> = {
  F: "fatal",
  E: "error",
  W: "warning",
  R: "refactor",
  C: "convention",
  I: "info",
};
