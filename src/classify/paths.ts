// Maps a path as an analyser wrote it, on whatever machine and from whatever folder, to a file of the tree.

import { posix } from "node:path";
import { decodePercents } from "../uri.ts";
import { SuffixIndex } from "./suffix-index.ts";

export interface PathMapperOptions {
  /** The absolute root of the working tree. A bare repository has none. */
  readonly workTree?: string;
  /** Where the user stands, relative to the root: empty, or ending in `/`. */
  readonly subfolder: string;
  /** Each `FROM` is cut from the start of a path; each `FROM=TO` is replaced. */
  readonly prefixes?: readonly string[];
}

export type MappedPath = { path: string } | { why: string; candidates?: string[] };

export function createPathMapper(
  paths: Iterable<string>,
  options: PathMapperOptions,
): (reported: string) => MappedPath {
  const files: ReadonlySet<string> = paths instanceof Set ? paths : new Set(paths);
  const { subfolder } = options;
  const prefixes = (options.prefixes ?? []).map(parsePrefix).sort((a, b) => b.from.length - a.from.length);
  const workTree = options.workTree === undefined ? undefined : asFolder(options.workTree);
  // Built for the first path that is not exact.
  let suffixes: SuffixIndex | undefined;

  function map(reported: string): MappedPath {
    if (reported === "") return { why: "the analyser named no file" };
    const path = normalise(reported);
    const ignoreCase = WINDOWS_PATH.test(reported) || DRIVE.test(path);
    const exact = (candidate: string): MappedPath | undefined => {
      if (files.has(candidate)) return { path: candidate };
      suffixes ??= new SuffixIndex(files);
      const respelt = suffixes.respell(candidate, ignoreCase);
      return respelt === undefined ? undefined : { path: respelt };
    };

    const prefix = prefixes.find(({ from }) => startsWith(path, from, ignoreCase));
    const byPrefix = prefix && exact(posix.normalize(prefix.to + path.slice(prefix.from.length)));
    if (byPrefix) return byPrefix;
    // A backslash is a fair character in a name, so the path as written comes first.
    for (const literal of [subfolder + reported, reported]) {
      if (files.has(literal) && (literal !== reported || !files.has(subfolder + path))) return { path: literal };
    }
    const relative = isAbsolute(path) ? undefined : (exact(posix.join(subfolder, path)) ?? exact(path));
    if (relative) return relative;
    // Where the root is known, a namesake elsewhere in the tree is a different file.
    if (workTree && startsWith(path, workTree, ignoreCase)) return exact(path.slice(workTree.length)) ?? NOT_THERE;
    if (prefix?.from) return NOT_THERE;

    suffixes ??= new SuffixIndex(files);
    return mapBySuffix(path, suffixes, ignoreCase);
  }

  const known = new Map<string, MappedPath>();
  return (reported) => {
    const mapped = known.get(reported) ?? map(reported);
    known.set(reported, mapped);
    return mapped;
  };
}

const NOT_THERE = { why: "not in the repository" };
const MAX_CANDIDATES = 10;

function mapBySuffix(path: string, suffixes: SuffixIndex, ignoreCase: boolean): MappedPath {
  const segments = path.split("/").filter((segment) => segment !== "" && segment !== "..");
  const { files, shared, whole } = suffixes.longestMatch(segments, ignoreCase);
  const matchesAllOfPath = shared === segments.length && !isAbsolute(path);
  // `/ci/src/a.c` is `src/a.c` sooner than `lib/src/a.c`. A short `src/a.c` could be any file that ends so.
  const matches = whole !== undefined && (!matchesAllOfPath || whole.shared === shared) ? whole : { files, shared };
  const [match] = matches.files;
  if (match === undefined || (INSTALLED.test(path) && !INSTALLED.test(match))) return NOT_THERE;

  if (!matchesAllOfPath && !isAbsolute(path)) {
    // `src/gone/a.c` is a missing file of this tree, while `checkout/src/a.c` was seen from above it.
    const isSeenFromAbove = matches === whole && matches.shared > 1 && !suffixes.hasTopFolder(segments[0] ?? "");
    if (!isSeenFromAbove) return NOT_THERE;
  }
  const candidates = () => matches.files.slice(0, MAX_CANDIDATES);
  if (matches.shared === 1 && matches !== whole && !matchesAllOfPath) return { ...NOT_THERE, candidates: candidates() };
  if (matches.files.length === 1) return { path: match };
  return { why: `ambiguous: ${matches.files.length} files end the same way`, candidates: candidates() };
}

/** Where system headers, toolchains and third-party packages live. `/usr/src/app` is a container's checkout. */
const INSTALLED = new RegExp(
  [
    "(?:^|/)usr/(?:local/)?(?:include|lib|lib64|share|[\\w.]+-[\\w.-]+/include)/",
    "^/(?:opt/(?:homebrew|conda|local|ros|rh)|nix/store|Library|Applications|System)/",
    "(?:^|/)(?:site-packages|dist-packages|node_modules|_deps|vcpkg_installed|sysroot|\\.conan2?|typeshed)/",
    "(?:^|/)(?:lib/(?:python\\d[\\d.]*|gcc|clang)|include/c\\+\\+|Program Files(?: \\(x86\\))?)/",
  ].join("|"),
  "i",
);

const DRIVE = /^[a-z]:\//i;
const WINDOWS_PATH = /\\/;

function isAbsolute(path: string): boolean {
  return path.startsWith("/") || DRIVE.test(path);
}

/** Forward slashes, no `.` or inner `..`, and no URI syntax. */
function normalise(reported: string): string {
  const path = /^file:/i.test(reported) ? decodePercents(reported.replace(/^file:(?:\/\/localhost)?/i, "")) : reported;
  return posix.normalize(path.replaceAll("\\", "/").replace(/^\/+(?:\?\/)?(?=[a-z]:\/)/i, ""));
}

/** Empty, or ending in `/`, so that a prefix matches only whole folders. */
function asFolder(path: string): string {
  const folder = normalise(`${path || "."}/`);
  return folder === "./" ? "" : folder;
}

function parsePrefix(prefix: string): { from: string; to: string } {
  const equals = prefix.lastIndexOf("=");
  if (equals < 0) return { from: asFolder(prefix), to: "" };
  return { from: asFolder(prefix.slice(0, equals)), to: asFolder(prefix.slice(equals + 1)) };
}

function startsWith(path: string, folder: string, ignoreCase: boolean): boolean {
  if (folder === "") return !isAbsolute(path);
  const start = path.slice(0, folder.length);
  return ignoreCase ? start.toLowerCase() === folder.toLowerCase() : start === folder;
}
