/** An expected failure: the question cannot be answered as asked. The command prints it and exits 2. */
export class DiffreachError extends Error {
  override readonly name = "DiffreachError";
  /** What the user can do about it, ideally a command to run. */
  readonly remedy: string;

  constructor(cause: string, remedy: string) {
    super(cause);
    this.remedy = remedy;
  }
}

/** What was thrown, in words. */
export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
