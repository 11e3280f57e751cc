// The manifest: the index of a bundle, and the sign that it is complete.

import type { Limit } from "../../contract/limits.ts";
import type { ChangeOptions } from "../../git/types.ts";
import { sha256 } from "../digest.ts";
import type { Area, Governance, GuidanceOptions } from "../guidance/guidance.ts";
import type { ContextLink, SkippedLink } from "../guidance/guide.ts";

export const BUNDLE_VERSION = 2;

/** Keeps a copied `AGENTS.md`, workflow or build script from being obeyed by whatever opens the bundle. */
export const SUFFIX = ".source";

export const FILE_NAMES = {
  manifest: "manifest.json",
  checksums: "SHA256SUMS",
  diff: "diff.patch",
  files: "files.json",
  pull: "pull.json",
  feedback: "feedback.json",
  changeMap: "change-map.json",
  worksheet: "worksheet.txt",
  prior: "prior.json",
} as const;

export const SOURCE_ROLES = ["head", "mergeBase", "baseTip"] as const;
export type SourceRole = (typeof SOURCE_ROLES)[number];

export interface Manifest {
  readonly version: typeof BUNDLE_VERSION;
  readonly ready: true;
  readonly producer: string;
  readonly suffix: typeof SUFFIX;
  /** No line of required text or of a JSON file is longer. */
  readonly maxLineBytes: number;
  readonly target: ReviewTarget;
  readonly sources: Readonly<Record<SourceRole, FrozenTree>>;
  readonly guidance: FrozenTree & {
    /** Of the guides, policies and instruction files that bind this review. */
    readonly criteria: string;
    readonly request: GuidanceOptions;
  };
  readonly routing: { readonly path: string; readonly sha256: string } | null;
  readonly guides: readonly AssignedGuide[];
  readonly policies: readonly ReviewPolicy[];
  readonly context: readonly (ContextLink & { readonly guide: string; readonly role: "context" })[];
  readonly skippedLinks: readonly (SkippedLink & { readonly guide: string })[];
  readonly exclusions: readonly Exclusion[];
  readonly uncovered: readonly Area[];
  readonly instructions: readonly Governance[];
  /** The SHA-256 of each file at the top of the bundle. The list of checksums covers all other files. */
  readonly artifacts: Readonly<Record<string, string>>;
  readonly requiredText: FolderSummary;
  readonly limits: readonly Limit[];
  /** The SHA-256 of the manifest as it would be without this field. It identifies the whole bundle. */
  readonly digest: string;
}

export interface ReviewTarget {
  readonly pr: number | null;
  /** A commit id, or `sha256:<hex>` for uncommitted work. */
  readonly head: string;
  readonly mergeBase: string;
  readonly baseTip: string;
  /** How the change was named, so that it can be resolved again. */
  readonly request: ChangeOptions;
}

export interface FolderSummary {
  readonly root: string;
  readonly files: number;
  readonly sha256: string;
}

export interface FrozenTree extends FolderSummary {
  readonly commit: string;
  readonly pointers: readonly Pointer[];
  /** Files whose own name would not survive on every file system. */
  readonly relocated: readonly { readonly path: string; readonly storedAs: string }[];
}

/** A file of the bundle that only points at the real content. */
export interface Pointer {
  readonly path: string;
  readonly kind: "symlink-text" | "lfs-pointer" | "submodule" | "oversized";
  readonly commit?: string;
}

/** A file, by its path in the bundle. */
export interface Reference {
  readonly path: string;
  readonly utf8Bytes: number;
  readonly sha256: string;
}

export interface AssignedGuide {
  readonly path: string;
  readonly topics: readonly string[];
  readonly changedPaths: readonly string[];
  /** All that this guide's reviewer may read. It never holds pull request text or feedback. */
  readonly assignment: {
    readonly files: readonly AssignedFile[];
    readonly sourceRoles: readonly SourceRole[];
  };
}

export interface AssignedFile extends Reference {
  /** Bundles of the first release have the whole `changeMap` in place of the `worksheet`. */
  readonly kind: "guide" | "diff" | "changedFiles" | "policy" | "exclusion" | "worksheet" | "changeMap";
}

export interface ReviewPolicy {
  readonly path: string;
  readonly anchor: string;
  readonly guide: string;
  readonly body: Reference;
}

export type Exclusion =
  { readonly scope: Reference; readonly reason: Reference } | { readonly source: string; readonly body: Reference };

export function sealed(manifest: Omit<Manifest, "digest">): Manifest {
  return { ...manifest, digest: sha256(serialized(manifest)) };
}

/** The one spelling of a bundle's JSON files. */
export function serialized(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}
