// The evidence that a report can cite. The reviewer's ids are kept, and the gate's own take the numbers after them.
import { remembered } from "../../support/collections.ts";
import { isEvidenceId } from "./assessment.ts";
import type { SuppliedEvidence } from "./record.ts";
import type { EvidenceEntry } from "./result.ts";

type Kind = EvidenceEntry["kind"];

export class Ledger {
  readonly #entries = new Map<string, EvidenceEntry>();
  readonly #byObservation = new Map<string, string>();
  #lastNumber: number;

  /** `cited` is all that will be passed to `cite`, so that no new id can take one that is already in use. */
  constructor(supplied: readonly SuppliedEvidence[], cited: readonly string[]) {
    for (const { id, summary } of supplied) this.#entries.set(id, { id, kind: "supplied", summary });
    for (const id of cited.filter((text) => isEvidenceId(text) && !this.#entries.has(text)).sort()) {
      this.#entries.set(id, { id, kind: "cited", summary: "Cited, but not in the record." });
    }
    const numbers = [...this.#entries.keys()].map((id) => Number(/^E(\d{1,9})$/.exec(id)?.[1] ?? 0));
    this.#lastNumber = numbers.reduce((highest, number) => Math.max(highest, number), 0);
  }

  get entries(): EvidenceEntry[] {
    return [...this.#entries.values()];
  }

  add(kind: Kind, summary: string): string {
    const id = `E${++this.#lastNumber}`;
    this.#entries.set(id, { id, kind, summary });
    return id;
  }

  /** The ids for citations, each an id or an observation in words. With none, the entry of kind `otherwise`. */
  cite(citations: readonly string[] = [], otherwise?: Kind): string[] {
    const ids = citations.map((text) =>
      this.#entries.has(text) ? text : remembered(this.#byObservation, text, () => this.add("supplied", text)),
    );
    if (ids.length > 0 || otherwise === undefined) return [...new Set(ids)];
    return idsOfKind(this.#entries.values(), otherwise);
  }
}

export function idsOfKind(entries: Iterable<EvidenceEntry>, ...kinds: Kind[]): string[] {
  return [...entries].filter(({ kind }) => kinds.includes(kind)).map(({ id }) => id);
}
