// The look-ups whose results differ between two snapshots.
//
// A declaration is filed under a few keys, and a key has changed if the digests under it have. What a file sees changes
// with the files that it includes, so those changes are passed on to its includers.
import { remembered } from "../../../support/collections.ts";
import { type ChangedLookup, Lookups } from "../../lookups.ts";
import type { Sources } from "../../resolver.ts";
import type { CppDetail } from "../detail.ts";
import { keys } from "../keys.ts";
import { lastName } from "../spelling.ts";
import { Digests } from "./digests.ts";
import { Catalog } from "./names/catalog.ts";
import type { CppFile, Entity } from "./names/entity.ts";
import { lookupKeys, SIGHTS } from "./names/lookup-keys.ts";
import { describeUsing, nameBroughtBy } from "./names/view.ts";

/** Past this many keys, a file's whole view counts as changed, rather than each name in it. That costs only time. */
const MAX_KEYS = 200_000;

type Cause = Omit<ChangedLookup, "key">;
type Version = Cause["side"];
type Both<Value> = Readonly<Record<Version, Value>>;
type Filing = ReadonlyMap<string, readonly Entity[]>;

const VERSIONS = ["after", "before"] as const;

export function changedLookups(
  before: Sources<CppDetail>,
  after: Sources<CppDetail>,
  paths: readonly string[],
): Iterable<ChangedLookup> {
  return new Changes({ before, after }).in(paths);
}

class Changes {
  readonly #catalogs: Both<Catalog>;
  readonly #digests: Both<Digests>;
  readonly #found = new Map<string, ChangedLookup>();
  readonly #includers = new Map<string, readonly string[]>();
  /** The #include by which a file came into or left the first view in which it did. */
  readonly #causes = new Map<string, Cause>();

  constructor(sources: Both<Sources<CppDetail>>) {
    this.#catalogs = both((version) => new Catalog(sources[version], new Lookups()));
    this.#digests = both((version) => new Digests(this.#catalogs[version]));
  }

  in(paths: readonly string[]): Iterable<ChangedLookup> {
    // It grows while it is worked through.
    const views = new Map<string, Cause>();
    for (const path of paths) {
      const files = this.#filesAt(path);
      this.#compareDeclarations(path, files);
      const { before, after } = files;
      const cause: Cause = { side: after ? "after" : "before", path, line: 1 };
      if (!before || !after) for (const includer of this.#includersOf(path)) remembered(views, includer, () => cause);
      else if (outlineOf(before) !== outlineOf(after)) views.set(path, cause);
    }
    for (const [path, inherited] of views) {
      const cause = this.#compareViews(path, inherited);
      if (cause) for (const includer of this.#includersOf(path)) remembered(views, includer, () => cause);
    }
    return this.#found.values();
  }

  #compareDeclarations(path: string, files: Both<CppFile | undefined>): void {
    const compare = (filingOf: (file: CppFile, catalog: Catalog) => Filing) =>
      this.#differences(both((version) => files[version] && filingOf(files[version], this.#catalogs[version])));
    for (const [key, cause] of compare((file, catalog) => catalog.entitiesByKey(file))) this.#add(key, cause);
    for (const [key, cause] of compare(byIdAndOwner)) this.#add(key, cause);
    // A file that came or went changes the views that hold it, which are compared later.
    const names = files.before && files.after ? compare(({ visible }) => visible) : [];
    const viewers = new Set(names.length > 0 ? [path] : []);
    for (const viewer of viewers) {
      this.#addVisible(viewer, names);
      for (const includer of this.#includersOf(viewer)) viewers.add(includer);
    }
  }

  /** The keys under which the declarations differ, each with the first declaration that does. */
  #differences(filings: Both<Filing | undefined>): [key: string, Cause][] {
    const all = new Set(VERSIONS.flatMap((version) => [...(filings[version]?.keys() ?? [])]));
    return [...all].flatMap((key): [string, Cause][] => {
      const entities = both((version) => filings[version]?.get(key) ?? []);
      const digests = both((version) => entities[version].map((entity) => this.#digests[version].of(entity)));
      const moved = digests.after.findIndex((digest, index) => digest !== digests.before[index]);
      if (moved < 0 && digests.before.length === digests.after.length) return [];
      for (const side of VERSIONS) {
        const others = new Set(digests[opposite(side)]);
        const entity = entities[side].find((_, index) => !others.has(digests[side][index] ?? ""));
        if (entity) return [[key, causeAt(side, entity)]];
      }
      return [[key, causeAt("after", entities.after[moved] as Entity)]];
    });
  }

  /** Gives a cause if the view differs in anything but the declarations of a file that it holds on both sides. */
  #compareViews(path: string, inherited: Cause): Cause | undefined {
    const { before, after } = this.#filesAt(path);
    if (!before || !after) return undefined;
    const files = { before, after };
    const views = both((version) => this.#catalogs[version].viewFrom(files[version]));
    const names: [string, Cause][] = [];
    let whole: Cause | undefined;
    for (const side of VERSIONS) {
      const [view, other] = [views[side], views[opposite(side)]];
      const paths = new Set([...other.files].map((file) => file.path));
      const usings = new Set(other.usings.map(describeUsing));
      for (const file of view.files) {
        const included = paths.has(file.path) ? undefined : this.#causeOfSeeing(file, files[side], side, inherited);
        if (included) for (const name of [SIGHTS.file(file.path), ...file.visible.keys()]) names.push([name, included]);
        for (const namespace of file.detail.namespaces) {
          if (!other.namespaces.has(namespace)) names.push([lastName(namespace), included ?? inherited]);
        }
        for (const using of file.detail.usings) {
          if (using.parent !== undefined || usings.has(describeUsing(using))) continue;
          const cause = included ?? { side, path: file.path, line: using.line };
          if (using.isNamespace) whole ??= cause;
          else names.push([nameBroughtBy(using), cause]);
        }
      }
    }
    if (views.before.seesLibrary() !== views.after.seesLibrary()) names.push([SIGHTS.library, inherited]);
    for (const version of VERSIONS) this.#catalogs[version].release(files[version]);
    if (whole) this.#add(lookupKeys.view(path), whole);
    this.#addVisible(path, names);
    return whole ?? names[0]?.[1];
  }

  /** The #include of `viewer` that leads to `seen` and that the other version lacks. */
  #causeOfSeeing(seen: CppFile, viewer: CppFile, side: Version, inherited: Cause): Cause {
    const catalog = this.#catalogs[side];
    const { includes, includeLines } = viewer.detail;
    const others = this.#filesAt(viewer.path)[opposite(side)]?.detail.includes ?? [];
    const leadsThere = (include: string) =>
      catalog.includedAs([include], viewer).some((file) => catalog.viewFrom(file).files.has(seen));
    const line = includeLines[includes.findIndex((include) => !others.includes(include) && leadsThere(include))];
    if (line === undefined) return this.#causes.get(seen.path) ?? inherited;
    const cause = { side, path: viewer.path, line };
    remembered(this.#causes, seen.path, () => cause);
    return cause;
  }

  /** The files of the later version that could have an #include of this path. */
  #includersOf(path: string): readonly string[] {
    const { sources } = this.#catalogs.after;
    return remembered(this.#includers, path, () => {
      const spellings = [path, ...[...sources.aliases].flatMap(([alias, real]) => (real === path ? alias : []))];
      const endings = spellings.flatMap((each) =>
        each.split("/").map((_, start, parts) => parts.slice(start).join("/")),
      );
      return endings.flatMap((ending) => sources.pathsDeclaring(keys.includes(ending)));
    });
  }

  #filesAt(path: string): Both<CppFile | undefined> {
    return both((version) => this.#catalogs[version].file(path));
  }

  #addVisible(viewer: string, names: readonly (readonly [string, Cause])[]): void {
    const [first] = names;
    if (first && this.#found.size + names.length > MAX_KEYS) this.#add(lookupKeys.view(viewer), first[1]);
    else for (const [name, cause] of names) this.#add(lookupKeys.visible(viewer, name), cause);
  }

  #add(key: string, cause: Cause): void {
    if (!this.#found.has(key)) this.#found.set(key, { key, ...cause });
  }
}

/** Each declaration under its id, and the members of each under their names. */
function byIdAndOwner({ entities }: CppFile, catalog: Catalog): Filing {
  const filing = new Map<string, readonly Entity[]>();
  for (const entity of entities) {
    const id = catalog.idOf(entity);
    filing.set(lookupKeys.symbol(id), [entity]);
    for (const [name, members] of entity.members ?? []) filing.set(lookupKeys.member(id, name), members);
  }
  return filing;
}

/** What a file adds to a view besides its declarations. */
function outlineOf({ detail: { includes, namespaces, usings } }: CppFile): string {
  return JSON.stringify([includes, namespaces, usings.filter(({ parent }) => parent === undefined).map(describeUsing)]);
}

function causeAt(side: Version, { symbol: { path, line } }: Entity): Cause {
  return { side, path, line: Math.max(1, line) };
}

function both<Value>(make: (version: Version) => Value): Both<Value> {
  return { before: make("before"), after: make("after") };
}

function opposite(version: Version): Version {
  return version === "before" ? "after" : "before";
}
