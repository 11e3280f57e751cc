// A SARIF location: artifact indices, base ids, percent-encoding and regions.

import type { Offset } from "../../contract/findings.ts";
import { decodePercents } from "../../support/uri.ts";
import { type Draft, lastLine } from "./draft.ts";
import type { Field } from "./field.ts";

export function readLocation(location: Field, run: Field): Draft {
  const physical = location.get("physicalLocation");
  const region = physical.get("region");
  const line = region.get("startLine").integer();
  return {
    path: pathOf(physical.get("artifactLocation"), run),
    line,
    offset: line === undefined ? offsetOf(region) : undefined,
    endLine: lastLine(region.get("endLine").integer(), region.get("endColumn").integer()),
    column: region.get("startColumn").integer(),
    message: location.get("message", "text").text(),
  };
}

/** 3.30.2. Taking such a region for the whole file would clear it whenever the file is not new. */
function offsetOf(region: Field): Offset | undefined {
  const unit = region.get("charOffset").integer() === undefined ? "byte" : "char";
  const start = region.get(`${unit}Offset`).integer();
  if (start === undefined) return undefined;
  return { unit: unit === "char" ? "character" : "byte", start, length: region.get(`${unit}Length`).integer() ?? 0 };
}

function pathOf(reference: Field, run: Field): string | undefined {
  const listed = run.get("artifacts", reference.get("index").integer() ?? -1, "location");
  const artifact = reference.get("uri").exists ? reference : listed;
  let uri = artifact.get("uri").text();
  if (uri === undefined) return undefined;

  // Base ids can chain (3.14.14), and one with no URI stands for a root that the path mapper has to find.
  let baseId = artifact.get("uriBaseId").text();
  for (let depth = 0; baseId !== undefined && !ABSOLUTE.test(uri) && depth < MAX_BASE_DEPTH; depth++) {
    const base = run.get("originalUriBaseIds", baseId);
    const prefix = base.get("uri").text() ?? "";
    uri = prefix === "" || prefix.endsWith("/") ? `${prefix}${uri}` : `${prefix}/${uri}`;
    baseId = base.get("uriBaseId").text();
  }
  // The path mapper decodes file URIs, wherever they come from.
  return /^file:/i.test(uri) ? uri : decodePercents(uri);
}

const ABSOLUTE = /^(?:\/|[a-z][a-z\d+.-]*:)/i;

/** Ends a cycle of base ids. */
const MAX_BASE_DEPTH = 16;
