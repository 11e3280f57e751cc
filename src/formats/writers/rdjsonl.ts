// reviewdog's diagnostics, one a line. reviewdog posts their text as Markdown.
import type { Classification, ClassifiedFinding, Excerpts } from "../../classify/result.ts";
import { toJsonLines } from "../json.ts";
import { markdownText } from "../markdown-text.ts";
import { caveatLines } from "./caveats.ts";
import { findingMarkdown } from "./message.ts";
import { type Level, levelOf, reportedFindings } from "./selection.ts";
import { siteOf } from "./site.ts";
import type { WriterContext } from "./writer.ts";

const SEVERITIES: Record<Level, string> = { error: "ERROR", warning: "WARNING", note: "INFO" };

export function rdjsonl(result: Classification, { excerpts, all, onNotice }: WriterContext): string {
  for (const line of caveatLines(result)) onNotice?.(line);
  return toJsonLines(reportedFindings(result, all).map((finding) => diagnosticOf(finding, excerpts)));
}

function diagnosticOf(finding: ClassifiedFinding, excerpts: Excerpts): object {
  const { ruleId, tool = "diffreach" } = finding;
  const site = siteOf(finding, excerpts);
  return {
    message: findingMarkdown(finding, excerpts),
    location: locationOf(site),
    severity: SEVERITIES[levelOf(finding)],
    source: { name: markdownText(tool) },
    ...(ruleId && { code: { value: markdownText(ruleId) } }),
    ...(site.isIndirect && { related_locations: [{ message: "The finding itself", location: locationOf(finding) }] }),
  };
}

function locationOf({ path, line = 1 }: { readonly path: string; readonly line?: number }): object {
  return { path, range: { start: { line } } };
}
