// The folders whose findings are reported.
import type { OpenChange } from "../change/open.ts";
import type { Limit } from "../contract/limits.ts";
import { folderIn } from "../git/folders.ts";

interface Scoping {
  /** The root is "". Undefined when every finding is reported. */
  readonly scopes: readonly string[] | undefined;
  readonly limits: readonly Limit[];
  readonly notes: readonly string[];
}

const DERIVED = "auto";

export async function reportedScopes({ analysis, settings }: OpenChange, names?: readonly string[]): Promise<Scoping> {
  const { comparison } = analysis;
  const given = names?.flatMap((name) => (name === DERIVED ? [] : folderIn(comparison.change.head, "", name)));
  if (!given || !names?.includes(DERIVED)) return { scopes: given, limits: [], notes: [] };

  const { selectScopes } = await import("../scope/selection.ts");
  const { scopes: derived, reason, limits } = selectScopes(comparison, settings);
  const scopes = [...given, ...derived.map((scope) => (scope === "." ? "" : scope))];
  // Hiding every finding would let any change through that is not about agents.
  if (scopes.length === 0) return { scopes: [""], limits, notes: [`${reason} All findings are reported.`] };
  return {
    scopes,
    limits,
    notes: [derived.length > 0 ? `Scope derived from the change: ${derived.join(", ")}.` : reason],
  };
}
