import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { gate, installSkill, parseFindings, readRecord, skillText } from "../../src/index.ts";
import { fileOf } from "../review/support.ts";
import { diffreach } from "../support/command.ts";
import { type Files, repoWith, scratchDir } from "../support/repo.ts";

function installed(files: Files, options = {}) {
  const { dir } = repoWith(files);
  const statuses = async (more = {}) =>
    (await installSkill({ repo: dir, ...options, ...more })).files.map(({ path, status }) => `${status} ${path}`);
  return { dir, statuses, read: (path: string) => readFileSync(join(dir, path), "utf8") };
}

test("the skill's front matter names its folder, and its examples pass through the gate", async () => {
  const { name, description } = parse(/^---\n(.*?)\n---\n/s.exec(skillText())[1]);
  expect([name, description.length <= 1024]).toEqual(["diffreach-review", true]);

  const side = (text: string) => ({
    "app/form.html": "x\n".repeat(12),
    "app/views.py": `${"pass\n".repeat(29)}${text}\n`,
  });
  const repo = repoWith(side("a = 1"), side("a = 2"));
  const head = repo.git("rev-parse", "HEAD");
  const [findings, record, rechecks] = [...skillText().matchAll(/```json\n(.*?)```/gs)].map(([, json]) =>
    json.replaceAll("HEAD_ID", head),
  );
  const result = await gate({
    repo: repo.dir,
    base: "HEAD~1",
    findings: await parseFindings(findings, "example"),
    record: readRecord([fileOf(record)]),
  });
  expect(result).toMatchObject({
    findings: [{ disposition: "blocking" }],
    checks: [{ state: "passed" }, { state: "proposed" }],
  });
  expect(readRecord([fileOf(`{${rechecks}}`)]).rechecks).toMatchObject([{ id: "P1", status: "fixed" }]);
});

test("the command installs them, and a second run changes nothing", async () => {
  const { dir, statuses, read } = installed({});
  expect(await statuses({ dryRun: true })).toEqual([
    "proposed .claude/skills/diffreach-review/SKILL.md",
    "proposed .claude/agents/diffreach-guide-worker.md",
    "proposed .mcp.json",
  ]);
  expect(diffreach(dir, ["skill"]).stdout).toContain("written .mcp.json");
  expect(read(".claude/skills/diffreach-review/SKILL.md")).toBe(diffreach(dir, ["skill", "--print"]).stdout);
  expect(JSON.parse(read(".mcp.json"))).toEqual({ mcpServers: { diffreach: { command: "diffreach", args: ["mcp"] } } });
  expect((await statuses()).every((line) => line.startsWith("unchanged"))).toBe(true);
});

test("a worker can only read, and is sent to a section that the installed skill has", async () => {
  const { statuses, read } = installed({}, { agents: ["claude", "copilot"] });
  const profiles = (await statuses()).filter((line) => line.includes("worker")).map((line) => read(line.split(" ")[1]));
  expect(profiles.map((text) => parse(text.split("---")[1]).tools)).toEqual(["Read, Grep, Glob", ["read", "search"]]);
  for (const text of profiles) {
    const [, path, heading] = /`(.+)`.*"(.+)"/.exec(text);
    expect(read(path)).toContain(`## ${heading}\n`);
  }
});

test("it finds the agents in use, and keeps but never shows what their files hold", async () => {
  const toml = '# mine\n[mcp_servers.other]\ntoken = "hush"\n';
  const { dir, read } = installed({
    ".codex/config.toml": toml,
    ".vscode/mcp.json": '\ufeff{\n\t// mine\n\t"servers": { "other": { "token": "hush" }, },\n}\n',
  });
  const result = await installSkill({ repo: dir });
  expect(result.files.map(({ path }) => path)).toEqual([
    ".agents/skills/diffreach-review/SKILL.md",
    ".github/agents/diffreach-guide-worker.agent.md",
    ".codex/config.toml",
    ".vscode/mcp.json",
  ]);
  expect(JSON.stringify(result)).not.toContain("hush");
  expect(read(".codex/config.toml")).toBe(`${toml}\n[mcp_servers.diffreach]\ncommand = "diffreach"\nargs = ["mcp"]\n`);
  expect(read(".vscode/mcp.json")).toMatch(/\/\/ mine.*hush.*\n\t\t"diffreach"/s);
});

test.each([
  [".mcp.json", '{"mcpServers": {"diffreach": {"command": "own"}}}'],
  [".codex/config.toml", '[mcp_servers.diffreach]\ncommand = "own"\n[mcp_servers.diffreach.env]\nA = "own"\n'],
])("an entry of the user's in %s gives way only to --force", async (path, text) => {
  const { statuses, read } = installed({ [path]: text });
  expect([(await statuses()).at(-1), read(path)]).toEqual([`kept ${path}`, text]);
  expect((await statuses({ force: true })).at(-1)).toBe(`replaced ${path}`);
  expect(read(path)).not.toContain("own");
});

test("a broken configuration or a link in the way stops it before anything is written", async () => {
  const broken = installed({ ".mcp.json": '{\n"mcpServers": ' });
  await expect(broken.statuses()).rejects.toThrow(/\.mcp\.json: .* on line 2/);
  const linked = installed({}, { agents: ["claude", "cursor"] });
  symlinkSync(scratchDir(), join(linked.dir, ".cursor"));
  await expect(linked.statuses()).rejects.toThrow(/is a link/);
  expect([broken, linked].map(({ dir }) => existsSync(join(dir, ".claude")))).toEqual([false, false]);
});
