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
