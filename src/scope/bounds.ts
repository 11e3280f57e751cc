// How far the derivation of a scope looks, on each side of a change.

export interface ScopeBounds {
  /** The most imports between a changed file and an agent file. */
  readonly maxImportHops: number;
  /** The most files whose imports are read. */
  readonly maxRelatedFiles: number;
  /** The most files, among those that mention an SDK, that are searched for agents. */
  readonly maxAgentFiles: number;
  /** The most bytes in those files. */
  readonly maxAgentBytes: number;
}

export const DEFAULT_SCOPE_BOUNDS: ScopeBounds = {
  maxImportHops: 6,
  maxRelatedFiles: 2_000,
  maxAgentFiles: 5_000,
  maxAgentBytes: 64 * 2 ** 20,
};

/** The first source that gives a bound wins. */
export function scopeBoundsOf(...sources: readonly Partial<ScopeBounds>[]): ScopeBounds {
  const bound = (key: keyof ScopeBounds): number =>
    sources.find((source) => source[key] !== undefined)?.[key] ?? DEFAULT_SCOPE_BOUNDS[key];
  return {
    maxImportHops: bound("maxImportHops"),
    maxRelatedFiles: bound("maxRelatedFiles"),
    maxAgentFiles: bound("maxAgentFiles"),
    maxAgentBytes: bound("maxAgentBytes"),
  };
}
