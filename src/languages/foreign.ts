// The languages that we do not read, and the names by which their code may call ours.
import { posix } from "node:path";
import { calledWordsOf, wordsOf } from "./text.ts";

export interface ForeignLanguage {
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
  { name: "a C dialect", extensions: "m mm cl hip y yy l ll re i", calls: ["cpp"] },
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

/** For a path that is in none of our languages. Undefined for prose and data. */
export function foreignLanguageAt(path: string, firstLine: () => string): ForeignLanguage | undefined {
  if (path.endsWith("Ai.xml")) return XML_MODEL;
  if (posix.extname(path)) return BY_EXTENSION.get(posix.extname(path).toLowerCase());
  if (!firstLine().startsWith("#!")) return undefined;
  return firstLine().includes("python") ? PYTHON_SCRIPT : OTHER_SCRIPT;
}

/** How the paths end that run in `python tools/sync.py`, `python -m tools.sync` or `node tools/sync.js`. */
export function scriptsRunBy(line: string): string[] {
  const words = line.replace(/(?:^|\s)#.*/, "").matchAll(/\s-m\s+([\w.]+)|(?<![\w/-])([\w/-]+\.(?:py|[cm]?[jt]s))\b/g);
  return [...words].flatMap(([, module, path = ""]) =>
    module ? [".py", "/__main__.py"].map((suffix) => `/${module.replaceAll(".", "/")}${suffix}`) : `/${path}`,
  );
}

/** A scheduler's or a server's settings name the functions that it runs. */
export function isConfiguration(path: string): boolean {
  const name = posix.basename(path);
  return /\.(?:ya?ml|toml|ini|cfg|conf|json|env|service|cron)$|^(?:\.env\b|(?:Proc|Docker|Make)file\b|crontab$)/.test(
    name,
  );
}

/** `app.jobs.purge`, for that or `app.jobs:purge`. */
export function dottedNamesIn(line: string): string[] {
  const names = line.replace(/(?:^|\s)#.*/, "").match(/(?<![\w./-])[A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)+/g) ?? [];
  return names.map((name) => name.replace(":", "."));
}

const CODE_ENTRY =
  /^[^#]*(?:operation|handler|task|func|call|hook|method|job|action|entry)\w*["']?\s*[:=]\s*["']?([a-z][a-z\d]*_\w+)["']?,?\s*$/i;

/** The whole value of an entry for code, if that is a name of several words: `operationId: rebuild_index`. */
export function distinctiveValueIn(line: string): string | undefined {
  return CODE_ENTRY.exec(line)?.[1];
}

export function isMangled(line: string): boolean {
  return line.includes("_Z");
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
