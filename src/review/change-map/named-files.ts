// The templates, queries and data files that changed code names. No value is followed there, so a reviewer has to look:
//   return render(request, "form.html", context)
import { posix } from "node:path";
import type { Span } from "../../languages/facts.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { groupBy, lazy } from "../../support/collections.ts";

const QUOTED_NAME = /["'`](?:\.{0,2}\/)*([\w@./-]{1,200}\.\w{1,10})["'`]/g;
/** A name that more files have says nothing. */
const MAX_NAMESAKES = 3;

export function namedFilesLookup(snapshot: Snapshot): (path: string, spans: readonly Span[]) => string[] {
  const byName = lazy(() => groupBy(snapshot.tree.entries.keys(), (path) => posix.basename(path)));
  const isNoCode = (path: string): boolean => {
    const language = snapshot.languageOf(path);
    return !language || language.hasOutline?.(language.dialectOf(path) ?? "") === false;
  };
  const filesCalled = (name: string): string[] => {
    const paths = (byName().get(posix.basename(name)) ?? []).filter((path) => `/${path}`.endsWith(`/${name}`));
    return paths.length > MAX_NAMESAKES ? [] : paths.filter(isNoCode);
  };
  return (path, spans) => {
    const lines = spans.flatMap(({ startLine, endLine }) => snapshot.lines(path).slice(startLine - 1, endLine));
    const names = lines.flatMap((line) => [...line.matchAll(QUOTED_NAME)].map(([, name = ""]) => name));
    return [...new Set(names.flatMap(filesCalled))];
  };
}
