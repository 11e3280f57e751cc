/** The index cannot be used. It is only a cache, so the job is done again without it. */
export class IndexFailure extends Error {}

export function parseStored<Value>(json: string): Value {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new IndexFailure("it holds damaged rows", { cause: error });
  }
}

export function lostRows(): never {
  throw new IndexFailure("it has lost some of its rows");
}
