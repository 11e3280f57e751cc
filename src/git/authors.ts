// The people who last changed a file.
import { uniqueBy } from "../support/collections.ts";
import type { History } from "./history.ts";
import type { Location } from "./location.ts";
import { linesOf } from "./process.ts";
import type { Author } from "./types.ts";

const FEW_COMMITS = 4;
const MAX_COMMITS = 50;

export class Authors {
  readonly #location: Location;
  readonly #history: History;
  readonly #readAhead = new Map<string, Buffer>();

  constructor(location: Location, history: History) {
    this.#location = location;
    this.#history = history;
  }

  /** Git walks back until it has as many commits as it is asked for, so it is first asked for few. */
  recent(commit: string, path: string, count: number): Author[] {
    const peopleAmong = (authors: readonly Author[]): Author[] =>
      uniqueBy(authors, ({ email }) => email.toLowerCase()).filter(canBeAsked);
    const latest = this.#ofLast(FEW_COMMITS, commit, path);
    const isEnough = latest.length < FEW_COMMITS || peopleAmong(latest).length >= count;
    return peopleAmong(isEnough ? latest : this.#ofLast(MAX_COMMITS, commit, path)).slice(0, count);
  }

  /** Does the first walk of `recent` beside this thread. */
  async readAhead(commit: string, path: string): Promise<void> {
    const command = this.#listing(FEW_COMMITS, commit, path);
    this.#readAhead.set(command.join(" "), await this.#location.git.outputLater(command));
  }

  #ofLast(depth: number, commit: string, path: string): Author[] {
    const command = this.#listing(depth, commit, path);
    // Names are a courtesy: where a partial clone lacks older trees, those found so far will do.
    const output = this.#readAhead.get(command.join(" ")) ?? this.#location.git.attempt(command).output;
    this.#readAhead.delete(command.join(" "));
    return linesOf(output).flatMap((line) => {
      const [, name, email = ""] = line.split("\0");
      return name === undefined ? [] : { name, email };
    });
  }

  /** Unlike `git log`, this ignores the settings that check signatures, follow renames or rewrite names. */
  #listing(depth: number, commit: string, path: string): string[] {
    const options = [
      "--no-merges",
      // The oldest commit of a shallow clone seems to add every file.
      `--min-parents=${Number(this.#location.shallow)}`,
      `--max-count=${depth}`,
      "--encoding=UTF-8",
      "--format=%x00%an%x00%ae",
    ];
    return [
      "rev-list",
      ...options,
      /^[0-9a-f]{40,}$/.test(commit) ? commit : this.#history.resolve(commit),
      "--",
      path,
    ];
  }
}

function canBeAsked({ name, email }: Author): boolean {
  return !name.endsWith("[bot]") && !/^no-?reply@/i.test(email);
}
