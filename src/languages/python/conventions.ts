import { blank, COMMON_CONVENTIONS, type Conventions, isArithmetic } from "../conventions.ts";
import { isTestPath } from "../test-code.ts";
import { implementsOperator } from "./extract/operators.ts";

const STRINGS = ['"', "'"].flatMap((quote) => [
  String.raw`${quote}{3}[^\\${quote}]*(?:(?:\\[^]|${quote}(?!${quote}{2}))[^\\${quote}]*)*(?:${quote}{3})?`,
  String.raw`${quote}[^\\\n${quote}]*(?:\\\r?[^][^\\\n${quote}]*)*${quote}?`,
]);
/** The group is the prefix of a string whose braces hold code. */
const PROSE = new RegExp(String.raw`#.*|(\b(?:[ft]r?|r[ft]))?(?:${STRINGS.join("|")})`, "gi");

const GENERATES_CONSTRUCTOR = /^\s*@[\w.]*\b(?:dataclass|define|frozen)\b|\b(?:NamedTuple|TypedDict|BaseModel)\b/m;

/** The built-in exceptions, each without its `Error`. */
const SUBCLASSES = {
  OS: "FileNotFound FileExists Permission IsADirectory NotADirectory Timeout Interrupted ProcessLookup Connection",
  Connection: "BrokenPipe ConnectionAborted ConnectionRefused ConnectionReset",
  Lookup: "Key Index",
  Value: "Unicode",
  Unicode: "UnicodeDecode UnicodeEncode",
  Arithmetic: "ZeroDivision Overflow",
  Runtime: "NotImplemented Recursion",
  Import: "ModuleNotFound",
};

export const pythonConventions: Conventions = {
  implementsOperator,
  ...COMMON_CONVENTIONS,
  tests: { file: /^conftest\.py$/ },
  lexicon: {
    ...COMMON_CONVENTIONS.lexicon,
    prose: PROSE,
    comment: /^#/,
    and: ["and"],
    or: ["or"],
    not: { tight: [], loose: ["not"] },
    loosest: ["if", "for", "lambda", ","],
    belowComparison: [],
    keywords: "and or not is in if else for None True False".split(" "),
    receivers: ["self", "cls"],
    binders: { before: ["as"], after: ["in"] },
    catchAll: ["except", "Exception", "BaseException"],
    exceptionBases: new Map(
      Object.entries(SUBCLASSES).flatMap(([base, stems]) =>
        stems.split(" ").map((stem) => [`${stem}Error`, `${base}Error`]),
      ),
    ),
    hasEitherQuotes: true,
    hasKeywordArguments: true,
    rest: { byPosition: "*", byKeyword: "**" },
    literals: {
      falsy: /^(?:False|None|0|"")$/,
      truthy: /^(?:True|-?[1-9]\d*|".+")$/s,
      distinct: /^(?:None|-?[1-9]\d*|0|"[^\\]*")$/,
    },
    conditions: [
      [/^while 1(?: :)?$/, "True"],
      [/^while (.+?)(?: :)?$/, "$1"],
    ],
    idioms: [
      [/(?<=^| )u (?=")/g, ""],
      [/^(class \w+) \( (?:object )?\)/, "$1"],
      [/^(class .+) , object \)/, "$1 )"],
      [/\b(?:IOError|EnvironmentError|WindowsError|(?:socket|select|os) \. error)\b/g, "OSError"],
    ],
    getter: /^[^;{]*: return (?:self \. )?(\w+)$/,
  },
  callingMarks: /(?<=@[\w.]*?)(?:property|staticmethod|classmethod|contextmanager)\b/g,
  handlerLines: /^\s*except\b/,
  hasDottedPaths: true,
  implicitScope: "builtins.",
  definitionLines: /^(?:[A-Za-z_]|[ \t]+(?:async )?def ).{0,200}/gm,
  withoutProse: (text) =>
    text.replace(PROSE, (prose, isFormatted) =>
      isFormatted ? prose.replace(/(\{[^{}]*\})|[^{]+|\{/g, (part, code) => code ?? blank(part)) : blank(prose),
    ),
  isDocumentation: (line, above) => /^\s*r?("""|''')/.test(line) && !/[,([=\\]\s*$/.test(above),
  isConstant: (_, code) => code.includes("=") && isArithmetic(code),
  usedAs: ({ name, qualifiedName }) =>
    name === "__init__" || name === "__new__" ? qualifiedName.split(".").at(-2) : undefined,
  isMain: ({ kind, path, qualifiedName }) =>
    kind === "file" ? /(?:^|\/)__main__\.py$/.test(path) : qualifiedName === "main",
  isRequiredArgument: (field, header) =>
    /^\s*\w+\s*:[^=]*$/.test(field) && !field.includes("ClassVar") && GENERATES_CONSTRUCTOR.test(header),
  testIds: (test, classes) =>
    (classes.length > 0
      ? classes.map(({ path, qualifiedName }) => [path, qualifiedName, test.name])
      : [[test.path, test.name]]
    ).map(([path, ...names]) => `${path}::${names.join(".").replaceAll(".", "::")}`),
  // An underscore on a class or a module hides all that is in it. Special names such as `__call__` hide nothing.
  publicNameOf: (qualifiedName) => qualifiedName.replace(/(^|\.)(?!__\w+__\b)_+/g, "$1"),
};

export function isPythonTest(path: string): boolean {
  return isTestPath(path, pythonConventions.tests);
}

const TEMPLATE = /(?:^|\/)(?:templates|jinja2)\/(.+\.(?:html?|txt|xml|json|svg|j2|jinja2?))$/;

/** The name by which code loads the template at this path, if it is one. */
export function templateNameOf(path: string): string | undefined {
  return TEMPLATE.exec(path)?.[1];
}
