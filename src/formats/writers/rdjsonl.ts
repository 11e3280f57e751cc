// reviewdog's diagnostics, one a line. reviewdog posts their text as Markdown.

import type { Classification, ClassifiedFinding, Excerpts } from "../../classify/result.ts";
import { webAddress } from "../../support/uri.ts";
import { toJsonLines } from "../json.ts";
import { markdownText } from "../markdown-text.ts";
import { caveatLines } from "./caveats.ts";
import { findingMarkdown } from "./message.ts";
import { type Level, levelOf, reportedFindings } from "./selection.ts";
import { onRequest, siteOf } from "./site.ts";
import type { WriterContext } from "./writer.ts";

const SEVERITIES: Record<Level, string> = { error: "ERROR", warning: "WARNING", note: "INFO" };

export function rdjsonl(result: Classification, { excerpts, all, onNotice }: WriterContext): string {
  for (const line of caveatLines(result)) onNotice?.(line);
  const urls = new Map<string | undefined, string | undefined>(
    result.rules?.map(({ id, url }) => [id, webAddress(url)]),
  );
  return toJsonLines(
    reportedFindings(result, all).map((finding) => diagnosticOf(finding, excerpts, urls.get(finding.ruleId))),
  );
}

function diagnosticOf(finding: ClassifiedFinding, excerpts: Excerpts, url: string | undefined): object {
  const { ruleId, tool = "diffreach" } = finding;
  const site = siteOf(finding, excerpts);
  return {
    message: findingMarkdown(finding, excerpts),
    location: locationOf(site),
    severity: SEVERITIES[levelOf(finding)],
    source: { name: markdownText(tool) },
    ...(ruleId && { code: { value: markdownText(ruleId), url } }),
    ...(site.isIndirect && {
      related_locations: [{ message: "The finding itself", location: locationOf(onRequest(finding, excerpts)) }],
    }),
  };
}

function locationOf({ path, line = 1 }: { readonly path: string; readonly line?: number }): object {
  return { path, range: { start: { line } } };
}
