// Whether template arguments meet what `enable_if`, `requires` or a concept asks of them.
// An answer is undefined unless it is certain, since a wrong one would hide the overload that is called.
import { isQualified, splitOutside } from "../../spelling.ts";
import type { Entity } from "../names/entity.ts";
import type { CppScope } from "../names/scopes.ts";
import type { CppProgram } from "../program.ts";
import type { Bindings } from "./bindings.ts";
import { couldBeAlias, isString } from "./library.ts";
import { Rank } from "./ranking.ts";
import { type CppType, couldBeSame, type Found, isUnknown, UNKNOWN } from "./type.ts";

export type Truth = boolean | undefined;

/** Traits that rest on more others than this are not known. */
const MAX_DEPTH = 6;

interface Setting {
  readonly program: CppProgram;
  readonly scope: CppScope;
  readonly bindings: Bindings | undefined;
  readonly depth: number;
}

export function meetsConstraints(
  program: CppProgram,
  entity: Entity,
  bindings: Bindings | undefined,
  depth = 0,
): Truth {
  const setting = { program, scope: program.scopes.around(entity), bindings, depth };
  return all((entity.declaration.constraints ?? []).map((text) => holds(text, setting)));
}

function holds(text: string, setting: Setting): Truth {
  if (setting.depth > MAX_DEPTH) return undefined;
  const [alternatives, conjuncts] = [splitOutside(text, "||"), splitOutside(text, "&&")];
  if (alternatives.length > 1) return not(all(alternatives.map((each) => not(holds(each, setting)))));
  if (conjuncts.length > 1) return all(conjuncts.map((each) => holds(each, setting)));
  if (text === "true" || text === "false") return text === "true";
  if (["==", "!=", "?", "+", "|", "&"].some((operator) => splitOutside(text, operator).length > 1)) return undefined;
  if (text.startsWith("!")) return not(holds(text.slice(1), setting));
  if (text.startsWith("("))
    return text.endsWith(")") ? holds(text.slice(1, -1), { ...setting, depth: setting.depth + 1 }) : undefined;
  const trait = /^([\w:]+<.*>)(?:::value|\{\}|\(\))?$/s.exec(text)?.[1];
  return trait === undefined ? undefined : holdsTrait(trait, setting);
}

/** `is_enum<T>`, `is_enum_v<T>` or a concept. */
function holdsTrait(text: string, setting: Setting): Truth {
  const { program, scope, bindings, depth } = setting;
  const spelling = program.spelling(text);
  const last = spelling.parts.at(-1);
  if (!last) return undefined;
  const isStandard = spelling.parts[0]?.name === "std";
  const found = isStandard ? [] : program.lookup.find(text, scope, { bindings, onlyVisible: !isQualified(spelling) });
  const args = program.types.argumentsOf(last, scope, bindings) ?? [];
  const [first, ...others] = found;
  if (!first) return holdsStandard(last.name.replace(/_v$/, ""), last.args ?? [], args, setting);
  if (first.entity.symbol.kind !== "variable") return valueOfClass(program.types.ofFound(found, args), setting);
  const isPlain = others.length === 0 && first.entity.declaration.constraints;
  return isPlain
    ? meetsConstraints(program, first.entity, program.types.bind(first.entity, args), depth + 1)
    : undefined;
}

/** A trait of the repository has a `value`, or derives from another. */
function valueOfClass(type: CppType, { program, depth }: Setting): Truth {
  const [entity, ...others] = type.variants;
  if (!entity || others.length > 0 || type.kind !== "class") return undefined;
  const found: Found = { entity, owner: type };
  const bindings = program.types.bindingsOf(found);
  const [value] = program.catalog.membersOf(entity, "value");
  if (value) return value.declaration.constraints && meetsConstraints(program, value, bindings, depth + 1);
  const [base, ...otherBases] = entity.declaration.bases ?? [];
  if (!base || otherBases.length > 0 || depth >= MAX_DEPTH) return undefined;
  return holdsTrait(base, { program, scope: program.scopes.around(entity), bindings, depth: depth + 1 });
}

function holdsStandard(name: string, written: readonly string[], args: readonly CppType[], setting: Setting): Truth {
  const inner = { ...setting, depth: setting.depth + 1 };
  if (name === "true_type" || name === "false_type") return name === "true_type";
  if (name === "integral_constant" || name === "bool_constant") return holds(written.at(-1) ?? "", inner);
  if (name === "negation") return not(holds(written[0] ?? "", inner));
  if (name === "conjunction") return all(written.map((each) => holds(each, inner)));
  if (name === "disjunction") return not(all(written.map((each) => not(holds(each, inner)))));
  const [first = UNKNOWN, second = UNKNOWN] = args;
  if (args.length === 0 || !args.every(isCertain)) return undefined;
  const { hierarchy, overloads } = setting.program;
  if (name === "is_convertible" || name === "convertible_to") {
    const rank = overloads.rank(first, second);
    const isSure = rank < Rank.userConvertedAndMoved || second.kind === "class" || isString(second);
    return rank === Rank.impossible ? false : (isSure && !Number.isNaN(rank)) || undefined;
  }
  if (args.some(({ reference }) => reference)) return undefined;
  if (name === "is_same" || name === "same_as") return areSame(first, second);
  if (name !== "is_base_of" && name !== "derived_from") return CATEGORIES.get(name.replace(/^is_/, ""))?.(first);
  const [base, derived] = name === "is_base_of" ? [first, second] : [second, first];
  if (base.kind !== "class" || hierarchy.ancestorsOf(derived).some(isUnknown)) return undefined;
  return derived.pointers === 0 && hierarchy.isA(derived, base);
}

const isPlain = (type: CppType, kind: CppType["kind"]) => type.kind === kind && type.pointers === 0;
const isFloating = (type: CppType) => isPlain(type, "builtin") && /float|double/.test(type.name);
const isIntegral = (type: CppType) => isPlain(type, "builtin") && !/float|double|void|nullptr/.test(type.name);

const CATEGORIES = new Map<string, (type: CppType) => Truth>([
  ["integral", isIntegral],
  ["floating_point", isFloating],
  ["arithmetic", (type) => isIntegral(type) || isFloating(type)],
  ["void", (type) => isPlain(type, "builtin") && type.name === "void"],
  ["enum", (type) => (isPlain(type, "library") && !isString(type) ? undefined : isPlain(type, "enum"))],
  [
    "class",
    (type) =>
      isPlain(type, "library") && !isString(type) ? undefined : isPlain(type, "class") || isPlain(type, "library"),
  ],
  // A string literal may have been deduced as an array.
  ["pointer", (type) => (type.name === "char" && type.pointers === 1 ? undefined : type.pointers > 0)],
  [
    "unsigned",
    (type) =>
      /^(char|bool|wchar_t)/.test(type.name) ? undefined : isIntegral(type) && type.name.startsWith("unsigned"),
  ],
]);

function areSame(a: CppType, b: CppType): Truth {
  // Which integer a name such as `int64_t` means depends on the platform.
  const isSized = (type: CppType) => isIntegral(type) && type.name !== "bool" && type.name !== "char";
  if (a.pointers !== b.pointers) return false;
  if (!couldBeSame(a, b)) return (isSized(a) && isSized(b)) || a.name === "0" || b.name === "0" ? undefined : false;
  return a.isConst === b.isConst && a.args.length + b.args.length === 0 ? true : undefined;
}

function isCertain(type: CppType): boolean {
  const { kind, isUndeclared, variants } = type;
  const isVague = isUnknown(type) || couldBeAlias(type) || isUndeclared || kind === "function" || kind === "list";
  return !isVague && variants.length <= 1;
}

function all(truths: readonly Truth[]): Truth {
  return truths.includes(false) ? false : truths.includes(undefined) ? undefined : true;
}

function not(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}
