// Text from findings and repositories stays text.
import fc from "fast-check";
import { expect, test } from "vitest";
import { markdownBlock, markdownCode, markdownTable, markdownText } from "../../../src/formats/markdown-text.ts";
import { parseFindings } from "../../../src/index.ts";
import { altered, classified, FINDINGS, sarifErrors, written } from "./support.ts";

const PIECES = [
  ...["\n::add-mask::x", "##[error]", "%0A::debug::", "\r", "\x1b[2J", "\x9b", "\u202e", "\ud800", ",line=1::"],
  ...["@someone", "<img src=x>", "</details>", "</script>", "[a](b)", "https://example.com", "`", "```", "\n```\n"],
  ...["\\", "|", " ", "a"],
];
const hostile = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 6 }).map((pieces) => pieces.join(""));

const sample = await classified([FINDINGS.indirect]);

/** Every field that a repository or an analyser can fill holds this text. */
function filledWith(text: string) {
  const [finding] = sample.result.findings;
  const words = { path: text, message: text, ruleId: text, tool: text };
  const { result } = altered(sample, {
    status: "partial",
    findings: [
      {
        ...finding,
        ...words,
        symbol: text,
        ping: [`${text} `],
        chain: finding.chain.map((step) => ({ ...step, path: text, caller: text, callee: text })),
      },
      { ...finding, ...words, anchor: null },
      { ...finding, ...words, tag: "could fix", accepted: { reason: text, by: "flag" } },
      { ...finding, ...words, verdict: "preexisting" },
    ],
    unplaced: [{ ...words, why: text, candidates: [text] }],
    limits: [{ kind: "link", ...words }],
    notes: [text],
  });
  return { result, excerpts: { ...sample.excerpts, line: () => text } };
}

function forAllText(check: (filled, text: string) => Promise<void>) {
  return fc.assert(
    fc.asyncProperty(hostile, (text) => check(filledWith(text), text)),
    { seed: 1, numRuns: 150 },
  );
}

/** What a renderer would be left to act on: all but fenced blocks, escaped characters and code spans. */
function markupIn(markdown: string) {
  return markdown
    .replace(/^(`{3,})diff\n.*?\n\1`*$/gms, "")
    .replace(/\\[!-/:-@[-`{-~]|(`+)(?!`).*?(?<!`)\1(?!`)|^<details><summary>[\w :()]+<\/summary>$|^<\/details>$/gm, "");
}

test.each(["text", "sarif", "rdjsonl", "github", "github-review", "gitlab", "markdown", "html"])(
  "%s can be printed in a CI log",
  (format) =>
    forAllText(async (filled) => {
      const { text, notices } = await written(format, filled);
      expect([text, ...notices].join("").replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]|##\[/u);
      expect(text.match(/^\s*::/gm) ?? []).toHaveLength(format === "github" ? 3 : 0);
    }),
);

test("an annotation's properties and message cannot run into each other", () =>
  forAllText(async (filled) => {
    const [, ...findings] = await parseFindings((await written("github", filled)).text, "github");
    expect(findings.map(({ line }) => line)).toEqual([4, 5]);
    expect(findings.map(({ message }) => message.split("\n").length).sort()).toEqual([5, 7]);
  }));

test("SARIF stays valid and holds no link", () =>
  forAllText(async (filled) => {
    const { text } = await written("sarif", filled);
    expect(sarifErrors(JSON.parse(text))).toEqual([]);
    expect(text).not.toMatch(/"text": .*\]\(/);
  }));

test("Markdown gains no markup, link or mention", () =>
  forAllText(async (filled) => {
    const review = JSON.parse((await written("github-review", filled)).text);
    const diagnostic = JSON.parse((await written("rdjsonl", filled)).text.split("\n")[0]);
    const texts = [review.body, review.comments[0].body, diagnostic.message, diagnostic.code.value];
    for (const text of [(await written("markdown", filled)).text, ...texts]) {
      expect(markupIn(text)).not.toMatch(/[<[`]|@\w|:\/\//);
    }
  }));

test("the page's data cannot close its element", () =>
  forAllText(async (filled) => {
    expect((await written("html", filled)).text.match(/<\/script|<img/g)).toEqual(["</script", "</script"]);
  }));

test.each([
  ["snake_case a::b::c x->y && 1.5", "snake_case a::b::c x->y && 1.5"],
  ["*a* _b_ ~c~ $d$ &amp;", "\\*a\\* \\_b\\_ \\~c\\~ \\$d\\$ \\&amp;"],
  ["@team #12 GH-3 :smile: www.a.b", "@&#8203;team #&#8203;12 GH&#8203;-3 :&#8203;smile: www&#8203;.a.b"],
  ["  # heading\n- item", "\\# heading - item"],
  ["_www.a.b", "\\_www&#8203;.a.b"],
  ["1. item", "1\\. item"],
  ["/close", "\\/close"],
])("the prose %j is written %j", (text, expected) => {
  expect(markdownText(text)).toBe(expected);
});

test("no content closes a code span, a block or a cell", () => {
  expect(markdownCode("`a``b")).toBe("``` `a``b ```");
  expect(markdownBlock(["```"])).toEqual(["````text", "```", "````"]);
  const [, , row] = markdownTable(["a", "b"], [[markdownCode("x|y\\|z"), markdownText("x|y")]]);
  expect(row).toBe("| `x\\|y\\\u200b\\|z` | x&#124;y |");
});
