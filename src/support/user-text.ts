// Reports, settings and documents as people and their tools save them. Source code is read more strictly.
import { isUtf8 } from "node:buffer";

/** From UTF-8, UTF-16 or Latin-1, with line feeds only and no byte order mark. */
export function plainText(content: Buffer | string): string {
  const text = typeof content === "string" ? content : decodeBytes(content);
  // Concatenated files have a byte order mark at the start of each.
  return text.replace(/\r\n?/g, "\n").replace(/^\uFEFF+/gm, "");
}

function decodeBytes(bytes: Buffer): string {
  const utf16 = utf16Of(bytes);
  if (utf16) return new TextDecoder(utf16).decode(bytes);
  if (isUtf8(bytes)) return bytes.toString("utf8");
  // Compilers echo source lines as they are, so one Latin-1 comment must not spoil the lines around it.
  return bytes.toString("latin1").replace(/[\x80-\xff]+/g, (run) => {
    const raw = Buffer.from(run, "latin1");
    return isUtf8(raw) ? raw.toString("utf8") : run;
  });
}

/** Every format starts with an ASCII character, so a zero byte gives away UTF-16 that has no mark. */
export function utf16Of([first, second]: Buffer): "utf-16le" | "utf-16be" | undefined {
  if ((first === 0xff && second === 0xfe) || second === 0) return "utf-16le";
  return (first === 0xfe && second === 0xff) || first === 0 ? "utf-16be" : undefined;
}

/** The name of a field without what does not count in it: case, spaces, hyphens and underscores. */
export function looseName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}
