import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { packageFile } from "../../../src/support/package-files.ts";
import { TestRepo } from "../../support/repo.ts";

test("the example in the docs checks a change to our own source", () => {
  const read = (path: string) => readFileSync(packageFile(path), "utf8");
  const [, example = ""] = /```sh\n([^`]*)```/.exec(read("docs/typescript.md")) ?? [];
  const paths = glob.sync("src/{git,support}/*.ts", { cwd: packageFile("") });
  const repo = new TestRepo();
  const source = Object.fromEntries(paths.map((path) => [path, read(path)]));
  repo.commit(source);
  repo.git("checkout", "--quiet", "-b", "change");
  const run = () => {
    const command = example.replace("bin/diffreach.cjs", JSON.stringify(packageFile("bin/diffreach.cjs")));
    return JSON.parse(execSync(`${command.trim()} --format json`, { cwd: repo.dir, encoding: "utf8" }));
  };

  repo.commit({
    ...source,
    "src/version.ts": 'import { hash32 } from "./support/hash.ts";\nexport const id = () => hash32("");\n',
  });
  const unrelated = run();
  expect(unrelated.status).toBe("complete");
  expect(new Set(unrelated.findings.map(({ verdict }) => verdict))).toEqual(new Set(["preexisting"]));

  repo.commit({
    ...source,
    "src/version.ts": `import type { Repository } from "./git/index.ts";
      export const id = (repository: Repository) => repository.originUrl();\n`,
  });
  expect(run().findings).toContainEqual(
    expect.objectContaining({ path: "src/git/process.ts", verdict: "introduced", reason: "new-call", certain: true }),
  );
});
