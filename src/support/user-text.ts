// Files as people and their tools save them.
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** The Encoding Standard's `decode`: UTF-8, or UTF-16 after its byte order mark. A byte that is neither gives U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** A report, setting or document, with line feeds only and no byte order mark. */
export function plainText(content: Uint8Array | string): string {
  const text = typeof content === "string" ? content : decodeText(content);
  // Concatenated files have a byte order mark at the start of each.
  return text.replace(/\r\n?/g, "\n").replace(/^\uFEFF+/gm, "");
}

/** Where carriage returns are a file's only line ends, they become line feeds. Elsewhere lines stay as git counts them. */
export function withLineFeeds(text: string): string {
  const feed = text.indexOf("\n");
  return feed < 0 || feed === text.length - 1 ? text.replace(/\r\n?/g, "\n") : text;
}

/** The name of a field without what does not count in it: case, spaces, hyphens and underscores. */
export function looseName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}
