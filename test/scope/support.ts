// Small agent applications, and one check for what `scope` says of a change to them.
import { expect } from "vitest";
import { type ScopeOptions, scope } from "../../src/index.ts";
import { type Files, repoWith } from "../support/repo.ts";

/** A module with one tool. Another `version` changes the tool's body. */
export const tool = (version = 1, name = "search") => `def ${name}(query):\n    return query * ${version}\n`;

/** A module with one ADK agent, which is called `bot`. */
export const agent = (imports: string, tools = "search") =>
  `from google.adk.agents import Agent\n${imports}\nroot = Agent(name="bot", tools=[${tools}])\n`;

export const packages = (...folders: string[]): Files =>
  Object.fromEntries(folders.map((folder) => [`${folder}/__init__.py`, ""]));

/** A package with an agent and its tool. */
export const application = (folder: string): Files => ({
  ...packages(folder),
  [`${folder}/agent.py`]: agent("from .tools import search"),
  [`${folder}/tools.py`]: tool(),
});

/** `null` deletes a file. */
export type Edits = Record<string, string | null>;

export function edited(base: Files, edits: Edits) {
  return Object.fromEntries(Object.entries({ ...base, ...edits }).filter(([, text]) => text !== null)) as Files;
}

export function scopeOf(base: Files, edits: Edits, options: ScopeOptions = {}) {
  return scope({ repo: repoWith(base, edited(base, edits)).dir, base: "HEAD~", ...options });
}

const SDK = "from agents import Agent, function_tool, handoff\nfrom agents.mcp import MCPServerStdio\n";

/** `app/bot.py`, which imports the OpenAI SDK, goes from one text to another. */
export function scopeOfBot(before: string, after: string) {
  return scopeOf({ "app/bot.py": `${SDK}${before}\n` }, { "app/bot.py": `${SDK}${after}\n` });
}

/** `tool change: why` for each row of `scopeOfBot`. */
export async function rowsOf(before: string, after: string) {
  return (await scopeOfBot(before, after)).rows.map(({ tool, change, why }) => `${tool} ${change}: ${why}`);
}

export interface Expected {
  status?: string;
  scopes?: string[];
  /** `agent tool change` */
  rows?: string[];
  /** `kind path`, for those of the selection. */
  limits?: string[];
}

export async function check(base: Files, edits: Edits, expected: Expected, options: ScopeOptions = {}) {
  const report = await scopeOf(base, edits, options);
  expect({
    status: report.status,
    scopes: report.scopeSelection.scopes,
    rows: report.rows.map(({ agent, tool, change }) => `${agent} ${tool} ${change}`),
    limits: report.scopeSelection.limits.map(({ kind, path }) => [kind, path].filter(Boolean).join(" ")),
  }).toMatchObject(expected);
  return report;
}
