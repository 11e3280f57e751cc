// Terms and sites as rows of numbers. Most files are opened for a few of their types, so each row is unpacked on demand.
import type { Site, SiteKind, Term, TermId, TypeScriptDetail } from "./detail.ts";

/** What a field holds. It takes one number, which is 0 if it is absent. The items of a list follow that. */
export const Holds = { term: 0, terms: 1, text: 2, symbol: 3, line: 4, count: 5, flag: 6 } as const;
const { term, terms, text, symbol, line, count, flag } = Holds;

/** The rare ones come last, since a row leaves out the zeros at its end. */
const FIELDS: { [Kind in Term["kind"]]: Record<Exclude<keyof (Term & { kind: Kind }), "kind">, number> } = {
  unknown: {},
  primitive: {},
  nothing: {},
  text: { text },
  variable: {
    ...{ name: text, role: text, owner: symbol, line, values: terms },
    ...{ type: term, holdsCode: flag, symbol, getter: term, setter: term, isFilled: flag },
  },
  global: { name: text },
  module: { specifier: text },
  member: { of: term, name: text },
  element: { of: term },
  union: { parts: terms },
  cast: { type: term, value: term },
  array: { items: terms, isTuple: flag },
  call: { callee: term, arguments: terms, isNew: flag, typeArguments: terms },
  function: { symbol, parameters: terms, result: term, generics: terms, hasRest: flag },
  shape: { members: terms, bases: terms, owner: symbol, label: text },
  class: { symbol, interfaces: terms, instance: term, statics: term, base: term, generics: terms },
  definition: { type: term, generics: terms },
  instance: { of: term, typeArguments: terms, isExact: flag },
  argument: { call: term, position: count },
  parameter: { of: term, position: count },
  result: { of: term },
};

const LAYOUTS = Object.entries(FIELDS).map(([kind, fields], number) => ({
  number,
  kind: kind as Term["kind"],
  names: Object.keys(fields),
  holds: Object.values<number>(fields),
}));
const LAYOUT_OF = new Map(LAYOUTS.map((layout) => [layout.kind, layout]));
export type Layout = (typeof LAYOUTS)[number];

/** Each row begins with its length. That of a term has its layout next. */
export function pack(all: readonly Term[], sites: readonly (readonly Site[])[], exports: TermId): TypeScriptDetail {
  const texts = new Map<string, number>();
  const numberOf = (spelling: string): number => texts.get(spelling) ?? texts.set(spelling, texts.size + 1).size;
  const rows: number[] = [];
  for (const each of all) {
    const { number, names, holds } = LAYOUT_OF.get(each.kind) as Layout;
    const start = rows.push(0, number) - 2;
    let end = rows.length;
    for (let i = 0; i < names.length; i++) {
      const value: unknown = each[names[i] as keyof Term];
      if (value === undefined) {
        rows.push(0);
        continue;
      }
      if (holds[i] === text) rows.push(numberOf(value as string));
      else if (holds[i] !== terms) rows.push(Number(value) + 1);
      else {
        rows.push((value as TermId[]).length + 1);
        for (const id of value as TermId[]) rows.push(id);
      }
      end = rows.length;
    }
    while (rows.length > end) rows.pop();
    rows[start] = end - start;
  }
  const packed = sites.map((own) => {
    const row: number[] = [];
    for (const { kind, term, line, startLine = line, endLine = line, to = 0 } of own)
      row.push(numberOf(kind), term, line, line - startLine, endLine - line, to);
    return row;
  });
  return { texts: ["", ...texts.keys()], terms: rows, sites: packed, exports };
}

const SITE_LENGTH = 6;

export class Rows {
  readonly #detail: TypeScriptDetail;
  /** By term. */
  readonly #starts: number[] = [];

  constructor(detail: TypeScriptDetail) {
    this.#detail = detail;
    const { terms } = detail;
    for (let at = 0; at < terms.length; at += terms[at] as number) this.#starts.push(at);
  }

  get size(): number {
    return this.#starts.length;
  }

  layoutOf(id: TermId): Layout {
    return LAYOUTS[this.#detail.terms[(this.#starts[id] as number) + 1] as number] as Layout;
  }

  /** Of a variable, whose first field that is. */
  nameOf(id: TermId): string {
    const { terms, texts } = this.#detail;
    return texts[terms[(this.#starts[id] as number) + 2] as number] as string;
  }

  term(id: TermId): Term {
    const { terms: rows, texts } = this.#detail;
    const { kind, names, holds } = this.layoutOf(id);
    const start = this.#starts[id] as number;
    const end = start + (rows[start] as number);
    const made: Record<string, unknown> = { kind };
    for (let i = 0, at = start + 2; i < names.length; i++) {
      const number = at < end ? (rows[at++] as number) : 0;
      let value: unknown;
      if (number === 0) value = undefined;
      else if (holds[i] === text) value = texts[number];
      else if (holds[i] !== terms) value = holds[i] === flag || number - 1;
      else {
        value = rows.slice(at, at + number - 1);
        at += number - 1;
      }
      made[names[i] as string] = value;
    }
    return made as Term;
  }

  sitesOf(owner: number): Site[] {
    const { sites, texts } = this.#detail;
    const row = sites[owner] ?? [];
    const made: Site[] = [];
    for (let at = 0; at < row.length; at += SITE_LENGTH) {
      const line = row[at + 2] as number;
      made.push({
        kind: texts[row[at] as number] as SiteKind,
        term: row[at + 1] as number,
        line,
        startLine: line - (row[at + 3] as number),
        endLine: line + (row[at + 4] as number),
        to: row[at + 5] as number,
      });
    }
    return made;
  }
}
