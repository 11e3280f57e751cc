// What a report says of a rule. Analysers put anything there, and what is not text is no reason to lose a finding.
import type { RuleHelp } from "../../contract/findings.ts";
import type { Field } from "./field.ts";

export function readSarifRule(rule: Field, result: Field): RuleHelp {
  const securitySeverity = ["properties", "security-severity"];
  return {
    ...wordsIn(rule, {
      name: ["name"],
      title: ["shortDescription", "text"],
      description: ["fullDescription", "text"],
      text: ["help", "text"],
      markdown: ["help", "markdown"],
      url: ["helpUri"],
      precision: ["properties", "precision"],
      securitySeverity,
    }),
    ...(!rule.get(...securitySeverity).exists && wordsIn(result, { securitySeverity })),
    tags: tagsIn(rule.get("properties", "tags")),
  };
}

/** As `classify` writes it. */
export function readOwnRule(rule: Field): RuleHelp {
  const names = ["name", "title", "description", "text", "markdown", "url", "precision", "securitySeverity"];
  return { ...wordsIn(rule, Object.fromEntries(names.map((name) => [name, [name]]))), tags: tagsIn(rule.get("tags")) };
}

/** The texts and numbers that are found by these keys. */
export function wordsIn(owner: Field, keys: Partial<Record<keyof RuleHelp, string[]>>): RuleHelp {
  const values = Object.entries(keys).map(([name, path]) => [name, owner.get(...path).value] as const);
  const words = values.filter(([, value]) => typeof value === "string" || typeof value === "number");
  return Object.fromEntries(words.map(([name, value]) => [name, String(value)]));
}

export function tagsIn({ value }: Field): string[] {
  return [value].flat().filter((tag) => typeof tag === "string");
}
