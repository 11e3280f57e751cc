// The macros that a build file gives to C and C++. Nothing is run: the notations share enough to be read as text.
import type { BuildMacro } from "../conventions.ts";

const KCONFIG = /(?:^|\/)Kconfig[^/]*$/;
const CONFIGURATION = /\.conf(?:ig)?$|defconfig$|(?:^|\/)sdkconfig[^/]*$/;
const SCRIPT =
  /(?:^|\/)(?:CMakeLists\.txt|CMakePresets\.json|(?:GNUm|[Mm])akefile[^/]*|Kbuild|meson\.build|BUILD|SCons\w+|setup\.py|platformio\.ini|configure\.ac|\.bazelrc|(?:build|compile|make)[^/]*\.sh)$|\.(?:cmake|mk|mak|bazel|bzl|gni?|gypi?|pr[io]|vcxproj|props)$/;

export function buildReaderOf(path: string): ((lines: readonly string[]) => BuildMacro[]) | undefined {
  if (KCONFIG.test(path)) return ofKconfig;
  if (CONFIGURATION.test(path)) return ofConfiguration;
  return SCRIPT.test(path) ? (lines) => ofScript(lines.map((line) => line.replace(/(?:^|\s)#.*/, ""))) : undefined;
}

const TEMPLATE = /\.[hH]\w*[._](?:in|cmake\w*|meson|tmpl|template)$/;
/** `-DDMA=$(DMA)`, `#define DMA @DMA@`, `#cmakedefine DMA`, or the `#undef DMA` that Autoconf fills in. */
const EXPORT = /(?:[-/]D ?|\b)(\w+)=[\\"']*\$|#\s*(?:\w*define(?:01)?|undef)\s+(\w+)/g;

export function exportReaderOf(path: string): ((lines: readonly string[]) => string[]) | undefined {
  return SCRIPT.test(path) || TEMPLATE.test(path) ? exportsIn : undefined;
}

function exportsIn(lines: readonly string[]): string[] {
  return lines.flatMap((text) => [
    ...Array.from(text.matchAll(EXPORT), ([, flag, directive]) => flag ?? directive ?? ""),
    // A loop or a function makes flags of the names that it is given.
    ...(/\$[({](?:foreach|call|addprefix)\s/.test(text) ? (text.match(/\w+/g) ?? []) : []),
  ]);
}

/** `CONFIG_DMA=y`, and `# CONFIG_DMA is not set`. */
function ofConfiguration(lines: readonly string[]): BuildMacro[] {
  return lines.flatMap((text, index) => {
    const [, name, value = "n"] = /^(?:# (?=\w+ is not set))?(CONFIG_\w+)(?:=(.*\S)| is not set)/.exec(text) ?? [];
    return name ? { name, value: valueOfSwitch(value), line: index + 1, scope: "" } : [];
  });
}

/** What `default`, `select` and `imply` turn on. */
function ofKconfig(lines: readonly string[]): BuildMacro[] {
  let entry = "";
  return lines.flatMap((text, index) => {
    entry = /^\s*(?:menu)?config\s+(\w+)/.exec(text)?.[1] ?? (/^\s*choice\b/.test(text) ? "" : entry);
    const [, keyword, operand = "", condition = ""] =
      /^\s*(default|def_bool|select|imply)\s+("[^"]*"|\S+)\s*(if\s.*|#.*)?$/.exec(text) ?? [];
    // The default of a choice names one of its entries.
    const isOwn = entry !== "" && keyword?.startsWith("def");
    const value = isOwn ? valueOfSwitch(operand) : "1";
    if (!keyword || value === null || (!isOwn && /\W/.test(operand))) return [];
    const scope = `${isOwn ? "" : entry} ${condition.replace(/#.*/, "").trim()}`;
    return { name: `CONFIG_${isOwn ? entry : operand}`, value, line: index + 1, scope };
  });
}

function valueOfSwitch(text: string): string | null {
  if (/^(?:n|no|off|false)$/i.test(text)) return null;
  return /^(?:y|m|yes|on|true)$/i.test(text) ? "1" : text;
}

/** `option(DMA "…" ON)`, `set(DMA 1)`, `DMA ?= 1`, `conf.set('DMA', true)` or `AC_DEFINE([DMA], [1])`. */
const VARIABLE =
  /(?:\b(?:option|set|set10|AC_DEFINE)\s*\(\s*['"[]?(\w+)['"\]]?[\s,]+(?:"[^"]*"\s+)?\[?|^[ \t]*(\w+)[ \t]*[?:]?=[ \t]*)(\d+|on|off|true|false|yes|no|y|n)\b(?!\.)/gim;

/** `unit_tests`, `TEST_CFLAGS` or `ParserTest`. */
const TEST_TARGET = /(?<![A-Za-z])(?:(?:unit)?tests?|(?:UNIT)?TESTS?)(?![A-Za-z])|Tests?(?![a-z])/;

function ofScript(lines: readonly string[]): BuildMacro[] {
  const text = lines.join("\n");
  let [line, counted] = [1, 0];
  const variables = Array.from(
    text.matchAll(VARIABLE),
    ({ 0: whole, 1: called, 2: assigned, 3: value = "", index }) => {
      for (; counted < index + whole.length; counted++) if (text[counted] === "\n") line++;
      const name = called ?? assigned ?? "";
      // Builds in the style of Kconfig export all of these.
      const needsExport = !called && !name.startsWith("CONFIG_");
      return { name, value: valueOfSwitch(value), line, scope: "", isVariable: true, needsExport };
    },
  );
  const branches = new Branches(variables);
  const lists = new Lists();
  const defined = lines.flatMap((each, index) => {
    branches.read(each);
    return lists.read(each).map(({ name, value, owner }): BuildMacro => {
      const scope = `${owner} ${branches.conditions()}`;
      return { name, value, line: index + 1, scope, isOff: branches.isOff(), isForTests: TEST_TARGET.test(owner) };
    });
  });
  return [...variables.filter(({ value }) => value !== null), ...defined];
}

const BRANCH = /^\s*(?:\}\s*)?(else\s*if\w*|elif|if(?:n?eq|n?def)?|else|endif|fi)\b(.*)/i;
/** `if(NOT DMA)`, `ifdef DMA` or `ifeq ($(DMA),1)`, without its spaces and brackets. */
const SWITCH_TEST = /^(?:else|el)?if(n?)(?:eq|def)?(NOT)?(\w+?)(?:,(\w+))?$/i;

/** The conditions around a line of CMake, Make, Meson or a shell. */
class Branches {
  /** The variables that the file sets once, to what their users get by default. */
  readonly #switches = new Map<string, boolean | undefined>();
  /** For each open `if`, its tests so far. */
  readonly #open: string[][] = [];

  constructor(variables: readonly BuildMacro[]) {
    for (const { name, value } of variables)
      this.#switches.set(name, this.#switches.has(name) ? undefined : isOn(value));
  }

  read(line: string): void {
    const [, keyword = "", rest = ""] = BRANCH.exec(line) ?? [];
    const test = keyword + (/^else$/i.test(keyword) ? "" : rest);
    // No line is sure to close an `if` that has braces or is Python's.
    if (/[{:]\s*$|\b(?:endif|fi)\b/.test(rest)) return;
    if (/^if/i.test(keyword)) this.#open.push([]);
    if (/^(?:endif|fi)$/i.test(keyword)) this.#open.pop();
    else if (keyword) this.#open.at(-1)?.push(test.replace(/[\s(){}$"']/g, ""));
  }

  conditions(): string {
    return this.#open.join(" ");
  }

  isOff(): boolean {
    return this.#open.some((tests) => tests.some((test, index) => this.#holds(test) === index < tests.length - 1));
  }

  #holds(test: string): boolean | undefined {
    const [, negation, not, name = "", wanted = "1"] = SWITCH_TEST.exec(test) ?? [];
    const value = this.#switches.get(name);
    return value === undefined ? undefined : (value === isOn(valueOfSwitch(wanted))) === !(negation || not);
  }
}

function isOn(value: string | null): boolean {
  return value !== null && value !== "0";
}

/** A bracket, a reference to a variable, or a word with any flag before it and any value after it. */
const TOKEN =
  /[()[\]]|\$[({]\w+[)}]|(?<![\w./)}-])([-/][DU] ?)?([A-Za-z_]\w*)(?:=((?:\$[({]\w+[)}]|\\?"[^"\s,]+"|[^\s"';,<>)\]])+))?/g;
/** What heads a list of bare names: `target_compile_definitions`, `DEFINES`, `<PreprocessorDefinitions>`. */
const LIST = /defin(?:e|ition)s$|^define_macros$|(?:^|_)[cC]?DEFS$/i;
/** What may begin a statement that holds a compiler's flags. */
const COMPILING = /flags|opt|def|arg|cc|cxx|cpp|clang|^[cg]$|^(?:set|list)$/i;
const KEYWORD = /^(?:PRIVATE|PUBLIC|INTERFACE|APPEND)$/;

/** Finds `-DNAME=value` anywhere, and `NAME=value` in a list of definitions. */
class Lists {
  #depth = 0;
  /** The depth of the word that began the open list. */
  #list: number | undefined;
  /** The first words of the statement, which say whose flags these are: `TEST_CFLAGS`, or a command and its target. */
  #head: string[] = [];

  read(line: string): { name: string; value: string | null; owner: string }[] {
    const found = [];
    for (const [token, flag, name = "", value] of line.matchAll(TOKEN)) {
      if ("([".includes(token)) this.#depth++;
      else if (")]".includes(token)) this.#close();
      else if (!flag && this.#head.length < (this.#head[0]?.startsWith("target_") ? 2 : 1))
        this.#head.push(name || token);
      else if (flag ? this.#isCompilers(flag, name, value) : this.#isListed(name))
        found.push({ name, value: flag?.includes("U") ? null : (value ?? "1"), owner: this.#head.join() });
      if (LIST.test(name)) this.#list = this.#depth;
    }
    if (this.#depth === 0 && !/\\\s*$/.test(line)) [this.#list, this.#head] = [undefined, []];
    return found;
  }

  /** Other programs have a `-D` too: `install -D server`. */
  #isCompilers(flag: string, name: string, value: string | undefined): boolean {
    return !flag.endsWith(" ") || value !== undefined || /[A-Z]/.test(name) || COMPILING.test(this.#head[0] ?? "");
  }

  #isListed(name: string): boolean {
    return this.#list !== undefined && /[A-Z]{2}/.test(name) && !KEYWORD.test(name) && !LIST.test(name);
  }

  #close(): void {
    this.#depth = Math.max(0, this.#depth - 1);
    if (this.#depth <= (this.#list ?? -1)) this.#list = undefined;
  }
}
