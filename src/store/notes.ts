// Files' notes, which the index holds among the names under which a blob is found.
import type { Note } from "../languages/facts.ts";
import type { Notes, PlacedNote } from "../languages/language.ts";
import { compareText, groupBy, lazy } from "../support/collections.ts";
import type { Blob } from "./blobs.ts";
import { parseStored } from "./index-failure.ts";
import type { IndexFile } from "./index-file.ts";

/** No name or key has it. */
const MARK = "\x01";

/** `position` keeps a blob's notes in their order. */
export function encodeNote({ key, value }: Note, position: number): string {
  return `${MARK}${key}${MARK}${JSON.stringify([position, value])}`;
}

export function notesOf(index: IndexFile, blobs: readonly Blob[]): Notes {
  const byId = lazy(() => groupBy(blobs, ({ row }) => row?.id));
  return {
    under(key) {
      const rows = index.namesFrom(MARK + (key.endsWith("*") ? key.slice(0, -1) : key + MARK));
      const notes = rows.flatMap(([id, name]) =>
        (byId().get(id) ?? []).map(({ entry: { path } }): [number, PlacedNote] => {
          const end = name.lastIndexOf(MARK);
          const [position, value] = parseStored<[number, unknown]>(name.slice(end + 1));
          return [position, { path, key: name.slice(1, end), value }];
        }),
      );
      return notes.sort((a, b) => compareText(a[1].path, b[1].path) || a[0] - b[0]).map(([, note]) => note);
    },
  };
}
