// How a finding's rule is treated: by the settings, else by our table of its tool, else as a fault that reach matters to.

import type { Finding, Severity } from "../contract/findings.ts";
import { fits } from "../languages/models.ts";
import type { Settings } from "./schema.ts";
import { ruleDefaults } from "./tools/index.ts";

type RuleSettings = NonNullable<Settings["rules"]>[string];

/**
 * What can introduce a finding. `line`: rule 1 alone. `local`: also a declaration that it uses, or the analyser's own
 * trace or baseline, but no path and no guard. `reach`: anything.
 */
export type RuleScope = NonNullable<RuleSettings["scope"]>;

export function scopeOf(settings: Settings, finding: Finding): RuleScope {
  return ruleSettings(settings, finding).scope ?? defaultsFor(settings, finding)?.scope ?? "reach";
}

export function severityOf(settings: Settings, finding: Finding): Severity {
  const chosen = ruleSettings(settings, finding).severity ?? (finding.severity ? undefined : settings.defaultSeverity);
  return chosen ?? defaultsFor(settings, finding)?.severity ?? finding.severity ?? "medium";
}

/** To block on every effect is to ask for the letter of the rules, and the analyser's own severities. */
function defaultsFor({ blockOn }: Settings, finding: Finding): RuleSettings | undefined {
  return blockOn === "all" ? undefined : ruleDefaults(finding);
}

function ruleSettings({ rules = {} }: Settings, { ruleId = "" }: Finding): RuleSettings {
  const matching = Object.entries(rules).filter(([pattern]) => fits(pattern, ruleId));
  return Object.assign({}, ...matching.map(([, rule]) => rule));
}
