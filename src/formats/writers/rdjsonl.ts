// reviewdog's diagnostics, one a line. reviewdog posts their text as Markdown.

import type { Classification, Excerpts } from "../../classify/result.ts";
import { webAddress } from "../../support/uri.ts";
import type { Cause } from "../causes.ts";
import { toJsonLines } from "../json.ts";
import { markdownText } from "../markdown-text.ts";
import { caveatLines } from "./caveats.ts";
import { commentMarkdown, shownOf } from "./message.ts";
import { type Level, levelOf, remarksOf } from "./selection.ts";
import { onRequest, siteOf } from "./site.ts";
import type { WriterContext } from "./writer.ts";

const SEVERITIES: Record<Level, string> = { error: "ERROR", warning: "WARNING", note: "INFO" };

export function rdjsonl(result: Classification, { excerpts, all, onNotice }: WriterContext): string {
  for (const line of caveatLines(result)) onNotice?.(line);
  const urls = new Map<string | undefined, string | undefined>(
    result.rules?.map(({ id, url }) => [id, webAddress(url)]),
  );
  return toJsonLines(
    remarksOf(result, all).map((cause) => diagnosticOf(cause, result, excerpts, urls.get(cause.lead.ruleId))),
  );
}

function diagnosticOf(cause: Cause, result: Classification, excerpts: Excerpts, url: string | undefined): object {
  const { lead: finding } = cause;
  const { ruleId, tool = "diffreach" } = finding;
  const site = siteOf(finding, excerpts);
  const related = shownOf(cause)
    .map((one) => ({
      message: one === finding ? "The finding itself" : "Another finding that is due to this line",
      location: locationOf(onRequest(one, excerpts)),
    }))
    .slice(site.isIndirect ? 0 : 1);
  return {
    message: commentMarkdown(cause, result, excerpts),
    location: locationOf(site),
    severity: SEVERITIES[levelOf(finding)],
    source: { name: markdownText(tool) },
    ...(ruleId && { code: { value: markdownText(ruleId), url } }),
    ...(related.length > 0 && { related_locations: related }),
  };
}

function locationOf({ path, line = 1 }: { readonly path: string; readonly line?: number }): object {
  return { path, range: { start: { line } } };
}
