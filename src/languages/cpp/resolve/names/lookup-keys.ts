// The keys of the look-ups that the resolver notes, besides those of `../../keys.ts`. `../changes.ts` says which differ.
import { hash32 } from "../../../../support/hash.ts";
import { Reads } from "../../../lookups.ts";

export const lookupKeys = {
  /** What one file sees under a name. */
  visible: (path: string, name: string) => `${path} sees ${name}`,
  /** All that one file sees. */
  view: (path: string) => `${path} sees`,
  member: (ownerId: string, name: string) => `${ownerId} has ${name}`,
  /** A declaration that was reached by its id. */
  symbol: (id: string) => `${id} is`,
};

/** What else a file can see, as names for `lookupKeys.visible`. */
export const SIGHTS = {
  library: "<library>",
  file: (path: string) => `<file ${path}>`,
};

/** There are too many of these keys for `Lookups.named`, which keeps the text of each. */
export function readsOf(key: string): Reads {
  return new Reads(hash32(key));
}
