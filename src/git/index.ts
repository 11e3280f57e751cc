// Git access: revisions, trees, blobs and diffs. It writes nothing in the repository and runs nothing from it.
export { Repository } from "./repository.ts";
export type * from "./types.ts";
