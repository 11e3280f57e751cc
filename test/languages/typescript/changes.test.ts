import { expect, test } from "vitest";
import { indexCommits } from "../../../src/index.ts";
import { repoWith } from "../../support/repo.ts";

const LIBRARY = `
  export interface Options { job: Job }
  export class Job { run() {} }
  export function start(job: Job) { job.run(); }
  export function other() { return 1; }
`;
const USER = `
  import { type Options, start } from "./library";
  export function main(options: Options) { start(options.job); options.job.run(); }
`;

test.each([
  ["a new member of its type", "{ job: Job }", "{ job: Job; size: number }", 1],
  ["a local with the name of one of its members", "return 1;", "const job = 1;", 1],
  ["another type for a member that it reads", "{ job: Job }", "{ job: Job[] }", 2],
])("a user is resolved again only if it is concerned: %s", async (_, text, replacement, resolved) => {
  const files = { "library.ts": LIBRARY, "user.ts": USER, "a.ts": "a();", "b.ts": "b();", "c.ts": "c();" };
  const repo = repoWith(files);
  await indexCommits({ repo: repo.dir });
  repo.commit({ ...files, "library.ts": LIBRARY.replace(text, replacement) });
  expect((await indexCommits({ repo: repo.dir })).commits).toMatchObject([{ resolved }]);
});
