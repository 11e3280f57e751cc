// The routines that a change touched, on each side, with their numbers.
import type { Span } from "../../languages/facts.ts";
import { entryName } from "../../languages/flow/nodes.ts";
import { conventionsOf } from "../../languages/registry.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { groupBy, lazy, remembered } from "../../support/collections.ts";
import type { Flows } from "../../values/flows.ts";
import type { Code, Value } from "../../values/value.ts";
import type { Ancestry, BySide, Side } from "../ancestry.ts";
import type { ChangedFile, FileSide } from "../comparison.ts";
import { newInitializersIn } from "./initializers.ts";
import { type Numbering, Numberings, type Terms } from "./numbering.ts";
import { Numbers } from "./numbers.ts";

export class ChangedRoutines {
  readonly numbers = new Numbers();
  readonly numberings: BySide<Numberings>;
  /** For each side, the touched routines and then every helper as a part of its callers. */
  readonly all: BySide<readonly Numbering[]>;
  readonly #flows: BySide<Flows>;
  readonly #ancestry: Ancestry;
  readonly #sides: BySide<readonly FileSide[]>;
  readonly #newInitializers = new Map<Code, ReadonlySet<Value>>();
  readonly #formers = new Map<Code, Code | undefined>();

  constructor(files: readonly ChangedFile[], flows: BySide<Flows>, ancestry: Ancestry) {
    this.#flows = flows;
    this.#ancestry = ancestry;
    this.#sides = bySide((side) => files.flatMap((file) => file[side] ?? []));
    for (const side of ["base", "head"] as const)
      flows[side].graph.snapshot.preload(this.#sides[side].map(({ path }) => path));
    this.numberings = bySide((side) => new Numberings(this.numbers, this.#termsOf(side)));
    const touched = bySide((side) => this.#touchedCodes(side));
    // A deletion at the end of a function touches no line of it at head.
    const lost = new Set(touched.base);
    const head = new Set([
      ...touched.head,
      ...this.#codes("head").filter((code) => lost.has(this.formerOf(code) as Code)),
    ]);
    const base = new Set([...lost, ...[...head].flatMap((code) => this.formerOf(code) ?? [])]);
    this.all = bySide((side) => this.#number(side, [...{ base, head }[side]]));
  }

  /** What a routine at head was at the base. */
  formerOf(code: Code): Code | undefined {
    return remembered(this.#formers, code, () => {
      const [head, first] = code.part;
      if (code === head && code !== code.file.topLevel()) return first && this.formerOf(first)?.part[0];
      const symbol = this.#flows.head.files.symbolOf(code);
      const former = symbol && this.#ancestry.formerOf(symbol);
      return former && this.#flows.base.files.codeOf(former);
    });
  }

  /** The same, but nothing for a file's top level. */
  formerFunctionOf(code: Code): Code | undefined {
    return code.line > 0 ? this.formerOf(code) : undefined;
  }

  /** The first changed line of a value's own text. */
  touchedLineOf(side: Side, value: Pick<Value, "code" | keyof Span>): number | undefined {
    return this.#ancestry.fileOf(side, value.code.file.path)?.diff.firstTouched(value);
  }

  /** What the base calls a parameter at head. */
  formerNameOf(parameter: Value): string {
    const [own, former = []] = [parameter.code.parameters, this.formerOf(parameter.code)?.parameters];
    const replaced = former[own.findIndex(({ value }) => value === parameter)]?.name;
    const isRenamed = !former.some(({ name }) => name === parameter.name) && !own.some(({ name }) => name === replaced);
    return (isRenamed && replaced) || parameter.name;
  }

  #number(side: Side, codes: readonly Code[]): Numbering[] {
    const numberings = this.numberings[side];
    const [helpers, own] = [true, false].map((is) => codes.filter((code) => numberings.terms.isHelper(code) === is));
    // A new function that old code calls is a part of that code. Of the others, callers come before their helpers.
    const isCalled = new Set(
      helpers?.flatMap(({ values }) => values.flatMap(({ kind, name }) => (kind === "call" ? name : []))),
    );
    const later = helpers?.toSorted((a, b) => Number(isCalled.has(a.name)) - Number(isCalled.has(b.name))) ?? [];
    const all = (own ?? []).map((code) => numberings.whole(code));
    for (const code of later) if (!numberings.wasInlined(code)) all.push(numberings.whole(code));
    for (const numbering of all) for (const helper of numbering.inlined.values()) all.push(helper);
    return all;
  }

  #codes(side: Side): Code[] {
    return this.#sides[side].flatMap(({ path, diff }) => {
      const isNearChange = ({ startLine, endLine }: Span): boolean =>
        diff.firstTouched({ startLine: startLine - 1, endLine: endLine + 1 }) !== undefined;
      return this.#flows[side].files.at(path).codes(isNearChange);
    });
  }

  #reads(side: Side, name: string): boolean {
    return this.#sides[side].some(({ path }) => this.#flows[side].files.at(path).accesses("load", name).length > 0);
  }

  #touchedCodes(side: Side): Code[] {
    const touched = new Set<Code>();
    const capturesFrom = ({ kind, from: [held] }: Value): boolean =>
      kind === "read" && !!held && touched.has(held.code);
    // A nested function follows the one around it.
    for (const code of this.#codes(side)) {
      const isTouched =
        code.line === 0
          ? code.values.some((value) => this.touchedLineOf(side, value) !== undefined)
          : this.#ancestry.fileOf(side, code.file.path)?.diff.firstTouched(code) !== undefined;
      if (isTouched || code.values.some(capturesFrom)) touched.add(code);
    }
    return [...touched];
  }

  /** Those that a function gained or lost, by its name. */
  readonly #ownParameters = lazy(() => {
    const own = bySide((): Value[] => []);
    for (const code of this.#codes("head")) {
      const former = this.formerFunctionOf(code)?.parameters.map(({ value }) => value);
      const present = code.parameters.map(({ value }) => value);
      if (!former || code.parameters.some(({ rest }) => rest)) continue;
      own.head.push(...present.filter((each) => !former.some(({ name }) => name === this.formerNameOf(each))));
      own.base.push(...former.filter(({ name }) => !present.some((each) => name === this.formerNameOf(each))));
    }
    return bySide((side) => groupBy(own[side], ({ code }) => code.name));
  });

  #termsOf(side: Side): Terms {
    const { files } = this.#flows[side];
    const ancestry = this.#ancestry;
    const isOwn = (symbol: CodeSymbol): boolean =>
      side === "head" ? !ancestry.formerOf(symbol) : ancestry.isGone(symbol);
    const own = lazy(() =>
      groupBy(
        this.#sides[side].flatMap(({ symbols }) => symbols.filter(isOwn)),
        ({ name }) => name,
      ),
    );
    const ownEntries = lazy(() => {
      const { snapshot } = this.#flows[side === "head" ? "base" : "head"].graph;
      // An entry does not say which struct it is of.
      const hasNamesake = ({ path, name }: CodeSymbol): boolean => {
        const language = this.#flows[side].graph.snapshot.languageOf(path);
        return snapshot.symbolsNamed(language, name).some(({ kind }) => kind === "field");
      };
      // A script's object may go to a library, which reads what it likes.
      const fields = [...own().values()]
        .flat()
        .filter(({ kind, path }) => kind === "field" && conventionsOf(path).isLinked);
      return new Set(fields.flatMap((field) => (hasNamesake(field) ? [] : entryName(field.name))));
    });
    // `sizeof(buffer)` is a literal that holds a name.
    const formerText = (text: string): string =>
      /["'`]/.test(text) ? text : text.replace(/\w+/g, (word) => ancestry.formerName(word));
    return {
      flows: this.#flows[side],
      sharedName: (value) =>
        side === "base"
          ? value.name
          : value.kind === "parameter"
            ? this.formerNameOf(value)
            : value.kind === "literal"
              ? formerText(value.name)
              : ancestry.formerName(value.name),
      isHelper: (code) => {
        const symbol = code.line > 0 ? files.symbolOf(code) : undefined;
        return symbol !== undefined && isOwn(symbol);
      },
      namesHelper: ({ name }) => own().has(name),
      setsOwnField: ({ kind, name }) => kind === "operation" && name.endsWith(entryName("")) && ownEntries().has(name),
      ownArgumentsOf: (call) => {
        const { calls, transfers } = this.#flows[side];
        const parameters = this.#ownParameters()[side].get(call.name);
        const [crossing, ...others] = parameters ? transfers.crossingsOf(call) : [];
        const pairs = (crossing && others.length === 0 && calls.pairsOf(crossing)) || [];
        return pairs.flatMap(([parameter, at]) => (parameters?.includes(parameter) ? at : []));
      },
      isNewInitializer: (assignment) => {
        const { code, node } = assignment;
        const find = () => newInitializersIn(this.#flows.head, code, this.formerFunctionOf(code));
        return side === "head" && !!node.isInitializer && remembered(this.#newInitializers, code, find).has(assignment);
      },
      constantNamed: (name) => {
        const [symbol, ...others] = own().get(name) ?? [];
        const isConstant = symbol && others.length === 0 && (symbol.kind === "variable" || symbol.kind === "macro");
        // One that both sides read has only moved, perhaps into generated code.
        const [store, ...more] =
          isConstant && !this.#reads(side === "head" ? "base" : "head", name)
            ? files.at(symbol.path).accesses("store", name)
            : [];
        return more.length === 0 && store?.code.line === 0 ? store : undefined;
      },
    };
  }
}

export function bySide<Item>(make: (side: Side) => Item): BySide<Item> {
  return { base: make("base"), head: make("head") };
}
