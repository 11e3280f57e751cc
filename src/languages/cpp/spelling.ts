// Reads the text of a type or a qualified name: `const std::map<Key, Node*>::iterator&`.

export interface Spelling {
  /** The parts between `::`. A built-in type is one part, in its shortest form: `unsigned long`. */
  readonly parts: readonly NamePart[];
  /** Begins with `::`. */
  readonly isGlobal: boolean;
  readonly isBuiltin: boolean;
  /** Written with `struct`, `class`, `union` or `enum`. */
  readonly isElaborated: boolean;
  /** Of the innermost type, not of a pointer to it. */
  readonly isConst: boolean;
  /** Array dimensions count too. */
  readonly pointers: number;
  /** All of `pointers` are dimensions. */
  readonly isArray: boolean;
  readonly reference: "" | "&" | "&&";
  /** The parameter types of a function or a pointer to one. All other fields then describe its result. */
  readonly parameters?: readonly string[];
  /** The operand of `decltype`. */
  readonly operand?: string;
}

export interface NamePart {
  readonly name: string;
  readonly args?: readonly string[];
}

export const BUILTIN_WORDS: ReadonlySet<string> = new Set(
  "void bool _Bool char wchar_t char8_t char16_t char32_t short int long float double signed unsigned".split(" "),
);
const ELABORATIONS = new Set(["struct", "class", "union", "enum"]);
const NOISE = new Set(["volatile", "typename", "template", "restrict", "__restrict", "__restrict__", "register"]);
const PIECE = /operator\b.*|[\w$\u0080-\uffff]+|::|&&|\S/sy;
const WORD_START = /^[\w$\u0080-\uffff]/;

export function parseSpelling(text: string): Spelling {
  const parts: { name: string; args?: string[] }[] = [];
  const builtin: string[] = [];
  let [isGlobal, isElaborated, isConst, isArray, expectsPart] = [false, false, false, false, true];
  let pointers = 0;
  let reference: Spelling["reference"] = "";
  let parameters: string[] | undefined;
  let operand: string | undefined;

  for (let at = 0; at < text.length; ) {
    PIECE.lastIndex = at;
    const piece = PIECE.exec(text)?.[0] ?? " ";
    const last = parts.at(-1);
    at += piece.length;
    if (piece === "<" || piece === "(" || piece === "[") {
      const { items, end } = splitBracketed(text, at);
      at = end;
      if (piece === "[") [pointers, isArray] = [pointers + 1, isArray || pointers === 0];
      else if (piece === "<" && last) last.args = items;
      else if (last?.name === "decltype" && operand === undefined) operand = items.join(",");
      else if (text[at] !== "(") parameters = items.filter((item) => item !== "void");
    } else if (piece === "::") {
      isGlobal ||= parts.length === 0;
      expectsPart = true;
    } else if (piece === "*") pointers++;
    else if (piece === "&" || piece === "&&") reference = piece;
    else if (piece === "const") isConst ||= pointers === 0;
    else if (BUILTIN_WORDS.has(piece)) builtin.push(piece);
    else if (ELABORATIONS.has(piece)) isElaborated = true;
    else if (piece === "~") {
      parts.push({ name: `~${/[\w$]*/.exec(text.slice(at).trim())?.[0]}` });
      break;
    } else if (expectsPart && WORD_START.test(piece) && !NOISE.has(piece)) {
      parts.push({ name: /^operator\b/.test(piece) ? operatorName(piece) : piece });
      expectsPart = false;
    }
  }
  const isBuiltin = builtin.length > 0;
  return {
    isGlobal,
    isElaborated,
    isConst,
    pointers,
    isArray,
    parts: isBuiltin ? [{ name: builtinName(builtin) }] : parts,
    isBuiltin,
    reference,
    parameters,
    operand,
  };
}

export function isQualified({ parts, isGlobal }: Spelling): boolean {
  return parts.length > 1 || isGlobal;
}

/** The last name of a type or qualified name, without template arguments. */
export function lastName(text: string): string {
  return /^\w+$/.test(text) ? text : (parseSpelling(text).parts.at(-1)?.name ?? "");
}

/** A parameter's type without what a declaration and its definition may spell differently. */
export function comparableType(text: string): string {
  const { parts, isConst, pointers, reference, parameters } = parseSpelling(text);
  const { name = "", args } = parts.at(-1) ?? {};
  const constness = isConst && (pointers > 0 || reference) ? "const " : "";
  const templateArgs = args ? `<${compact(args.join(",").replace(/\w*::/g, ""))}>` : "";
  const call = parameters ? `(*)(${parameters.map(lastName).join(",")})` : "";
  return `${constness}${name}${templateArgs}${"*".repeat(pointers)}${reference}${call}`;
}

/** Keeps only the spaces that separate two words. */
export function compact(text: string): string {
  return /\s/.test(text) ? text.replace(/\s+/g, " ").replace(/(?<![\w$]) | (?![\w$])/g, "") : text;
}

function operatorName(text: string): string {
  const rest = compact(text.slice("operator".length));
  return /^[\w:]/.test(rest) ? `operator ${rest}` : `operator${rest}`;
}

function builtinName(words: readonly string[]): string {
  const size = words.filter((word) => word !== "int" && word !== "signed" && word !== "unsigned").join(" ") || "int";
  if (words.includes("unsigned")) return `unsigned ${size}`;
  if (size === "char" && words.includes("signed")) return "signed char";
  return size === "_Bool" ? "bool" : size;
}

/** Splits at commas from just after an opening bracket to its partner. */
function splitBracketed(text: string, start: number): { items: string[]; end: number } {
  const items: string[] = [];
  let itemStart = start;
  let at = start;
  for (let depth = 1; at < text.length; at++) {
    const character = text.charAt(at);
    if ("<([{".includes(character)) depth++;
    else if (">)]}".includes(character) && text[at - 1] !== "-" && --depth === 0) break;
    else if (character === "," && depth === 1) {
      items.push(text.slice(itemStart, at).trim());
      itemStart = at + 1;
    }
  }
  const last = text.slice(itemStart, at).trim();
  return { items: last ? [...items, last] : items, end: at + 1 };
}

/** Splits at an operator where it stands outside all brackets. */
export function splitOutside(text: string, operator: string): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let at = 0, depth = 0; at < text.length; at++) {
    depth += Number("<([{".includes(text.charAt(at))) - Number(">)]}".includes(text.charAt(at)));
    if (depth !== 0 || at < start || !text.startsWith(operator, at)) continue;
    parts.push(text.slice(start, at));
    start = at + operator.length;
  }
  return [...parts, text.slice(start)];
}

/** The first argument of each `enable_if` in a text. */
export function conditionsIn(text: string): string[] {
  if (!text.includes("enable_if")) return [];
  const opens = [...text.matchAll(/\benable_if(?:_t)?\s*</g)];
  return opens.flatMap((open) =>
    splitBracketed(text, open.index + open[0].length)
      .items.slice(0, 1)
      .map(compact),
  );
}

/** The beginnings and endings that a macro could have pasted a name from, cut where its words meet. */
export function fragmentsOf(name: string): string[] {
  const cuts = [...name.matchAll(/(?<=[^A-Z])(?=[A-Z])|(?<=.)(?=_)|(?<=_)(?=.)/g)].map(({ index }) => index);
  return cuts.flatMap((cut) => [name.slice(0, cut), name.slice(cut)]).filter((fragment) => fragment.length > 1);
}

/** The condition in `std::integral T` or `std::derived_from<Base> T`, if what stands before the name could be a concept. */
export function conceptApplied(written: string, parameter: string): string[] {
  const [, concept, args] = /^([\w:]+)(?:<(.+)>)?$/.exec(written) ?? [];
  return concept && !/_t$|^auto$/.test(concept) ? [`${concept}<${args ? `${parameter},${args}` : parameter}>`] : [];
}
