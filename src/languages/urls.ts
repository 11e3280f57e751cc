// Routes' paths and tests' URLs. Both have holes, so the question is whether some text could fit both.
// `*` is a hole in either, and so are `<name>` and `{name}` in a path.

/** Holes that stay within a segment, and those that need not. */
const [ONE, MANY] = ["\x01", "\x02"];

export interface UrlMatch {
  readonly isPrefix?: boolean;
  /** Unknown parts may hold slashes. Otherwise they are one segment in a URL, and nothing at the start of a route. */
  readonly isLoose?: boolean;
}

export function mayMatch(url: string, path: string, { isPrefix, isLoose }: UrlMatch = {}): boolean {
  const route = path
    .replace(/^\/\*\/?/, isLoose ? MANY : "/")
    .replace(/<path:\w*>|\{\w+:path\}|\*/g, MANY)
    .replace(/<[^<>]*>|\{[^{}]*\}/g, ONE);
  const text = url
    .replace(/^https?:\/\/[^/]*|[?#].*/g, "")
    .replace(/^\*/, MANY)
    .replaceAll("*", isLoose ? MANY : ONE);
  const [a, b] = [trimmed(text), trimmed(route)];
  return overlap(a, b) || (isPrefix === true && overlap(a, `${b}/${MANY}`));
}

/** Frameworks redirect between the forms with and without a final slash. */
function trimmed(path: string): string {
  return path.replace(/\/$/, "");
}

/** Whether some text fits both. It goes through each pair of positions once. */
function overlap(a: string, b: string): boolean {
  const takes = (hole: string | undefined, letter: string | undefined) =>
    letter !== undefined && (hole === MANY || (hole === ONE && letter !== "/"));
  const isHole = (letter: string | undefined) => letter === ONE || letter === MANY;
  const width = b.length + 1;
  const reached = new Set([0]);
  for (const state of reached) {
    const [i, j] = [Math.floor(state / width), state % width];
    if (isHole(a[i]) || takes(b[j], a[i])) reached.add(state + width);
    if (isHole(b[j]) || takes(a[i], b[j])) reached.add(state + 1);
    if (a[i] !== undefined && a[i] === b[j]) reached.add(state + width + 1);
  }
  return reached.has(a.length * width + b.length);
}
