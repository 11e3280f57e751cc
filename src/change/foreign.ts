// What a change does outside the languages that we read: other languages, submodules and links.
import { posix } from "node:path";
import type { Limit } from "../contract/limits.ts";
import { functionsNamed } from "../graph/hidden-edges.ts";
import type { Place } from "../graph/steps.ts";
import { LANGUAGES } from "../languages/registry.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { calledWordsOf, wordsOf } from "../languages/text.ts";
import type { Snapshot } from "../store/snapshot.ts";
import type { Comparison } from "./comparison.ts";
import type { Start } from "./starts/start.ts";

interface ForeignLanguage {
  readonly name: string;
  readonly extensions: string;
  /** Those of our languages whose functions it calls directly, by name. */
  readonly calls?: readonly string[];
  /** The names by which a line may call. Default: those before a parenthesis. */
  readonly namesIn?: (line: string) => string[];
  /** It can call methods and constructors, and not only free functions. */
  readonly hasObjects?: true;
  /** It starts programs of ours by their path or module. */
  readonly runsScripts?: true;
}

/** Files without an extension, told by their `#!` line. Our languages go by the path alone. */
const PYTHON_SCRIPT: ForeignLanguage = {
  name: "a Python script without an extension",
  extensions: "",
  calls: ["python"],
  hasObjects: true,
};
const XML_MODEL: ForeignLanguage = { name: "an F Prime XML model", extensions: "" };
const OTHER_SCRIPT: ForeignLanguage = { name: "a script", extensions: "", runsScripts: true };

/** Any other file that is neither here nor in one of our languages is taken for prose or data. */
const FOREIGN_LANGUAGES: readonly ForeignLanguage[] = [
  { name: "Assembly", extensions: "s sx asm", calls: ["cpp"], namesIn: labelsIn },
  { name: "QML", extensions: "qml", calls: ["cpp", "python"], namesIn: membersIn, hasObjects: true },
  { name: "a C dialect", extensions: "m mm cu cuh cl hip ino y yy l ll re i", calls: ["cpp"] },
  { name: "Cython", extensions: "pyx pxd pxi", calls: ["cpp", "python"] },
  { name: "a notebook", extensions: "ipynb", calls: ["python"], hasObjects: true },
  { name: "Ada", extensions: "adb ads", calls: ["cpp"] },
  { name: "C#", extensions: "cs", calls: ["cpp"] },
  { name: "Fortran", extensions: "f f77 f90 f95 f03 for", calls: ["cpp"] },
  { name: "Go", extensions: "go", calls: ["cpp"] },
  { name: "Rust", extensions: "rs", calls: ["cpp"] },
  { name: "Swift", extensions: "swift", calls: ["cpp"] },
  { name: "Zig", extensions: "zig", calls: ["cpp"] },
  { name: "Dart", extensions: "dart" },
  { name: "Elixir or Erlang", extensions: "ex exs erl" },
  { name: "Haskell", extensions: "hs" },
  { name: "a JVM language", extensions: "java kt kts scala groovy clj" },
  { name: "a Vue, Svelte or Astro component", extensions: "vue svelte astro", calls: ["typescript"], namesIn: boundIn },
  { name: "minified or installed JavaScript", extensions: "js mjs cjs" },
  { name: "Julia", extensions: "jl" },
  { name: "Lua", extensions: "lua" },
  { name: "OCaml", extensions: "ml mli" },
  { name: "Perl", extensions: "pl pm" },
  { name: "PHP", extensions: "php" },
  { name: "R", extensions: "r" },
  { name: "Ruby", extensions: "rb" },
  { name: "a shell language", extensions: "sh bash zsh ps1 bat cmd", runsScripts: true },
];

const BY_EXTENSION = new Map(
  FOREIGN_LANGUAGES.flatMap((language) =>
    language.extensions.split(" ").map((extension) => [`.${extension}`, language]),
  ),
);

export function foreignLimits(comparison: Comparison): Limit[] {
  preloadScripts(comparison);
  return comparison.change.files.flatMap(({ base, head, opaque }): Limit | never[] => {
    const path = head?.path ?? base?.path ?? "";
    const kinds = [base?.kind, head?.kind];
    if (kinds.includes("absent-submodule")) {
      const remedy = "Run `git submodule update --init --recursive`, and fetch both of its commits.";
      return { kind: "submodule", path, message: `This submodule changed, but its content is not here. ${remedy}` };
    }
    if (kinds.includes("link"))
      return { kind: "link", path, message: "This link changed, so code that uses it may now run other code." };
    if (opaque && comparison.head.snapshot.languageOf(path)) {
      return {
        kind: "unread-file",
        path,
        message: "This file changed, but is binary or too large to compare by line.",
      };
    }
    const language = base?.oid === head?.oid ? undefined : foreignLanguageOf(comparison, path);
    if (!language) return [];
    return { kind: "unsupported-language", path, message: `Changed code in ${language.name} was not analysed.` };
  });
}

/** Foreign code that names a function of ours on an added line may be calling it. */
export function foreignStarts(comparison: Comparison): Start[] {
  const { snapshot } = comparison.head;
  preloadScripts(comparison);
  return comparison.files.flatMap(({ head }) => {
    const foreign = head && foreignLanguageOf(comparison, head.path);
    if (!head || !(foreign?.calls || foreign?.runsScripts)) return [];
    const named = (text: string) =>
      foreign.runsScripts ? scriptsNamed(snapshot, text) : calleesOf(snapshot, foreign, text);
    return snapshot.lines(head.path).flatMap((text, i) => {
      const anchor = { path: head.path, line: i + 1 };
      const symbols = head.diff.isChanged(anchor.line) ? named(text) : [];
      return symbols.map((symbol): Start => ({ symbol, reason: "unclear", anchor }));
    });
  });
}

function calleesOf(snapshot: Snapshot, foreign: ForeignLanguage, line: string): CodeSymbol[] {
  const { calls = [], namesIn = calledWordsOf, hasObjects } = foreign;
  return LANGUAGES.filter(({ name }) => calls.includes(name)).flatMap((language) =>
    namesIn(line).flatMap((word) => {
      const functions = functionsNamed(snapshot, language, word);
      // What the compiler has mangled can be any function of that name.
      if (!hasObjects) return functions.filter((each) => line.includes("_Z") || isPublicAndFree(each));
      const files = snapshot.sources(language).declaring(word);
      const constructors = files.flatMap(({ symbols }) =>
        symbols.filter((each) => each.kind === "function" && language.conventions.usedAs?.(each) === word),
      );
      return [...functions, ...constructors].filter(({ path }) => snapshot.tree.entries.has(path));
    }),
  );
}

function isPublicAndFree({ name, qualifiedName, visibility }: CodeSymbol): boolean {
  return name === qualifiedName && !visibility;
}

/** Any word of assembly may be a function: as it stands, with an underscore before it, or mangled as `_ZN3hal4initEv`. */
function labelsIn(line: string): string[] {
  return wordsOf(line.replace(/\/\*.*?(?:\*\/|$)|\/\/.*/g, " ")).flatMap((word) => {
    if (!/^_+Z/.test(word)) return word.startsWith("_") ? [word, word.slice(1)] : word;
    const parts = [...word.matchAll(/\d+/g)];
    return parts.map(({ 0: length, index }) => word.slice(index + length.length).slice(0, Number(length)));
  });
}

/** `backend.save()` calls `save`. The property in `backend.level = 1` is read by `level` and written by `setLevel`. */
function membersIn(line: string): string[] {
  const members = Array.from(line.matchAll(/\b[a-z]\w*\.(\w)(\w*)(\s*=(?!=))?/g), ([, first = "", rest, isAssigned]) =>
    isAssigned ? `set${first.toUpperCase()}${rest}` : first + rest,
  );
  return [...new Set([...calledWordsOf(line), ...members])];
}

/** A template also runs what it binds: `@click="save"`, `on:click={save}`. */
function boundIn(line: string): string[] {
  const bound = Array.from(
    line.matchAll(/(?:(?:@|v-|\s:)[\w.:-]*=["']|=\{)\s*([\w$]+)\s*["'}]/g),
    ([, name = ""]) => name,
  );
  return [...new Set([...calledWordsOf(line), ...bound])];
}

/** What runs in `python tools/sync.py`, `python -m tools.sync` or `node tools/sync.js`. */
function scriptsNamed(snapshot: Snapshot, line: string): CodeSymbol[] {
  const words = line.replace(/(?:^|\s)#.*/, "").matchAll(/\s-m\s+([\w.]+)|(?<![\w/-])([\w/-]+\.(?:py|[cm]?[jt]s))\b/g);
  const endings = [...words].flatMap(([, module, path = ""]) =>
    module ? [".py", "/__main__.py"].map((suffix) => `/${module.replaceAll(".", "/")}${suffix}`) : `/${path}`,
  );
  if (endings.length === 0) return [];
  // `$ROOT/tools/sync.py` has more folders than the tree, and `./sync.py` may have fewer.
  const isNamed = (path: string) =>
    endings.some((ending) => `/${path}`.endsWith(ending) || ending.endsWith(`/${path}`));
  const symbols = snapshot.sourcePaths.filter(isNamed).flatMap((path) => snapshot.file(path)?.symbols ?? []);
  return symbols.filter(({ kind, entryPoint }) => kind === "file" || entryPoint === "main");
}

/** For a path in a foreign language: a change to code in that language, which might reach it. */
export function foreignChangeNear(comparison: Comparison, path: string): Place | undefined {
  const language = foreignLanguageOf(comparison, path);
  if (!language) return undefined;
  const changed = comparison.files.flatMap(({ base, head }) => {
    const isEdited = head && [base, head].some((side) => side?.diff.changedSpans.length);
    return isEdited && foreignLanguageOf(comparison, head.path) === language ? head : [];
  });
  const nearest = changed.find((file) => file.path === path) ?? changed[0];
  return nearest && { path: nearest.path, line: nearest.diff.nearestHunk(1) };
}

function foreignLanguageOf({ base, head }: Comparison, path: string): ForeignLanguage | undefined {
  if (head.snapshot.excludes(path)) return undefined;
  if (head.snapshot.languageOf(path) ?? base.snapshot.languageOf(path)) return undefined;
  if (path.endsWith("Ai.xml")) return XML_MODEL;
  if (posix.extname(path)) return BY_EXTENSION.get(posix.extname(path).toLowerCase());
  const [first = ""] = head.snapshot.lines(path);
  if (!first.startsWith("#!")) return undefined;
  return first.includes("python") ? PYTHON_SCRIPT : OTHER_SCRIPT;
}

function preloadScripts({ head, files }: Comparison): void {
  head.snapshot.preload(files.flatMap((file) => file.head?.path ?? []).filter((path) => !posix.extname(path)));
}
