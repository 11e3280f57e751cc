// Path patterns as attribute and instruction files write them.
import { createRequire } from "node:module";
import type picomatch from "picomatch";

/** A pattern with no slash matches in any folder; any other starts at the root. */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  const rooted = patterns.map((pattern) => (pattern.includes("/") ? pattern.replace(/^\.?\//, "") : `**/${pattern}`));
  const compile: typeof picomatch = createRequire(import.meta.url)("picomatch");
  const matches = compile(rooted.filter(Boolean), { dot: true });
  return (path) => matches(path);
}
