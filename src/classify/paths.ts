// Maps a path as an analyser wrote it, on whatever machine and from whatever folder, to a file of the tree.

import { posix } from "node:path";
import { decodePercents } from "../support/uri.ts";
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
  const suffixIndex = () => {
    suffixes ??= new SuffixIndex(files);
    return suffixes;
  };

  /** The first candidate that is a file of the tree, as it is written or else in another spelling. */
  function firstFile(candidates: readonly string[], ignoreCase: boolean): MappedPath | undefined {
    const path =
      candidates.find((candidate) => files.has(candidate)) ??
      candidates.map((candidate) => suffixIndex().respell(candidate, ignoreCase)).find(Boolean);
    return path === undefined ? undefined : { path };
  }

  function map(reported: string): MappedPath {
    if (reported === "") return { why: "the analyser named no file" };
    const path = normalise(reported.trim());
    const ignoreCase = reported.includes("\\") || DRIVE.test(path);

    const prefix = prefixes.find(({ from }) => startsWith(path, from, ignoreCase));
    const byPrefix = prefix && firstFile([posix.normalize(prefix.to + path.slice(prefix.from.length))], ignoreCase);
    if (byPrefix) return byPrefix;
    // From the user's folder first, as in git. A backslash is a fair character in a name, hence `reported` too.
    const relative = isAbsolute(path) ? [] : [subfolder + reported, posix.join(subfolder, path), reported, path];
    const exact = firstFile(relative, ignoreCase);
    if (exact) return exact;

    // Where the root is known, a namesake elsewhere in the tree is a different file.
    if (workTree && startsWith(path, workTree, ignoreCase)) {
      return firstFile([path.slice(workTree.length)], ignoreCase) ?? NOT_THERE;
    }
    if (path.includes("\uFFFD")) return { why: "its path is not UTF-8: save the report as UTF-8" };
    return prefix?.from ? NOT_THERE : mapBySuffix(path, suffixIndex(), ignoreCase);
  }

  const known = new Map<string, MappedPath>();
  return (reported) => {
    if (prefixes.length === 0 && files.has(subfolder + reported)) return { path: subfolder + reported };
    const mapped = known.get(reported) ?? map(reported);
    known.set(reported, mapped);
    return mapped;
  };
}

const NOT_THERE = { why: "not in the repository" };
const MAX_CANDIDATES = 10;

function mapBySuffix(path: string, suffixes: SuffixIndex, ignoreCase: boolean): MappedPath {
  const segments = path.split("/").filter((segment) => segment !== "" && segment !== "..");
  const { longest, whole } = suffixes.match(segments, ignoreCase);
  // `/ci/src/a.c` is `src/a.c` rather than `lib/src/a.c`: most tools see the whole repository.
  const best = whole?.shared === longest.shared ? whole : longest;
  const [first] = best.files;
  if (first === undefined || (isInstalled(path) && !isInstalled(first))) return NOT_THERE;

  if (isAbsolute(path)) {
    // `/app/pkg/a.py` is `a.py` in a checkout called pkg, or `server/pkg/a.py` with only `server` mounted.
    if (whole && best !== whole) return ambiguous([...whole.files, ...best.files.slice(0, MAX_CANDIDATES)]);
    if (!whole && best.shared === 1) return { ...NOT_THERE, candidates: best.files.slice(0, MAX_CANDIDATES) };
  } else if (best.shared < segments.length) {
    // `checkout/src/a.c` was seen from above the tree, while `src/gone/a.c` is a missing file inside it.
    const isSeenFromAbove = best === whole && best.shared > 1 && !suffixes.hasTopFolder(segments[0] ?? "");
    if (!isSeenFromAbove) return NOT_THERE;
  }
  return best.files.length === 1 ? { path: first } : ambiguous(best.files);
}

function ambiguous(files: readonly string[]): MappedPath {
  return { why: "ambiguous: several files end the same way", candidates: files.slice(0, MAX_CANDIDATES) };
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

export function isInstalled(reported: string): boolean {
  return INSTALLED.test(normalise(reported));
}

const DRIVE = /^[a-z]:\//i;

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
