// Reads the last review for verify mode: a result of `gate` or `classify`, or findings in any format.
import type { Finding } from "../../contract/findings.ts";
import { isOutstanding, type RecheckedFinding } from "../../review/verify/recheck.ts";
import { DiffreachError } from "../../support/errors.ts";
import { decode } from "../readers/decode.ts";
import { createFinding } from "../readers/draft.ts";
import type { Field } from "../readers/field.ts";
import { parseFindings } from "../readers/index.ts";
import { readPlain } from "../readers/plain.ts";
import { loadSources } from "../readers/sources.ts";
import { parseDocuments } from "./json-files.ts";

/** `since` is the head that the results name, unless one is given. */
export async function readPrior(
  files: readonly string[],
  since?: string,
): Promise<{ prior: Finding[]; since: string | undefined }> {
  const prior: Finding[] = [];
  const heads = new Set<string | undefined>();
  for await (const { name, content } of loadSources(files)) {
    const text = decode(content, name);
    if (text.startsWith("STATUS: ") || text.startsWith("# Review of ")) {
      throw new DiffreachError(`${name} is a report for people`, "Pass --prior the output of `gate --format json`.");
    }
    // An empty file is more likely a failed redirection than a review without findings.
    const isResult = text.trim() === "" || (/"schemaVersion"\s*:/.test(text) && /"boundary"\s*:/.test(text));
    if (!isResult) for (const finding of await parseFindings(text, name)) prior.push(finding);
    for (const result of isResult ? parseDocuments(text, name) : []) {
      heads.add(result.get("boundary", "head").required("the head of a review that judged its findings").text());
      for (const finding of findingsOf(result)) prior.push(finding);
    }
  }
  if (heads.size > 1) throw new DiffreachError("the earlier results are of different heads", "Pass only the last.");
  return { prior, since: since ?? [...heads][0] };
}

/** What an earlier round left outstanding comes along, as does each decisive gap that the reviewer reported. */
function findingsOf(result: Field): Finding[] {
  const outstanding = result
    .get("verification", "findings")
    .items()
    .filter((one) => isOutstanding(one.record() as unknown as RecheckedFinding));
  const gaps = result
    .get("gaps")
    .items()
    .filter((gap) => gap.get("decisive").flag() && ["reported", "unplaced"].includes(gap.get("kind").text() ?? ""));
  const claims = new Set(gaps.map((gap) => gap.get("claim").text()));
  return [
    ...result.get("findings").required("a list").items().map(findingOf),
    ...gaps.map((gap) => placeless(gap.get("claim"), gap.get("needs"), gap.get("id"))),
    ...outstanding.flatMap((one) => {
      if (one.get("path").text()) return findingOf(one);
      return claims.has(one.get("message").text()) ? [] : placeless(one.get("message"), one.get("verification"));
    }),
  ];
}

/** The plain reader drops a verdict. Here the tag says whether the finding blocked. */
function findingOf(entry: Field): Finding {
  const draft = readPlain(entry);
  return createFinding({ ...draft, properties: { ...draft.properties, tag: entry.get("tag").text() } });
}

function placeless(claim: Field, needs: Field, id?: Field): Finding {
  const properties = { id: id?.text(), class: "evidence gap", decisive: true, verification: needs.text() };
  return { path: "", message: claim.text(), properties };
}
