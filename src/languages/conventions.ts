// What a language's names and text mean, for the layers that know no language.
import type { Span } from "./facts.ts";
import { COMMON_LEXICON, type Lexicon } from "./lexicon.ts";
import type { CodeSymbol } from "./resolver.ts";
import type { TestNames } from "./test-code.ts";

export interface Conventions {
  readonly tests: TestNames;
  readonly lexicon: Lexicon;
  /** What joins the parts of a qualified name. */
  readonly separator: string;
  /** What stands between an object or a scope and its member. */
  readonly memberAccess: RegExp;
  /** Matches the start of each line that could define something. It serves where a file cannot be parsed. */
  readonly definitionLines: RegExp;
  /** Blanks comments and the text of strings, and keeps every line where it is. */
  withoutProse(text: string): string;
  /** Whether a statement that starts on this line, below that one, only documents. */
  isDocumentation?(line: string, above: string): boolean;
  /** Whether this one line of code gives a macro or a global a value of plain arithmetic: no call and no table. */
  isConstant?(symbol: CodeSymbol, code: string): boolean;
  /** The name by which code uses a symbol, where that is not its own: a constructor goes by that of its class. */
  usedAs?(symbol: CodeSymbol): string | undefined;
  /** The lines of such code that a preprocessor surely skips, given some macros. `null` is one that is not defined. */
  skippedLines?(code: string, macros: Readonly<Record<string, string | null>>): Span[];
  /** The branches of its preprocessor, read once for questions about many macros. */
  conditionalsIn?(code: string): Conditionals;
  /** The macro that this line takes away. */
  undefinedBy?(line: string): string | undefined;
  /** For a build file: what reads the macros that it gives to this language. */
  buildReaderOf?(path: string): ((lines: readonly string[]) => BuildMacro[]) | undefined;
  /** For a build file or a header's template: what reads the names of the build's variables that it makes macros of. */
  exportReaderOf?(path: string): ((lines: readonly string[]) => string[]) | undefined;
  /** The path, as written, of the file that this line includes. */
  includedBy?(line: string): string | undefined;
  /** Each `switch` on these lines of code. */
  switchesIn?(code: readonly string[], span: Span): Switch[];
  /** Set if other files come to a global only by importing it, so that each of its readers has an edge to it. */
  readonly importsGlobals?: true;
  /** The tokens of a function's head without its types, where those change nothing at run time. */
  withoutTypes?(head: readonly string[]): readonly string[];
  /** Whether a definition that starts with this line is compiled anew for each type that it is used with. */
  isGeneric?(firstLine: string): boolean;
  /** The marks above a function that change how code has to call it. */
  readonly callingMarks?: RegExp;
  /** The lines that begin a handler, where that can name a constant for what it catches. */
  readonly handlerLines?: RegExp;
  /** How the names begin that code uses without importing them. Answers leave it out. */
  readonly implicitScope?: string;
  /** The paths, any of which shows this file to be a build's output and so no part of the product. */
  signsOfBuild?(path: string): string[];
  /** Set if a configuration can name a function by its module, as in `app.jobs.purge`. */
  readonly hasDottedPaths?: true;
  /** Set if a linker joins its files, so that a program holds only one definition of each function. */
  readonly isLinked?: true;
  /** Whether a file is compiled by itself, and not as a part of those that include it. */
  isTranslationUnit?(path: string): boolean;
  /** Whether a program starts here, though nothing but the name says so. */
  isMain?(symbol: CodeSymbol): boolean;
  /** A qualified name without the marks that keep outsiders away. */
  publicNameOf?(qualifiedName: string): string;
  /** Whether a function's declaration, up to the line of its name, offers it to the users of a library. */
  isExported?(symbol: CodeSymbol, declaration: string): boolean;
  /** Whether this line of a field makes the generated constructor of the class with that header demand an argument. */
  readonly isRequiredArgument?: (field: string, classHeader: string) => boolean;
  /** What a runner calls a test, which may be a method that each of these classes has. */
  readonly testIds?: (test: CodeSymbol, classes: readonly CodeSymbol[]) => string[];
  /** Whether its signature lets a function write to an argument. Without this, any function may. */
  mayWrite?(symbol: CodeSymbol, position: number): boolean;
  /** Whether a method of this name is what an `operation` of a flow graph runs on objects of its class. */
  implementsOperator?(method: string, operator: string): boolean;
  /** Takes apart a name that a user typed, if it needs more than splitting at `separator`. */
  readName?(typed: string): TypedName;
}

/** `null` is the value of a macro that is not defined. */
export interface Conditionals {
  /** The names in their conditions. */
  readonly tested: ReadonlySet<string>;
  /** The branches that this macro bears on, but for those that are surely kept if it has this value. */
  mayFail(name: string, value: string | null): Span[];
  /** Whether a line is surely skipped if the macro has this value. */
  skips(line: number, name: string, value: string | null): boolean;
}

export interface BuildMacro {
  readonly name: string;
  /** `null` takes it away. */
  readonly value: string | null;
  readonly line: number;
  /** The target and the conditions for which it is set. */
  readonly scope: string;
  /** Those conditions fail by default. */
  readonly isOff?: boolean;
  /** It is the build's own variable, which a generated header may make a macro of. */
  readonly isVariable?: boolean;
  /** It is such a variable, and no macro unless a flag or a template exports it. */
  readonly needsExport?: boolean;
  /** Its target is named as a test. */
  readonly isForTests?: boolean;
}

export interface Switch {
  readonly line: number;
  /** The names in its own labels. */
  readonly labels: readonly { readonly name: string; readonly written: string; readonly line: number }[];
  /** The lines that run when no label fits. */
  readonly fallback?: Span;
}

export interface TypedName {
  readonly qualifiedName: string;
  /** The last part. */
  readonly name: string;
  readonly overload?: string;
}

/** For a file in none of our languages. The others start from these. */
export const COMMON_CONVENTIONS: Conventions = {
  tests: {},
  lexicon: COMMON_LEXICON,
  separator: ".",
  memberAccess: /\./,
  definitionLines: /^[A-Za-z_].{0,200}/gm,
  withoutProse: (text) => text,
};

/** A space in place of each line of `prose`. */
export function blank(prose: string): string {
  return prose.replace(/[^\n]+/g, " ");
}

/** Whether code has neither a call, parameters nor a table. */
export function isArithmetic(code: string): boolean {
  return !/\w\(|[[{]/.test(code);
}
