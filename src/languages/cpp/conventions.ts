import { blank, COMMON_CONVENTIONS, type Conventions, isArithmetic, type TypedName } from "../conventions.ts";
import { buildReaderOf, exportReaderOf } from "./build-files.ts";
import { conditionalsIn, skippedLines } from "./conditionals.ts";
import { isHeader } from "./resolve/names/includes.ts";
import { switchesIn } from "./switches.ts";

/** Numbers are matched too, and kept, so that the separator in `1'000` opens no literal. */
const PROSE = new RegExp(
  [
    String.raw`\/\/.*`,
    String.raw`\/\*[^]*?(?:\*\/|$)`,
    String.raw`\b(?:u8|[uUL])?R"([^\s()\\]{0,16})\([^]*?(?:\)\1"|$)`,
    String.raw`"[^"\\\n]*(?:\\\r?[^][^"\\\n]*)*"?`,
    String.raw`\b\d[\w']*`,
    String.raw`'(?:[^'\\\n]|\\.){1,12}'`,
  ].join("|"),
  "g",
);

/** What a shared library writes before the names that it offers. */
const EXPORT_MARK = /\b(?:[A-Z\d_]*(?:EXPORT|_API|_PUBLIC)|dllexport)\b|visibility\s*\(\s*"default"/;

export const cppConventions: Conventions = {
  // A flow graph spells `n++` and `n += 1` as `n + 1`.
  implementsOperator: (method, operator) =>
    ["", "=", ...(/^[-+]$/.test(operator) ? [operator] : [])].some((end) => method === `operator${operator}${end}`),
  ...COMMON_CONVENTIONS,
  tests: { folder: /^(?:t|ut|UT|Ut)$|[A-Za-z]Tests?$/, file: /[a-z0-9]Test(?:er|Main)\.\w+$/ },
  lexicon: {
    ...COMMON_CONVENTIONS.lexicon,
    prose: PROSE,
    and: ["&&", "and"],
    or: ["||", "or"],
    not: { tight: ["!", "not"], loose: [] },
    zeros: ["0", "NULL", "nullptr", "false"],
    keywords: "and or not true false NULL nullptr static_cast const int char unsigned".split(" "),
    specifiers: "static extern inline const constexpr explicit virtual override final noexcept".split(" "),
    catchAll: ["..."],
    scopeAccess: "::",
    literals: {
      ...COMMON_CONVENTIONS.lexicon.literals,
      falsy: /^(?:false|NULL|nullptr|0[uUlL]*)$/,
      // An empty string is a pointer like any other.
      truthy: /^(?:true|-?[1-9]\d*[uUlL]*|".*")$/s,
    },
    getter: /^[^;{]*\{ return (?:this -> )?(\w+) ; \}$/,
    idioms: [
      [/^using (\w+) = ([^(]+) ;$/, "typedef $2 $1 ;"],
      // A parameter that is a constant reference holds what a copy would.
      [/(?<=[(,] )const ([\w: <>]+) & (?=(?:\w+ )?[,)])/g, "$1 "],
    ],
    emptiness: { test: "empty", count: "size" },
    plainNumber,
    withoutCasts,
    innerNameOf,
  },
  separator: "::",
  memberAccess: /\.|->|::/,
  withoutProse: (text) => text.replace(PROSE, (prose) => (/^\d/.test(prose) ? prose : blank(prose))),
  isConstant: ({ kind }, code) =>
    (kind === "macro" || code.includes("=")) && isArithmetic(code.replaceAll("sizeof", "")),
  skippedLines,
  conditionalsIn,
  undefinedBy: (line) => /^\s*#\s*undef\s+(\w+)/.exec(line)?.[1],
  buildReaderOf,
  exportReaderOf,
  includedBy: (line) => /^\s*#\s*(?:include|import)\w*\s*["<]([^">]+)/.exec(line)?.[1],
  switchesIn,
  isGeneric: (firstLine) => /\btemplate\b/.test(firstLine),
  isLinked: true,
  isTranslationUnit: (path) => !isHeader(path),
  isMain: ({ qualifiedName }) => qualifiedName === "main",
  // Having no modules, C libraries mark their inner functions as Python does.
  publicNameOf: (qualifiedName) => qualifiedName.replace(/(^|::)_+/g, "$1"),
  isExported: ({ name }, declaration) =>
    EXPORT_MARK.test(declaration.slice(0, Math.max(declaration.lastIndexOf(`${name}(`), 0))),
  mayWrite: ({ overload = "" }, position) =>
    /^(?!const ).*[*&\]]$/.test(overload.replace(/^\(|\)\w*$|<[^()]*?>+/g, "").split(",")[position] ?? ""),
  readName,
};

/** The parentheses of `operator()` are its name, and those of `put(int) const` its overload. */
function readName(typed: string): TypedName {
  const [, written = typed, overload] =
    /^(.*[^(])(\(.*\)[\w&]*)$/.exec(/operator ?\(\)$/.test(typed) ? "" : typed) ?? [];
  const qualifiedName = written.replace(/^::/, "");
  const name = /\boperator\b.*/.exec(qualifiedName)?.[0] ?? qualifiedName.split("::").at(-1) ?? "";
  return { qualifiedName, name, overload };
}

/** `true` is `1`, `nullptr` is `0`, and `0x7FU` is `0x7f`. The sign does matter to a decimal number and to one that is shifted left, and the width to all. */
function plainNumber(token: string, isShifted: boolean): string {
  if (/^(?:true|false|NULL|nullptr)$/.test(token)) return token === "true" ? "1" : "0";
  const lower = COMMON_CONVENTIONS.lexicon.plainNumber(token, isShifted);
  return lower.startsWith("0x") && !isShifted ? lower.replace("u", "") : lower;
}

/** `n < 4`, for `static_cast<U8>(n) < 4` and `(unsigned char) n < 4`. */
function withoutCasts(expression: string): string {
  return expression
    .replace(/\b\w+_cast < [\w:* ]+ > |(?<![\w)] )\((?: (?:[A-Za-z_]\w*|::))+(?: \*)* \) (?=[\w(*])/g, "")
    .replace(/(?<!\w )\( (\w+) \)/g, "$1");
}

/** The `done` of `void (*done)(int)`. */
function innerNameOf(declarator: readonly string[]): string | undefined {
  return declarator.find((_, i) => declarator[i - 1] === "*" && declarator[i - 2] === "(");
}
