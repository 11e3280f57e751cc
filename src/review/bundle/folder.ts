// The folder of a bundle while it is written. Every write goes through here, and none can leave it.
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { compareText } from "../../support/collections.ts";
import { DiffreachError } from "../../support/errors.ts";
import { folderDigest, sha256 } from "../digest.ts";
import { FILE_NAMES, type FolderSummary, type Manifest, type Reference, SUFFIX, serialized } from "./manifest.ts";

const PENDING_MANIFEST = "manifest.pending";

export class BundleFolder {
  readonly path: string;
  readonly maxLineBytes: number;
  /** The outermost folder that had to be made, if any. */
  readonly #created: string | undefined;
  readonly #written = new Map<string, Reference>();
  readonly #folders = new Set<string>();
  readonly #names = new PortableNames();
  /** Of all the text that must be read. */
  #longest = { bytes: 0, place: "" };

  /** Fails unless a bundle could be written there. */
  static assertVacant(path: string): void {
    if (path.trim() === "") throw new DiffreachError("the output folder has no name", "Is a shell variable unset?");
    if (existsSync(path) && writing(path, () => readdirSync(path)).length > 0) {
      throw new DiffreachError(`${path} is not empty`, "Name a new folder: a bundle is never changed once written.");
    }
  }

  constructor(path: string, maxLineBytes: number) {
    BundleFolder.assertVacant(path);
    this.path = resolve(path);
    this.maxLineBytes = maxLineBytes;
    this.#created = writing(path, () => mkdirSync(this.path, { recursive: true }));
    // In a working tree, the bundle would otherwise become part of the change that it describes. Being first, this
    // write also fails for the second of two runs that chose the same folder, before it has anything to discard.
    this.write(".gitignore", "/*\n");
  }

  /** Writes a file under a name of our own choosing. */
  write(name: string, content: Buffer | string): Reference {
    const target = join(this.path, name);
    writing(target, () => {
      if (!this.#folders.has(dirname(target))) mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, content, { flag: "wx" });
    });
    this.#folders.add(dirname(target));
    const reference = { path: name, utf8Bytes: Buffer.byteLength(content), sha256: sha256(content) };
    this.#written.set(name, reference);
    return reference;
  }

  /** Writes an inert file whose name comes from outside: under that name if it is safe, else under its digest. */
  writeInert(root: string, name: string, content: Buffer | string): Reference {
    const isSafe = this.#names.claim(root, `${name}${SUFFIX}`);
    return this.write(`${root}/${isSafe ? name : `${RELOCATED}/${sha256(name)}`}${SUFFIX}`, content);
  }

  /** Text that a reviewer must read to its end. `origin` says where it came from. */
  writeRequired(name: string, text: string, origin: string): Reference {
    this.#measure(text, origin);
    return this.writeInert("required", name, text);
  }

  writeJson(name: string, value: unknown): Reference {
    return this.writeText(name, serialized(value));
  }

  writeText(name: string, text: string): Reference {
    this.#measure(text, name);
    return this.write(name, text);
  }

  summary(root: string): FolderSummary {
    const inside = [...this.#written.values()].filter(({ path }) => path.startsWith(`${root}/`));
    const digest = folderDigest(inside.map((file) => [file.path.slice(root.length + 1), file.sha256]));
    return { root, files: inside.length, sha256: digest };
  }

  /** Lists every file written so far, in the format of `sha256sum`. */
  writeChecksums(): Reference {
    const files = [...this.#written.values()].sort((a, b) => compareText(a.path, b.path));
    return this.write(FILE_NAMES.checksums, files.map((file) => `${file.sha256}  ${file.path}\n`).join(""));
  }

  /** The manifest appears whole and last, so that an interrupted run never looks ready. */
  finish(manifest: Manifest): void {
    this.#measure(serialized(manifest), FILE_NAMES.manifest);
    this.assertReadable();
    this.write(PENDING_MANIFEST, serialized(manifest));
    writing(this.path, () => renameSync(join(this.path, PENDING_MANIFEST), join(this.path, FILE_NAMES.manifest)));
  }

  /** Leaves the place as it was found. */
  discard(): void {
    for (const name of readdirSync(this.path)) rmSync(join(this.path, name), { recursive: true, force: true });
    // Another bundle may have been put beside this one meanwhile.
    const isOurs = (path: string) => this.#created !== undefined && path.length >= this.#created.length;
    for (let path = this.path; isOurs(path) && readdirSync(path).length === 0; path = dirname(path)) rmdirSync(path);
  }

  /** It names the longest line so far, so that the limit which it suggests will do for them all. */
  assertReadable(): void {
    const { bytes, place } = this.#longest;
    if (bytes <= this.maxLineBytes) return;
    throw new DiffreachError(
      `${place} has ${bytes} bytes, and the limit is ${this.maxLineBytes}`,
      `Pass --max-line-bytes ${Math.ceil(bytes / 1024) * 1024} if your reviewer reads such a line whole: some agents silently cut it. Or break the line.`,
    );
  }

  #measure(text: string, origin: string): void {
    for (const [index, line] of text.split("\n").entries()) {
      const bytes = Buffer.byteLength(line);
      if (bytes > this.#longest.bytes) this.#longest = { bytes, place: `line ${index + 1} of ${origin}` };
    }
  }
}

const RELOCATED = ".relocated";

/** Empty, a dot or two, a closing dot or space, a character or a device name that Windows refuses, or a raw byte. */
const UNPORTABLE_PART = /^$|[. ]$|[<>:"\\|?*\p{Cc}\p{Cs}\uf780-\uf7ff]|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/iu;
const MAX_PART_BYTES = 255;

/** Hands out names that mean one and the same file on Linux, macOS and Windows. */
class PortableNames {
  /** By the spelling that a case-blind file system sees. A folder's name ends in a slash. */
  readonly #taken = new Map<string, string>();

  claim(root: string, name: string): boolean {
    const parts = name.split("/");
    const isUnportable = (part: string) => UNPORTABLE_PART.test(part) || Buffer.byteLength(part) > MAX_PART_BYTES;
    if (parts.some(isUnportable) || parts[0]?.toLowerCase() === RELOCATED) return false;
    const steps = parts.map((_, index) => {
      const path = [root, ...parts.slice(0, index + 1)].join("/");
      return { key: path.normalize("NFC").toLowerCase(), spelling: index < parts.length - 1 ? `${path}/` : path };
    });
    if (steps.some(({ key, spelling }) => (this.#taken.get(key) ?? spelling) !== spelling)) return false;
    for (const { key, spelling } of steps) this.#taken.set(key, spelling);
    return true;
  }
}

function writing<Result>(path: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new DiffreachError(`cannot write ${path} (${code})`, "Pass --out a new folder on a disk with room for it.");
  }
}
