// The routing table, which says which guides apply to which changed paths.
import type { Documents } from "./documents.ts";
import { withoutCode } from "./markdown.ts";

/** Where a routing file is looked for when none is named. */
export const ROUTING_PATHS = [".diffreach/routing.md", ".github/skills/review-pull-request/routing.md"];

export interface GuideRoute {
  /** `*` for every change, or a folder with its closing slash. */
  readonly prefix: string;
  readonly guide: string;
}

export function readRoutes(documents: Documents, path: string): GuideRoute[] {
  const rows = withoutCode(documents.require(path, "the routing file").lines).flatMap((line, index) =>
    line.trimStart().startsWith("|") ? { line: index + 1, cells: cellsOf(line) } : [],
  );
  const [header, rule, ...body] = rows;
  const fault = (line: number, problem: string, remedy: string) =>
    documents.error(`${path}, line ${line},`, problem, remedy);
  if (!header) throw documents.error(path, "holds no table", SHAPE);
  if (header.cells.join("|").toLowerCase() !== "changed path prefix|guide") {
    throw fault(header.line, "is not the heading of a routing table", SHAPE);
  }
  if (!rule?.cells.every((cell) => /^:?-+:?$/.test(cell))) throw fault(header.line + 1, "is not `|---|---|`", SHAPE);
  if (body.length === 0) throw fault(rule.line, "is followed by no row", SHAPE);

  const seen = new Set<string>();
  return body.map(({ line, cells }, index) => {
    if (line !== rule.line + 1 + index) throw fault(line, "is a row outside the table", "Keep all rows together.");
    const [prefix, guide] = cells.map(pathIn);
    if (cells.length !== 2 || !prefix || !guide) throw fault(line, "does not have two filled cells", SHAPE);
    if (prefix !== "*" && !(prefix.endsWith("/") && isPlainPath(prefix.slice(0, -1)))) {
      const remedy = "Write `*`, or a folder from the root with a closing slash and no wildcard, such as `src/net/`.";
      throw fault(line, `has the prefix ${JSON.stringify(prefix)}`, remedy);
    }
    if (!guide.endsWith(".md") || !isPlainPath(guide)) {
      throw fault(line, `has the guide ${JSON.stringify(guide)}`, "Name a `.md` file by its path from the root.");
    }
    if (seen.has(`${prefix}\n${guide}`)) throw fault(line, "repeats an earlier row", "Remove it.");
    seen.add(`${prefix}\n${guide}`);
    return { prefix, guide };
  });
}

export function fires({ prefix }: GuideRoute, path: string): boolean {
  return prefix === "*" || path.startsWith(prefix);
}

const SHAPE = "Write one table headed `| Changed path prefix | Guide |`, with rows such as `| * | docs/review.md |`.";

function cellsOf(row: string): string[] {
  return row
    .trim()
    .replace(/^\||\|$/g, "")
    .split("|")
    .map((cell) => cell.trim().replace(/\s/g, " "));
}

/** Editors put a path in a code span, and escape a lone asterisk. */
function pathIn(cell: string): string {
  return cell.replace(/^`(.*)`$/, "$1").replace(/^\\\*$/, "*");
}

function isPlainPath(path: string): boolean {
  return path.split("/").every((part) => !/^\.{0,2}$|[*?[\]\\]/.test(part));
}
