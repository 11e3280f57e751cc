// Where a host is to show a finding. Hosts show only lines in the diff, so an indirect finding goes on its anchor.
import type { ClassifiedFinding, Excerpts } from "../../classify/result.ts";

export interface HostSite {
  readonly path: string;
  readonly line: number;
  /** It is not the finding's own place, which must then be named. */
  readonly isIndirect: boolean;
  /** It is a `+` line, the only kind that is sure to be in a host's diff. */
  readonly isAdded: boolean;
}

/** In the request's own last commit. Always one line: a host may hide a range of which any line is outside the diff. */
export function siteOf(finding: ClassifiedFinding, excerpts: Excerpts): HostSite {
  const site = siteAtHead(finding, excerpts);
  if (!excerpts.hosted) return site;
  const place = excerpts.hosted.placeOf(site);
  return { ...site, ...place, isAdded: site.isAdded && place !== undefined && excerpts.hosted.showsLines(site.path) };
}

/** A place as the request's own last commit has it, where it does. */
export function onRequest<Item extends { readonly path: string; readonly line?: number }>(
  item: Item,
  excerpts: Excerpts,
): Item {
  const place = excerpts.hosted?.placeOf({ path: item.path, line: item.line ?? 1 });
  return place ? { ...item, path: place.path, line: item.line && place.line } : item;
}

/** In the commit that was judged. */
export function siteAtHead(finding: ClassifiedFinding, excerpts: Excerpts): HostSite {
  const { anchor } = finding;
  // A deletion at the end of a file is anchored one past its last line. A deleted file has no line at all.
  const candidates = anchor ? [anchor, { path: anchor.path, line: anchor.line - 1 }] : [];
  const shown = candidates.find(({ path, line }) => excerpts.line(path, line) !== undefined);
  if (!shown) return { path: finding.path, line: finding.line ?? 1, isIndirect: false, isAdded: false };
  const { path, line } = shown;
  // Of a submodule, a host's diff has only the commit id.
  const isAdded = excerpts.isAdded(path, line) && !excerpts.isInSubmodule(path);
  return { path, line, isIndirect: !isOn(finding, path, line), isAdded };
}

/** Whether a line is one of the finding's own. */
export function isOn(finding: ClassifiedFinding, path: string, line: number): boolean {
  const { line: first, endLine: last = first } = finding;
  return path === finding.path && (first ?? line) <= line && line <= (last ?? line);
}
