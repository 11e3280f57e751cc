// One review guide: its topics, and what each of its links is to a reviewer.
import { posix } from "node:path";
import { uniqueBy } from "../../support/collections.ts";
import { decodePercents } from "../../support/uri.ts";
import type { Documents } from "./documents.ts";
import { linksOf, type Section, sectionsOf, slugOf } from "./markdown.ts";

export interface Guide {
  readonly path: string;
  readonly topics: readonly string[];
  /** Clauses that the guide delegates to, and that bind as it does. */
  readonly policies: readonly Clause[];
  /** Whole documents, for orientation only. */
  readonly context: readonly ContextLink[];
  readonly skippedLinks: readonly SkippedLink[];
}

/** One section of a document. */
export interface Clause {
  readonly path: string;
  readonly anchor: string;
  readonly text: string;
}

export interface ContextLink {
  readonly path: string;
  readonly status: "readable" | "missing" | "unreadable";
  readonly sha256: string | null;
}

export interface SkippedLink {
  readonly path: string;
  readonly anchor?: string;
  readonly reason: string;
}

export function readGuide(documents: Documents, named: string): Guide {
  const { path, lines } = documents.require(named, "a guide of the routing table");
  const links = linksOf(lines).flatMap(({ target, line }) => {
    const [, file, anchor] = /^(?![a-z][\w+.-]*:|\/)([^#]+\.md)(?:#(.*))?$/i.exec(decodePercents(target)) ?? [];
    return file ? { path: posix.join(posix.dirname(path), file), anchor, isSupporting: SUPPORTING.test(line) } : [];
  });
  const distinct = (isSupporting: boolean) =>
    uniqueBy(
      links.filter((link) => link.isSupporting === isSupporting),
      (link) => `${link.path}#${link.anchor ?? ""}`,
    );
  return {
    path,
    topics: topicsOf(documents, path, sectionsOf(lines)),
    policies: distinct(false).flatMap(({ path: file, anchor }) =>
      anchor ? readClause(documents, file, anchor, `a policy of ${path}`) : [],
    ),
    context: distinct(false).flatMap(({ path: file, anchor }) => (anchor ? [] : contextAt(documents, file))),
    skippedLinks: distinct(true).map(({ path: file, anchor }) => ({
      path: file,
      ...(anchor && { anchor }),
      reason: "The guide cites it as supporting material, not as a rule.",
    })),
  };
}

export function readClause(documents: Documents, path: string, anchor: string, role: string): Clause {
  const sections = sectionsOf(documents.require(path, role).lines);
  const [section, twin] = sections.filter(({ title }) => slugOf(title) === anchor.toLowerCase());
  const fault = (problem: string, remedy: string) =>
    documents.error(`${path}#${anchor}`, `${problem}, but is ${role}`, remedy);
  if (!section) {
    const anchors = sections.map(({ title }) => `#${slugOf(title)}`).join(", ");
    throw fault("matches no heading", `Correct the anchor: the file has ${anchors || "none"}.`);
  }
  if (twin) throw fault("matches several headings", "Rename one of them.");
  if (section.isEmpty) throw fault("is an empty section", "Fill it in.");
  return { path, anchor, text: `${section.lines.join("\n").trimEnd()}\n` };
}

const SUPPORTING = /supplemental|implementation\/test references/i;

/** The subsections of `## Topics`, or in a guide that has no such section, its own sections. */
function topicsOf(documents: Documents, path: string, sections: readonly Section[]): string[] {
  const main = sections.filter(({ level }) => level === 2);
  const [list, twin] = main.filter(({ title }) => title.toLowerCase() === "topics");
  if (!list) return main.map(({ title }) => title);
  if (twin) throw documents.error(path, "has two `## Topics` sections", "Merge them.");
  const topics = sectionsOf(list.lines).filter(({ level }) => level === 3);
  if (topics.length === 0) throw documents.error(path, "has no `###` topic under `## Topics`", "Add one.");
  const titles = topics.map(({ title }) => title);
  const repeated = titles.find((title, index) => titles.indexOf(title) < index);
  if (repeated) throw documents.error(path, `has the topic "${repeated}" twice`, "Merge or rename them.");
  const empty = topics.find(({ isEmpty }) => isEmpty);
  if (empty) throw documents.error(path, `says nothing under the topic "${empty.title}"`, "Fill it in.");
  return titles;
}

function contextAt(documents: Documents, path: string): ContextLink {
  const document = documents.find(path);
  if (!document) return { path, status: "missing", sha256: null };
  return { path: document.path, status: document.lines ? "readable" : "unreadable", sha256: document.sha256 };
}
