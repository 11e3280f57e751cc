// Reads settings from the base commit, so that a change cannot relax its own review.

import { readFileSync } from "node:fs";
import { shortId } from "../git/ids.ts";
import type { Tree } from "../git/types.ts";
import { causeOf, DiffreachError } from "../support/errors.ts";
import { plainText } from "../support/user-text.ts";
import type { Settings } from "./schema.ts";

export const SETTINGS_PATH = ".diffreach.json";

/** The settings that flags and library options can also give. These win. */
export interface SettingsOptions
  extends Pick<
    Settings,
    "maxHops" | "maxFiles" | "ignoreCosmetic" | "ignoreTests" | "throughServices" | "doubt" | "blockOn"
  > {
  /** In place of `.diffreach.json` at the base: a file to read, the settings themselves, or `false` for none. */
  readonly settings?: string | Settings | false;
}

export async function loadSettings(base: Tree, options: SettingsOptions): Promise<Settings> {
  const { maxHops, maxFiles, ignoreCosmetic, ignoreTests, throughServices, doubt, blockOn } = options;
  const given = Object.entries({ maxHops, maxFiles, ignoreCosmetic, ignoreTests, throughServices, doubt, blockOn });
  return {
    ...(await storedSettings(base, options.settings)),
    ...Object.fromEntries(given.filter(([, value]) => value !== undefined)),
  };
}

/** For a query at one commit, which needs no other setting and so is not stopped by a file that has none of these. */
export async function loadResolverSettings(tree: Tree): Promise<Pick<Settings, "models" | "deployments" | "exclude">> {
  const entry = tree.entries.get(SETTINGS_PATH);
  const [content] = entry ? tree.read([entry]) : [];
  if (!content || !/"(?:models|deployments|exclude)"/.test(plainText(content))) return {};
  const { models, deployments, exclude } = await parseSettings(
    content,
    `${SETTINGS_PATH} at ${shortId(tree.id)}`,
    "Correct that file.",
  );
  return { models, deployments, exclude };
}

async function storedSettings(base: Tree, file: SettingsOptions["settings"]): Promise<Settings> {
  if (file === false) return {};
  if (typeof file === "object") return parseSettings(Buffer.from(JSON.stringify(file)), "`settings`", "Correct it.");
  if (file !== undefined) return parseSettings(readSettingsFile(file), file, "Correct that file.");
  const entry = base.entries.get(SETTINGS_PATH);
  const [content] = entry ? base.read([entry]) : [];
  const remedy = "Correct it on the base branch. Until then, pass --no-settings or --settings FILE.";
  return content ? parseSettings(content, `${SETTINGS_PATH} at ${shortId(base.id)}`, remedy) : {};
}

function readSettingsFile(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new DiffreachError(`cannot read the settings: ${causeOf(error)}`, "Check the path after --settings.");
  }
}

async function parseSettings(content: Buffer, name: string, remedy: string): Promise<Settings> {
  let json: unknown;
  try {
    json = JSON.parse(plainText(content));
  } catch (error) {
    // The engine's complaint quotes the text, line breaks and all.
    throw new DiffreachError(`${name} is not JSON: ${causeOf(error).replace(/\s+/g, " ")}`, remedy);
  }
  const { SETTINGS_SCHEMA } = await import("./schema.ts");
  const parsed = SETTINGS_SCHEMA.safeParse(json);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "));
  throw new DiffreachError(`${name} is not valid: ${faults.join("; ")}`, remedy);
}
