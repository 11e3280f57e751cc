// What an analyser's rule is about and how grave it is, for the tools that we have a table of.
import { type Finding, SEVERITIES, type Severity } from "../../contract/findings.ts";
import { remembered } from "../../support/collections.ts";
import { BANDIT } from "./bandit.ts";
import { BIOME } from "./biome.ts";
import { CLANG } from "./clang.ts";
import { CLANG_TIDY } from "./clang-tidy.ts";
import { CPPCHECK } from "./cppcheck.ts";
import { ESLINT } from "./eslint.ts";
import { FLAKE8 } from "./flake8.ts";
import { GCC } from "./gcc.ts";
import { MYPY } from "./mypy.ts";
import { PYLINT } from "./pylint.ts";
import { RUFF } from "./ruff.ts";
import type { RuleGroup, RuleTable } from "./table.ts";
import { TSC } from "./tsc.ts";

/** Tables that know the same id agree on it, since one is built from the other. */
const TABLES = [RUFF, FLAKE8, BANDIT, PYLINT, MYPY, GCC, CLANG, CLANG_TIDY, CPPCHECK, ESLINT, BIOME, TSC];

export interface RuleDefaults {
  readonly scope: RuleGroup["scope"];
  /** Absent where the finding's own severity says more. */
  readonly severity?: Severity;
}

/** Nothing for a rule that we do not know, or for another tool's rule of the same name. */
export function ruleDefaults({ tool, path, ruleId, severity }: Finding): RuleDefaults | undefined {
  if (ruleId === undefined) return undefined;
  for (const table of TABLES) {
    const group = (tool ? table.tool.test(tool) : table.files.test(path)) ? groupOf(table, ruleId) : undefined;
    if (!group) continue;
    const isGraded = severity !== undefined && !table.blanketSeverities.includes(severity);
    return { scope: group.scope, severity: isGraded ? undefined : group.severity };
  }
  return undefined;
}

/** clang-tidy names all the aliases of a check, as in `hicpp-x,modernize-x`. The most cautious one counts. */
function groupOf({ groups, affixes }: RuleTable, ruleId: string): RuleGroup | undefined {
  const ids = ruleId.split(",").map((id) => (affixes ? id.replace(affixes, "") : id));
  const known = ids.flatMap((id) => groups.findLast((group) => patternOf(group).test(id)) ?? []);
  return known.length === ids.length ? known.sort(byCaution)[0] : undefined;
}

function byCaution(a: RuleGroup, b: RuleGroup): number {
  const rank = ({ severity = "medium" }: RuleGroup): number => SEVERITIES.indexOf(severity);
  return Number(b.scope === "reach") - Number(a.scope === "reach") || rank(a) - rank(b);
}

const patterns = new WeakMap<RuleGroup, RegExp>();

function patternOf(group: RuleGroup): RegExp {
  return remembered(patterns, group, () => {
    const ids = group.ids.replace(/[.+]/g, "\\$&").replaceAll("#", "\\d").replaceAll("*", ".*").split(/\s+/);
    return new RegExp(`^(?:${ids.join("|")})$`);
  });
}
