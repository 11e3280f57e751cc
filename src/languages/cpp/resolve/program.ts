// The parts of the resolver that all walks over one snapshot share. They call one another as the language makes them:
// `A::B` looks into a type, and a type is a name.
import type { Lookups } from "../../lookups.ts";
import type { LibraryModel } from "../../models.ts";
import type { Sources } from "../../resolver.ts";
import type { CppDetail } from "../detail.ts";
import { parseSpelling, type Spelling } from "../spelling.ts";
import { Libraries } from "./libraries.ts";
import { BoundedMemo } from "./memo.ts";
import { Catalog } from "./names/catalog.ts";
import { ClassHierarchy } from "./names/hierarchy.ts";
import { Linker } from "./names/linker.ts";
import { Lookup } from "./names/lookup.ts";
import { ClassMembers } from "./names/members.ts";
import { Scopes } from "./names/scopes.ts";
import { Slots } from "./names/slots.ts";
import { Destructions } from "./types/destructions.ts";
import { Overloads } from "./types/overloads.ts";
import { TypeReader } from "./types/reader.ts";

export class CppProgram {
  readonly catalog: Catalog;
  readonly memo: BoundedMemo;
  readonly libraries: Libraries;
  readonly scopes = new Scopes(this);
  readonly lookup = new Lookup(this);
  readonly members = new ClassMembers(this);
  readonly types = new TypeReader(this);
  readonly linker = new Linker(this);
  readonly hierarchy = new ClassHierarchy(this);
  readonly slots = new Slots(this);
  readonly overloads = new Overloads(this);
  readonly destructions = new Destructions(this);

  constructor(sources: Sources<CppDetail>, lookups: Lookups, models: readonly LibraryModel[]) {
    this.libraries = new Libraries(models);
    this.catalog = new Catalog(sources, lookups);
    this.memo = new BoundedMemo(lookups);
  }

  spelling(text: string): Spelling {
    const known = SPELLINGS.get(text);
    if (known) return known;
    if (SPELLINGS.size >= MAX_KEPT_SPELLINGS) SPELLINGS.clear();
    const spelling = parseSpelling(text);
    SPELLINGS.set(text, spelling);
    return spelling;
  }
}

/** Each is a function of its text alone, so snapshots share them. Most names are used in a file or two. */
const SPELLINGS = new Map<string, Spelling>();
const MAX_KEPT_SPELLINGS = 20_000;
