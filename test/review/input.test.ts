import { describe, expect, test } from "vitest";
import { readFeedback, readPullRequest, readRecord } from "../../src/index.ts";
import { fileOf } from "./support.ts";

const HEAD = "ab".repeat(20);

describe("the record of checks", () => {
  const read = (...contents: unknown[]) => readRecord(contents.map((content) => fileOf(content)));
  const json = JSON.stringify({ command: "make", head: HEAD, exitCode: 0 });

  test.each([
    ["a record", `{"version": 1, "checks": [${json}]}`],
    ["a list", `[${json}]`],
    ["one check a line", `${json}\r\n\r\n`],
    ["a fenced answer", `\`\`\`json\n[${json}]\n\`\`\`\n`],
    ["UTF-16", Buffer.from(`\ufeff${json}`, "utf16le")],
    ["other spellings", { Checks: [{ Command: "make", head_sha: HEAD, exit_code: "0", status: "Success" }] }],
    ["GitHub's check runs", { total_count: 1, check_runs: [{ name: "make", head_sha: HEAD, conclusion: "success" }] }],
  ])("can be %s", (_, content) => {
    expect(read(content).checks).toMatchObject([{ name: "make", head: HEAD, result: "passed" }]);
  });

  test("can be several files, and a signal is a failure", () => {
    const record = read(
      { head: HEAD.slice(0, 8), checks: [{ name: "a", exitCode: -1 }] },
      { head: HEAD, checks: [{ name: "b" }] },
    );
    expect(record).toMatchObject({ head: HEAD, checks: [{ result: "failed" }, { result: undefined }] });
    expect(() => read({ head: HEAD }, { head: "c".repeat(40) })).toThrow(/head is both/);
  });

  test.each([
    ["", /is empty/],
    ['{"checks": [', /breaks off/],
    ["all passed", /line 1: "all passed" is not part of a JSON/],
    [{ version: 2 }, /version is 2/],
    [{ head: "main" }, /head is "main"/],
    [{ cheks: [] }, /cheks is not a known field/],
    [{ checks: {} }, /checks is \{\}/],
    [{ checks: [null] }, /checks\[0\] is missing/],
    [{ checks: [{ exitCode: 0 }] }, /checks\[0\].name is missing/],
    [{ checks: [{ name: "a", requried: true }] }, /checks\[0\].requried is not a known field/],
    [{ checks: [{ name: "a", result: "green" }] }, /checks\[0\].result is "green"/],
    [{ checks: [{ name: "a", result: "passed", exitCode: 1 }] }, /contradicts the exit code 1/],
    [{ guides: [{ path: "g.md", status: "excluded" }] }, /guides\[0\].reason is missing/],
    [{ evidence: ["a", "b"].map((summary) => ({ id: "E1", summary })) }, /two pieces of evidence with the id E1/],
  ])("a fault is named: %j", (content, message) => {
    expect(() => read(content)).toThrow(message);
  });
});

describe("a pull request", () => {
  test.each([
    [
      "GitHub's API",
      { number: 3, body: "b", user: { login: "ann" }, head: { sha: HEAD }, labels: [{ name: "bug" }], state: "open" },
    ],
    [
      "gh",
      { number: 3, body: "b", author: { login: "ann" }, headRefOid: HEAD, labels: [{ name: "bug" }], state: "OPEN" },
    ],
    [
      "GitLab's API",
      { iid: 3, description: "b", author: { username: "ann" }, sha: HEAD, labels: ["bug"], state: "open" },
    ],
  ])("from %s", (_, content) => {
    const expected = {
      number: 3,
      body: "b",
      author: { login: "ann" },
      head: HEAD,
      labels: [{ name: "bug" }],
      state: "open",
    };
    expect(readPullRequest(fileOf(content))).toMatchObject(expected);
  });

  test("as plain text", () => {
    const text = "# [net] Retry\n\nOnce.\n";
    expect(readPullRequest(fileOf(text, "pull.md"))).toMatchObject({ title: "[net] Retry", body: text });
  });

  test("is not an API's error", () => {
    expect(() => readPullRequest(fileOf({ message: "Not Found" }))).toThrow(/title is missing/);
    expect(() => readPullRequest("absent.json")).toThrow(/cannot read absent.json/);
  });
});

describe("feedback", () => {
  const inline = {
    id: 1,
    body: "a",
    path: "a.c",
    line: 4,
    in_reply_to_id: 7,
    user: { login: "ann", id: 5, type: "User" },
  };

  test("is sorted by kind, from pages and files that overlap", () => {
    const pages = fileOf(`${JSON.stringify([inline])}${JSON.stringify([inline, { id: 2, body: "b" }])}`);
    const view = fileOf({ title: "t", body: "the description", reviews: [{ id: "R_x", state: "APPROVED", body: "" }] });
    expect(readFeedback([pages, view])).toMatchObject({
      inline: [{ id: 1, line: 4, inReplyToId: 7, author: inline.user }],
      comments: [{ id: 2, author: null }],
      reviews: [{ id: "R_x", body: null }],
    });
  });

  test("can be GitLab's discussions", () => {
    const notes = [
      { id: 1, body: "a", position: { new_path: "a.c", new_line: 4 } },
      { id: 2, body: "added 1 commit", system: true },
    ];
    expect(readFeedback([fileOf([{ id: "d", notes }])])).toMatchObject({
      inline: [{ path: "a.c", line: 4 }],
      comments: [],
    });
  });

  test("a fault is named", () => {
    expect(() => readFeedback([fileOf("")])).toThrow(/is empty/);
    expect(() => readFeedback([fileOf({ message: "Not Found" })])).toThrow(/body is missing/);
    expect(() => readFeedback([fileOf([{ ...inline, line: "four" }])])).toThrow(/\[0\].line is "four"/);
  });
});
