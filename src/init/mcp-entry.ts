// Adds our server to a client's configuration, and keeps its other entries and its comments.
import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { causeOf, DiffreachError } from "../support/errors.ts";

const NAME = "diffreach";

export interface McpEntry {
  /** The configuration file, in JSON or TOML. */
  readonly path: string;
  /** The key under which it lists servers. */
  readonly table: string;
  readonly server: object;
}

/** `status` is set if there is nothing to write. */
export function withEntry(
  text: string,
  entry: McpEntry,
  force = false,
): { content: string; status?: "unchanged" | "kept" } {
  const { path, table, server } = entry;
  const isToml = path.endsWith(".toml");
  try {
    const read = isToml ? readToml : readJson;
    const present = read(text)?.[table]?.[NAME];
    if (isDeepStrictEqual(JSON.parse(JSON.stringify(present ?? null)), server))
      return { content: text, status: "unchanged" };
    if (present !== undefined && !force) return { content: text, status: "kept" };
    const content = isToml ? inToml(text, entry) : inJson(text, entry);
    read(content);
    return { content };
  } catch (error) {
    throw new DiffreachError(
      `cannot add the MCP server to ${path}: ${causeOf(error)}`,
      `Correct that file, or put ${JSON.stringify(server)} under ${table}.${NAME} yourself.`,
    );
  }
}

type Configuration = Readonly<Record<string, Readonly<Record<string, unknown>> | undefined>> | undefined;

function readJson(text: string): Configuration {
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value;
  throw new SyntaxError(
    `${printParseErrorCode(first.error)} on line ${text.slice(0, first.offset).split("\n").length}`,
  );
}

function readToml(text: string): Configuration {
  return getStaticTOMLValue(parseTOML(text)) as Configuration;
}

function inJson(text: string, { table, server }: McpEntry): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, insertFinalNewline: true };
  const start = text.trim() === "" ? "{}\n" : text;
  return applyEdits(start, modify(start, [table, NAME], server, { formattingOptions }));
}

/** JSON's strings and lists are TOML's too. */
function inToml(text: string, { table, server }: McpEntry): string {
  const old = parseTOML(text).body[0].body.filter(
    (node) => node.type === "TOMLTable" && node.resolvedKey[0] === table && node.resolvedKey[1] === NAME,
  );
  const rest = old
    .reduceRight((left, { range: [start, end] }) => left.slice(0, start) + left.slice(end), text)
    .trimEnd();
  const lines = Object.entries(server).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  return [...(rest ? [rest, ""] : []), `[${table}.${NAME}]`, ...lines, ""].join(text.includes("\r\n") ? "\r\n" : "\n");
}
