// Reads a bundle back, but only once every byte of it has been accounted for.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { DiffreachError } from "../../support/errors.ts";
import type { ChangeMap } from "../change-map/change-map.ts";
import { sha256 } from "../digest.ts";
import { type Feedback, type PullRequest, withBodies } from "../pull-request.ts";
import type { EarlierReview } from "../verify/earlier.ts";
import type { InventoryEntry } from "./inventory.ts";
import { BUNDLE_VERSION, FILE_NAMES, type Manifest, type Reference, sealed, serialized } from "./manifest.ts";

export interface Bundle {
  readonly manifest: Manifest;
  readonly diffPath: string;
  readonly files: readonly InventoryEntry[];
  readonly changeMap: ChangeMap;
  readonly pull: PullRequest;
  readonly feedback: Feedback;
  readonly earlier?: EarlierReview;
}

export interface Damaged {
  /** One sentence for each fault. */
  readonly damage: readonly string[];
}

/** `location` is the bundle's folder or its manifest. */
export function readBundle(location: string): Bundle | Damaged {
  const folder = location.replace(/(^|[/\\])manifest\.json$/, "$1.");
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new DiffreachError(`there is no folder ${folder}`, "Name one that `diffreach bundle --out` wrote.");
  }
  try {
    return readFolder(folder);
  } catch (error) {
    const { code, path } = error as NodeJS.ErrnoException;
    if (code === undefined || path === undefined) throw error;
    return { damage: [`${path} cannot be read (${code}).`] };
  }
}

function readFolder(folder: string): Bundle | Damaged {
  if (!readdirSync(folder).includes(FILE_NAMES.manifest)) {
    return { damage: [`${FILE_NAMES.manifest} is missing: this is no bundle, or it was never finished.`] };
  }
  const present = new Map(filesBelow(folder, ""));
  // Only regular files that the walk found are opened, whatever a name in the bundle says.
  const read = (name: string): Buffer => (present.get(name) ? readFileSync(join(folder, name)) : Buffer.alloc(0));
  const manifest = parseManifest(read(FILE_NAMES.manifest));
  if ("damage" in manifest) return manifest;
  const damage = damageTo(manifest, present, read);
  if (damage.length > 0) return { damage };

  const json = <Value>(name: string): Value => JSON.parse(read(name).toString());
  const text = ({ path }: Reference): string => read(path).toString();
  const pull = json<PullRequest<Reference>>(FILE_NAMES.pull);
  return {
    manifest,
    diffPath: join(folder, FILE_NAMES.diff),
    files: json(FILE_NAMES.files),
    changeMap: json(FILE_NAMES.changeMap),
    pull: { ...pull, body: pull.body && text(pull.body) },
    feedback: withBodies(json<Feedback<Reference>>(FILE_NAMES.feedback), text),
    earlier: FILE_NAMES.prior in manifest.artifacts ? json(FILE_NAMES.prior) : undefined,
  };
}

function parseManifest(content: Buffer): Manifest | Damaged {
  const damaged = (problem: string): Damaged => ({ damage: [`${FILE_NAMES.manifest} ${problem}.`] });
  let manifest: Manifest;
  try {
    manifest = { ...JSON.parse(content.toString()) };
  } catch {
    return damaged("is not JSON");
  }
  if (manifest.version !== BUNDLE_VERSION) return damaged(`is not of version ${BUNDLE_VERSION}`);
  if (manifest.ready !== true) return damaged("is not marked ready");
  if (!String(manifest.producer).startsWith("diffreach ")) return damaged("was not written by diffreach");
  const { digest: _, ...fields } = manifest;
  return content.equals(Buffer.from(serialized(sealed(fields)))) ? manifest : damaged("does not match its own digest");
}

function damageTo(manifest: Manifest, present: ReadonlyMap<string, boolean>, read: (name: string) => Buffer): string[] {
  const faultOf = ([name, digest]: [string, string]): string[] => {
    if (!present.has(name)) return [`${name} is missing.`];
    if (!present.get(name)) return [`${name} is not a regular file.`];
    return sha256(read(name)) === digest ? [] : [`${name} was changed.`];
  };
  const inArtifacts = Object.entries(manifest.artifacts).flatMap(faultOf);
  if (inArtifacts.length > 0) return inArtifacts;

  const rows = read(FILE_NAMES.checksums).toString().split("\n").slice(0, -1);
  const listed = new Map(rows.map((row) => [row.slice(row.indexOf("  ") + 2), row.slice(0, row.indexOf("  "))]));
  const isExpected = (name: string) =>
    listed.has(name) || name === FILE_NAMES.manifest || name === FILE_NAMES.checksums;
  const added = [...present.keys()].filter((name) => !isExpected(name)).sort();
  return [...[...listed].flatMap(faultOf), ...added.map((name) => `${name} was added.`)];
}

/** Each name, and whether it is a regular file. Links are not followed. */
function filesBelow(folder: string, prefix: string): [string, boolean][] {
  return readdirSync(join(folder, prefix), { withFileTypes: true }).flatMap((child): [string, boolean][] =>
    child.isDirectory() ? filesBelow(folder, `${prefix}${child.name}/`) : [[prefix + child.name, child.isFile()]],
  );
}
