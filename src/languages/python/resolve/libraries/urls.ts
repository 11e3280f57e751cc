// The paths of routes.

/** A route's path from its parts. A regular expression is shown as a path: `^notes/(?P<pk>\d+)$` as `/notes/<pk>`. */
export function pathOf(parts: readonly string[]): string {
  const plain = parts.map((part) => (/^\^|\$$|\(\?/.test(part) ? withoutRegExp(part) : part));
  return `/${plain.join("")}`.replace(/\/{2,}/g, "/");
}

function withoutRegExp(expression: string): string {
  let text = expression.replace(/^\^|\$$/g, "").replace(/\\\./g, "\0");
  // Innermost groups first. A dot takes in slashes too.
  for (let before = ""; before !== text; ) {
    before = text;
    text = text.replace(/\((?:\?P<(\w+)>)?([^()]*)\)[?*+]?/g, (_, name = "", inner: string) =>
      /[./]|<path/.test(inner.replace(/\[[^\]]*\]/g, "")) ? `<path:${name}>` : `<${name}>`,
    );
  }
  return text
    .replace(/\.[*+]/g, "<path:>")
    .replace(/\/\?/g, "/")
    .replaceAll("\0", ".")
    .replaceAll("\\", "");
}

/** `<int:pk>` and `<pk>`; `{pk:int}` and `{pk}`; `(?P<pk>\d+)`, with groups one deep. */
const HOLE =
  /\(\?P<(?<group>\w+)>(?<pattern>(?:[^()]|\([^()]*\))*)\)|<(?:(?<before>[^<>:]+):)?(?<angled>\w+)>|\{(?<braced>[a-z_]\w*)(?::(?<after>\w+))?\}/gi;
const CONVERTER_OF_PATTERN = new Map([
  [".+", "<path>"],
  [".*", "<path>"],
  ["[^/]+", "<str>"],
  ["\\d+", "<int>"],
  ["[0-9]+", "<int>"],
]);

/** By their names, the holes in a route's parts: each as its `<converter>`, or else its regular expression. */
export function holesIn(parts: readonly string[]): Map<string, string> {
  const holes = parts.flatMap((part) => [...part.matchAll(HOLE)]);
  return new Map(
    holes.map(({ groups: { group, pattern, before, angled, braced = "", after = "str" } = {} }) => [
      group ?? angled ?? braced,
      pattern === undefined ? `<${before ?? after}>` : (CONVERTER_OF_PATTERN.get(pattern) ?? pattern),
    ]),
  );
}
