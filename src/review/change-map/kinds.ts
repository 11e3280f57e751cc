// What sort of change a hunk is. Whatever cannot be shown to be harmless is behaviour.

import type { Comparison } from "../../change/comparison.ts";
import { pathOf } from "../../git/paths.ts";
import type { FileChange } from "../../git/types.ts";
import { innermostSymbol, isAnonymous } from "../../graph/enclosing.ts";
import { isTestFile } from "../../graph/test-code.ts";
import type { Conventions } from "../../languages/conventions.ts";
import { conventionsOf } from "../../languages/registry.ts";
import { pathMatcher } from "../globs.ts";
import type { HunkSide, HunkSides } from "./sides.ts";

export const HUNK_KINDS = ["behaviour", "test", "docs", "generated", "formatting"] as const;
export type HunkKind = (typeof HUNK_KINDS)[number];

export function kindLookup(comparison: Comparison): (change: FileChange, sides: HunkSides) => HunkKind {
  const { base, head, change: whole } = comparison;
  base.snapshot.preload(whole.files.flatMap((file) => file.base?.path ?? []));
  head.snapshot.preload(whole.files.flatMap((file) => file.head?.path ?? []));
  const isDeclaredGenerated = generatedByAttributes(base.snapshot.lines(".gitattributes"));

  return (change, sides) => {
    const path = pathOf(change);
    // A file cannot talk itself out of a review by gaining a mark, unless it is new.
    const top = (change.base ? sides.base : sides.head).fileLines.slice(0, MARK_LINES);
    if (isDeclaredGenerated(path) || GENERATED_PATH.test(path) || top.some((line) => GENERATED_MARK.test(line))) {
      return "generated";
    }
    const isCode = (head.snapshot.languageOf(path) ?? base.snapshot.languageOf(path)) !== undefined;
    const isRead = isCode && !head.snapshot.whyUnread(path) && !base.snapshot.whyUnread(change.base?.path ?? path);
    const harmless =
      change.hunks.length === 0 ? kindOfLineless(change) : kindOfEdit(sides, isRead ? conventionsOf(path) : undefined);
    if (harmless) return harmless;
    if (!isCode && DOCS_PATH.test(path)) return "docs";
    return isTestFile(path) ? "test" : "behaviour";
  };
}

const MARK_LINES = 10;
const GENERATED_MARK = /@generated\b|\bDO NOT EDIT\b|\b(?:file|code) (?:is|was) (?:auto-?|automatically )generated\b/;
const GENERATED_PATH =
  /\.lock$|-lock\.(json|yaml)$|(^|\/)go\.sum$|\.min\.(js|css)$|\.pb\.(cc|h|go)$|_pb2(_grpc)?\.pyi?$/;
const DOCS_PATH = new RegExp(
  [
    String.raw`\.(md|markdown|mdx|rst|adoc|dox)$`,
    String.raw`(^|/)docs?/(?!.*requirements).*\.(txt|html?|png|jpe?g|gif|svg|pdf)$`,
    String.raw`(^|/)(readme|license|copying|notice|authors|changelog|changes|news)(\.txt)?$`,
  ].join("|"),
  "i",
);

/** Text that differs while no line does has other line endings. */
function kindOfLineless({ base, head, opaque }: FileChange): HunkKind | undefined {
  const isSameFile = base?.kind === "file" && head?.kind === "file" && base.path === head.path;
  return isSameFile && !opaque && base.executable === head.executable ? "formatting" : undefined;
}

function kindOfEdit({ base, head }: HunkSides, conventions: Conventions | undefined): HunkKind | undefined {
  // Without a grammar, indentation and inner spaces may mean something.
  if (!conventions) return filledLines(base) === filledLines(head) ? "formatting" : undefined;
  const isSame = (ignoredLine?: RegExp): boolean =>
    codeOf(base, conventions, ignoredLine) === codeOf(head, conventions, ignoredLine);
  if (withoutSpaces(base) !== withoutSpaces(head)) return isSame() ? "docs" : undefined;
  // Such a line is a statement of its own or not, depending on the layout.
  return isSame(conventions.lexicon.blockLine) ? "formatting" : undefined;
}

/** Equal for the same tokens in the same order, guards and symbols. Comments and documentation do not count. */
function codeOf({ statements, symbols, fileLines }: HunkSide, conventions: Conventions, ignoredLine?: RegExp): string {
  const textOf = (line: number): string => fileLines[line - 1] ?? "";
  const isDocumentation = (line: number): boolean =>
    conventions.isDocumentation?.(textOf(line), textOf(line - 1)) ?? false;
  return statements
    .filter(({ startLine }) => !isDocumentation(startLine) && !ignoredLine?.test(textOf(startLine)))
    .map(({ digest, context, startLine }) => {
      const owner = innermostSymbol(symbols, startLine, (symbol) => !isAnonymous(symbol));
      return `${digest} ${context} ${owner?.qualifiedName}`;
    })
    .join("\n");
}

function filledLines({ lines }: HunkSide): string {
  return lines.flatMap((line) => line.trimEnd() || []).join("\n");
}

function withoutSpaces({ lines }: HunkSide): string {
  return lines.join("").replace(/\s/g, "");
}

/** By the `linguist-generated` lines of the root's `.gitattributes`, of which the last that matches decides. */
function generatedByAttributes(lines: readonly string[]): (path: string) => boolean {
  const rules = lines.flatMap((line) => {
    const [pattern = "", ...attributes] = line.trim().split(/\s+/);
    const setting = attributes.find((attribute) => attribute.includes("linguist-generated"));
    if (!setting || /^[#!]/.test(pattern)) return [];
    return { matches: pathMatcher([pattern]), isGenerated: /^linguist-generated(=true)?$/.test(setting) };
  });
  return (path) => rules.findLast(({ matches }) => matches(path))?.isGenerated ?? false;
}
