// Text for Markdown, where what comes from a repository or a finding must stay text: no markup, link or mention.
import { printable } from "./terminal.ts";

/** Hosts find mentions, references, addresses and emoji after rendering, so only an invisible gap defuses them. */
const GAP = "&#8203;";

/** One line of prose that renders as it reads. */
export function markdownText(text: string): string {
  return printable(text)
    .trim()
    .replace(/[\\`*[\]<~$]|&(?=#|\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&")
    .replace(/^[-+=/>#]|(?<=^\d+)[.)]/, "\\$&")
    .replace(/@|[#!](?=\d)|:(?=\/\/|[\w+-]+:(?!:))(?<!::)|www(?=\.)|GH(?=-\d)/gi, `$&${GAP}`)
    .replaceAll("|", "&#124;");
}

/** One line as a code span, in which nothing is markup. Empty text gives nothing. */
export function markdownCode(text: string): string {
  const line = printable(text).trim();
  const fence = fenceFor(line, 1);
  const padding = line.startsWith("`") || line.endsWith("`") ? " " : "";
  return line && `${fence}${padding}${line}${padding}${fence}`;
}

/** Analysers and reviewers put names in backticks. Those are kept as code, and all else as text. */
export function markdownWithCode(text: string): string {
  const parts = printable(text).split(/`([^`\s][^`]*)`(?!`)/);
  return parts.map((part, i) => (i % 2 === 1 ? markdownCode(part) : part.replace(/\S(.*\S)?/, markdownText))).join("");
}

/** The lines of a fenced block that no content can close. */
export function markdownBlock(lines: readonly string[], language = "text"): string[] {
  const content = lines.map(printable);
  const fence = fenceFor(content.join("\n"), 3);
  return [`${fence}${language}`, ...content, fence];
}

/** Makes one line of Markdown, such as the above give, safe in a table, where a bar ends even a code span. */
function markdownCell(markdown: string): string {
  // Renderers disagree on a bar that already follows a backslash, so the two are parted.
  return markdown.replaceAll("\\|", "\\\u200b|").replaceAll("|", "\\|");
}

/** The lines of a table. Each cell is Markdown. */
export function markdownTable(header: readonly string[], rows: readonly (readonly string[])[]): string[] {
  return [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(markdownCell).join(" | ")} |`);
}

function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 0);
  return "`".repeat(Math.max(shortest, longest + 1));
}
