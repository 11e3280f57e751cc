// The flags that commands share.

import { type Command, InvalidArgumentError, Option } from "commander";
import { type BlockOn, DEFAULT_BLOCK_ON, EFFECTS } from "../contract/effects.ts";
import { isKeyPrefix, SHORT_KEY_LENGTH } from "../contract/keys.ts";
import { DEFAULT_BOUNDS } from "../graph/search.ts";

/** `--repo`, `--format` and the index. The first format is the default. */
export function withCommonOptions(command: Command, formats: readonly string[]): Command {
  return command
    .optionsGroup("Common options:")
    .addOption(new Option("--format <format>", "what to print").choices(formats).default(formats[0]))
    .option("--repo <dir>", "the repository, which may be bare (default: the current folder)")
    .option("--index <file>", "the index (default: $DIFFREACH_INDEX, else a file in the git directory)")
    .option("--workers <n>", "threads that parse (default: one for each core, up to 8)", wholeNumber(1));
}

export function withChangeOptions(command: Command): Command {
  return command
    .optionsGroup("The change:")
    .option("--base <rev>", "what it will be merged into (default: from CI's variables, else the default branch)")
    .option("--head <rev>", "its last commit (default: HEAD)")
    .option("--worktree", "judge the working tree, untracked files included")
    .option("--staged", "judge what is staged")
    .option("--patch <file>", "judge a patch, as if applied to --base, or else to HEAD");
}

export function withRevisionOption(command: Command): Command {
  return command.option("--rev <rev>", "the commit to look at (default: HEAD)");
}

export function withBuildOption(command: Command): Command {
  return command.option("--compile-commands <file>", "take include paths, macros and built files from this database");
}

export const SYMBOL_HELP = "a qualified name or the end of one, or PATH:LINE";

export function withLookupOptions(command: Command): Command {
  return withBuildOption(withRevisionOption(command)).option(
    "--all-matches",
    "take every symbol that an ambiguous name matches",
  );
}

export function withSearchOptions(command: Command, defaultHops = DEFAULT_BOUNDS.maxHops): Command {
  return command
    .optionsGroup("The search:")
    .option("--max-hops <n>", `the longest path to follow (default: ${defaultHops})`, wholeNumber(1))
    .option("--max-files <n>", `the most files to visit (default: ${DEFAULT_BOUNDS.maxFiles})`, wholeNumber(1))
    .option("--through-services", "follow paths on through the output ports of F Prime services");
}

/**
 * What counts as introduced, and what blocks. Each of these overrides the settings. A command that gives no tags takes
 * the flags for those too, so that a script can pass the same to all.
 */
export function withPolicyOptions(command: Command, { givesTags = true } = {}): Command {
  const onTags = (help: string): string => (givesTags ? help : "as for classify; it changes nothing here");
  const doubt = new Option("--doubt <how>", onTags("what an uncertain verdict does (default: block)"));
  const blocking = onTags(`the effects that block, or all (default: ${DEFAULT_BLOCK_ON.join(",")})`);
  const withRules = withBuildOption(withSearchOptions(command))
    .optionsGroup("What counts:")
    .option("--ignore-cosmetic", "reformatted and moved lines introduce nothing")
    .option("--ignore-tests", "test code is no caller")
    .addOption(doubt.choices(["block", "advise", "ignore"]))
    .option("--block-on <effects>", blocking, effects);
  return withSettingsOptions(withRules);
}

export function withSettingsOptions(command: Command): Command {
  return command
    .option("--settings <file>", "read settings from this file, not from .diffreach.json at the base")
    .option("--no-settings", "read no settings");
}

/** Joins the group of options that was opened last. */
export function withAcceptOption(command: Command): Command {
  return command.option("--accept <key=reason>", "let the finding with this key pass; may be repeated", acceptances);
}

function acceptances(text: string, earlier: Readonly<Record<string, string>> = {}): Record<string, string> {
  const [, key = "", reason] = /^([^=]*)=(.*\S.*)$/s.exec(text) ?? [];
  if (!isKeyPrefix(key) || !reason) {
    throw new InvalidArgumentError(
      `Give KEY=REASON, with at least ${SHORT_KEY_LENGTH} digits of the key in the report.`,
    );
  }
  return { ...earlier, [key]: reason };
}

function effects(text: string, earlier: BlockOn = []): BlockOn {
  const words = text.split(",").map((word) => word.trim());
  const named = EFFECTS.filter((effect) => words.includes(effect));
  if (words.some((word) => word !== "all" && !named.some((effect) => effect === word))) {
    throw new InvalidArgumentError(`Choose from ${EFFECTS.join(", ")}, or give all.`);
  }
  return earlier === "all" || words.includes("all") ? "all" : [...earlier, ...named];
}

/** For a flag that takes words with commas between, and may be repeated. */
export function someOf<Word extends string>(known: readonly Word[]) {
  return (text: string, earlier: readonly Word[] = []): Word[] => {
    const words = text.split(",").map((written) => {
      const word = known.find((one) => one === written.trim().replace(" ", "-"));
      if (!word) throw new InvalidArgumentError(`Choose from ${known.join(", ")}.`);
      return word;
    });
    return [...earlier, ...words];
  };
}

/** For a flag that may be repeated. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(minimum: number): (text: string) => number {
  return (text) => {
    if (!/^\d{1,15}$/.test(text) || Number(text) < minimum) {
      throw new InvalidArgumentError(`Give a whole number, ${minimum} or more.`);
    }
    return Number(text);
  };
}
