// Installs the review skill, its worker and the MCP entry where coding agents look for them in a repository.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Repository } from "../git/index.ts";
import { uniqueBy } from "../support/collections.ts";
import { causeOf, DiffreachError } from "../support/errors.ts";
import { packageFile } from "../support/package-files.ts";
import { decodeText } from "../support/user-text.ts";
import { type InitFile, type WriteOptions, writeFile } from "./files.ts";
import type { McpEntry } from "./mcp-entry.ts";

const SKILL = "diffreach-review/SKILL.md";
const WORKER = "diffreach-guide-worker";
/** The folder that most agents share. */
const SHARED = ".agents/skills";

const SERVER = { command: "diffreach", args: ["mcp"] };
// biome-ignore lint/suspicious/noTemplateCurlyInString: the editor expands it, and need not start the server there.
const IN_EDITOR = { type: "stdio", ...SERVER, args: ["mcp", "--repo", "${workspaceFolder}"] };

interface Client extends McpEntry {
  /** Paths which show that the repository is used with it. */
  readonly signs: readonly string[];
  readonly skills: string;
  /** Where it keeps an agent's profile, and its names for the tools that only read. */
  readonly worker?: { readonly path: string; readonly tools: string };
}

const CLIENTS = {
  claude: {
    signs: [".claude", "CLAUDE.md", ".mcp.json"],
    skills: ".claude/skills",
    worker: { path: `.claude/agents/${WORKER}.md`, tools: "Read, Grep, Glob" },
    path: ".mcp.json",
    table: "mcpServers",
    server: SERVER,
  },
  codex: { signs: [".codex"], skills: SHARED, path: ".codex/config.toml", table: "mcp_servers", server: SERVER },
  copilot: {
    signs: [".github/copilot-instructions.md", ".vscode/mcp.json"],
    skills: SHARED,
    worker: { path: `.github/agents/${WORKER}.agent.md`, tools: '["read", "search"]' },
    path: ".vscode/mcp.json",
    table: "servers",
    server: IN_EDITOR,
  },
  cursor: {
    signs: [".cursor", ".cursorrules"],
    skills: SHARED,
    path: ".cursor/mcp.json",
    table: "mcpServers",
    server: IN_EDITOR,
  },
  gemini: {
    signs: [".gemini", "GEMINI.md"],
    skills: SHARED,
    path: ".gemini/settings.json",
    table: "mcpServers",
    server: SERVER,
  },
} satisfies Record<string, Client>;

export type ClientName = keyof typeof CLIENTS;
export const CLIENT_NAMES = Object.keys(CLIENTS) as readonly ClientName[];

export interface SkillOptions extends WriteOptions {
  readonly repo?: string;
  /** Default: those of which the working tree shows signs, or else `claude`. */
  readonly agents?: readonly ClientName[];
}

export interface InstalledSkill {
  readonly schemaVersion: 1;
  readonly agents: readonly ClientName[];
  readonly files: readonly InitFile[];
}

export function skillText(): string {
  return readFileSync(packageFile(`skills/${SKILL}`), "utf8");
}

export async function installSkill(options: SkillOptions = {}): Promise<InstalledSkill> {
  // Its parsers are slow to load, and no other job needs them.
  const { withEntry } = await import("./mcp-entry.ts");
  const { workTree: root } = Repository.open(options.repo ?? ".");
  if (root === undefined) {
    throw new DiffreachError(
      "the repository has no working tree",
      "Run this in a checkout, or pass --print to read the skill.",
    );
  }
  const inUse = CLIENT_NAMES.filter((name) => CLIENTS[name].signs.some((path) => existsSync(join(root, path))));
  const agents = [...new Set(options.agents ?? (inUse.length > 0 ? inUse : (["claude"] as const)))];
  const clients = agents.map((name): Client => CLIENTS[name]);

  const writeAll = (dryRun?: boolean): InitFile[] => [
    ...uniqueBy(clients, ({ skills }) => skills).map(({ skills }) =>
      writeFile(root, `${skills}/${SKILL}`, skillText(), { dryRun, force: options.force }),
    ),
    ...clients.flatMap(({ worker, skills }) =>
      worker ? writeFile(root, worker.path, workerProfile(worker.tools, skills), { dryRun, force: options.force }) : [],
    ),
    ...clients.map((client): InitFile => {
      const { path } = client;
      const { content, status } = withEntry(textAt(root, path), client, options.force);
      // Other servers' entries may hold tokens, so only ours is ever shown.
      const ours = withEntry("", client).content;
      return { path, content: ours, status: status ?? writeFile(root, path, content, { dryRun, force: true }).status };
    }),
  ];
  // The dry run comes first, so that a file in the way leaves nothing half done.
  const planned = writeAll(true);
  return { schemaVersion: 1, agents, files: options.dryRun ? planned : writeAll() };
}

/** A worker reads text that anyone could have written. So the agent's host, and not a sentence, denies it a shell. */
function workerProfile(tools: string, skills: string): string {
  return `---
name: ${WORKER}
description: Applies one review guide to a diffreach bundle, and returns candidate findings.
tools: ${tools}
---

Read \`${skills}/${SKILL}\`, and do only what it says under "Apply one guide, as a worker".
`;
}

function textAt(root: string, path: string): string {
  try {
    return existsSync(join(root, path)) ? decodeText(readFileSync(join(root, path))) : "";
  } catch (error) {
    throw new DiffreachError(`cannot read ${path}: ${causeOf(error)}`, "Move it, or pass --agent another agent.");
  }
}
