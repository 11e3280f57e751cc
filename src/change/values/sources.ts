// What a change computes differently: the values at head from which the search goes forward.

import { Passed } from "../../languages/flow/nodes.ts";
import { covers } from "../../languages/spans.ts";
import { groupBy, lazy } from "../../support/collections.ts";
import type { Source } from "../../values/arrival.ts";
import { CLOSE, INDIRECT } from "../../values/arrival.ts";
import { containerOf, writeInto } from "../../values/containers.ts";
import { settingsIn } from "../../values/settings.ts";
import { outputsOf } from "../../values/transfers.ts";
import { type Code, isSurelyWritten, plainSourceOf, type Value } from "../../values/value.ts";
import type { Side } from "../ancestry.ts";
import type { Usage } from "../usage.ts";
import { changedArguments, lostCalls, overridingResults, repeatedCalls } from "./calls.ts";
import { type Differences, type Numbered, numbered } from "./differences.ts";
import { formerPropertyReads } from "./former-properties.ts";
import type { Numbering } from "./numbering.ts";
import { reorderedLoads } from "./order.ts";
import { asAnswers } from "./predicates.ts";
import { redeclaredValues } from "./redeclared.ts";
import { bySide } from "./sides.ts";
import { deferredResults, shiftedArguments, unawaitedResults } from "./signatures.ts";
import { skippedStores } from "./skipped.ts";
import { pastUnreadCode } from "./uncompared.ts";
import { uncopiedObjects } from "./uncopied.ts";
import { unrestoredStores } from "./unrestored.ts";

export function changedValues(differences: Differences, usage: Usage): Source[] {
  return [
    ...changedReads(differences),
    ...differences
      .routines()
      .flatMap((routine) => [
        ...changedDefaults(differences, routine),
        ...changedExits(differences, routine),
        ...lostOutputs(differences, routine),
        ...overridingResults(differences, routine),
        ...skippedStores(differences, routine),
        ...unrestoredStores(differences, routine),
        ...uncopiedObjects(differences, routine),
        ...reorderedLoads(differences, routine),
        ...shiftedArguments(differences, routine.code),
        ...deferredResults(differences, routine.code),
      ]),
    ...changedArguments(differences),
    ...changedStores(differences),
    ...lostCalls(differences),
    ...repeatedCalls(differences),
    ...redeclaredValues(differences, usage),
    ...formerPropertyReads(differences),
    ...unawaitedResults(differences),
    ...pastUnreadCode(differences),
  ];
}

/** An untouched line reads a variable that now holds something else. */
function changedReads(differences: Differences): Source[] {
  const reads = bySide((side) => [
    ...differences.of(side, "read"),
    ...differences.of(side, "load").filter(({ value }) => value.node.via === "name"),
  ]);
  const keyOf = (path = "", line: number, { name }: Value): string => `${line} ${name} ${path}`;
  const before = groupBy(reads.base, ({ value }) => keyOf(value.code.file.path, value.startLine, value));
  const byNumber = lazy(() => groupBy(reads.base, ({ number }) => number));
  const textOf = (side: Side, { value: { code, startLine } }: Numbered): string | undefined =>
    differences.flows[side].graph.snapshot.lines(code.file.path)[startLine - 1]?.replace(/\s/g, "");
  // In a reformatting, git may keep one `return status;` for another, and show its true twin as deleted.
  const hasTwin = (now: Numbered): boolean => {
    const deleted =
      byNumber()
        .get(now.number)
        ?.filter(({ value }) => differences.placeOf("base", value)) ?? [];
    return !differences.isNewTo(
      now,
      deleted.filter((each) => textOf("base", each) === textOf("head", now)),
    );
  };
  // What else `items` holds does not matter to `items[i] = x`.
  const numberOf = ({ value, numbering, number }: Numbered): number =>
    writeInto(value) ? numbering.of(containerOf(value)) : number;
  const alternativesOf = ({ number }: Numbered): string =>
    differences.code.numbers.alternativesIn(number).sort().join();
  const isFilledByLibrary = (read: Value): boolean => {
    const { kind, from, node } = plainSourceOf(read);
    const call = kind === "output" ? from[0] : undefined;
    const isArgument = call?.node.keys?.[node.position ?? 0] === Passed.byPosition;
    return isArgument && differences.flows.head.calls.edgesOf(call).length === 0;
  };

  return reads.head.flatMap((now): Source | never[] => {
    const { value } = now;
    const { path } = value.code.file;
    const diff = differences.ancestry.fileOf("head", path)?.diff;
    if (!diff || diff.isChanged(value.startLine)) return [];
    const then =
      before.get(keyOf(differences.comparison.fileAt(path)?.base?.path, diff.across(value.startLine), value)) ?? [];
    if (!then[0] || then.some(({ number }) => number === now.number)) return [];
    if (hasTwin(now)) return [];
    const anchor = differences.causeOf("head", now) ?? differences.causeOf("base", then[0]);
    const isSameContainer = then.some((each) => numberOf(each) === numberOf(now));
    const isOnlyChosenOtherwise = then.some((each) => alternativesOf(each) === alternativesOf(now));
    const isNew = differences.isNewTo(now, then);
    const { entry } = now.numbering;
    const [entered] = isNew && entry ? differences.flows.head.calls.edgesOf(entry.call) : [];
    const { numbers } = differences.code;
    const formers = then.map(({ number }) => number);
    const [turn, constant] = [numbers.turnOf(now.number, formers), numbers.newConstantIn(now.number, formers)];
    const source = { value: (isSameContainer && writeInto(value)) || value, isNew, entered, turn, constant };
    return anchor
      ? { ...source, anchor, distance: isOnlyChosenOtherwise || isFilledByLibrary(value) ? INDIRECT : 0 }
      : [];
  });
}

function changedDefaults(differences: Differences, { code }: Numbering): Source[] {
  const { numberings } = differences.code;
  const numberOf = (side: Side, fallback: Value): number => numberings[side].of(fallback.code).of(fallback);
  const formers = differences.code.formerOf(code)?.parameters ?? [];
  return code.parameters.flatMap(({ value }): Source | never[] => {
    const anchor = differences.placeOf("head", value);
    const former = anchor && formers.find(({ name }) => name === differences.code.formerNameOf(value));
    const [then, now] = [former?.value.from[0], value.from[0]];
    if (!anchor || !then || !now) return [];
    const [before, after] = [numberOf("base", then), numberOf("head", now)];
    return before === after ? [] : { value, anchor, turn: differences.code.numbers.turnOf(after, [before]) };
  });
}

/** A function gives what it did not give, or no longer tests what it tested before giving it. */
function changedExits(differences: Differences, numbering: Numbering): Source[] {
  const former = differences.code.formerOf(numbering.code);
  if (!former || former.line === 0) return [];
  const exitsOf = (routine: Numbering) => {
    const { values, parameters } = routine.code;
    const exits = values.filter((value) => /^(?:result|emit|raise)$/.test(value.kind) && isSurelyWritten(value));
    return groupBy(numbered(routine, exits), ({ value }) =>
      value.kind === "emit" ? parameters.findIndex(({ name }) => name === value.name) : value.kind,
    );
  };
  const then = exitsOf(differences.code.numberings.base.whole(former));
  return [...exitsOf(numbering)].flatMap(([way, now]) => {
    const sources = differences.between(then.get(way) ?? [], now);
    return way === "result" ? asAnswers(differences, then.get(way) ?? [], now, sources) : sources;
  });
}

/** A function no longer writes through a parameter, so its callers' arguments keep what they held. */
function lostOutputs(differences: Differences, { code }: Numbering): Source[] {
  const { calls } = differences.flows.head;
  const former = differences.code.formerOf(code);
  const emitsOf = ({ values }: Code, parameter: string): Value[] =>
    values.filter(({ kind, name }) => kind === "emit" && name === parameter);
  return code.parameters.flatMap(({ value: parameter }) => {
    const lost = former && emitsOf(former, differences.code.formerNameOf(parameter)).find(isSurelyWritten);
    const anchor = lost && emitsOf(code, parameter.name).length === 0 && differences.placeOf("base", lost);
    if (!anchor) return [];
    return differences.crossingsInto(code).flatMap((crossing) => {
      const [, at] = calls.pairsOf(crossing)?.find(([each]) => each === parameter) ?? [];
      const outputs = outputsOf(crossing.call).filter(({ node }) => node.position === at);
      return outputs.map((value) => ({ value, anchor, distance: 1 + INDIRECT }));
    });
  });
}

/** A field or a global gets a new value, gets one under fewer tests, or no longer gets one. */
function changedStores(differences: Differences): Source[] {
  const { numberings } = differences.code;
  const stores = bySide((side) =>
    groupBy(
      differences
        .of(side, "store")
        .filter(({ value }) => isSurelyWritten(value) && differences.flows[side].transfers.isReal(value)),
      ({ value }) => numberings[side].terms.sharedName(value),
    ),
  );
  const isNewConstant = ({ value }: Numbered): boolean => numberings.head.terms.constantNamed(value.name) === value;
  const isEdited = ({ value }: Numbered): boolean => differences.placeOf("head", value) !== undefined;
  const changed = [...stores.head].flatMap(([name, now]) =>
    differences.between(
      stores.base.get(name) ?? [],
      now.filter((store) => !isNewConstant(store) && !(isEdited(store) && differences.isInitializedAsBefore(store))),
    ),
  );
  const lost = [...stores.base].flatMap(([name, [store]]) => {
    const isOfState = store && (store.value.code.line > 0 || store.value.node.via === "receiver");
    const anchor = isOfState && !stores.head.has(name) && differences.placeOf("base", store.value);
    return anchor ? differences.loadsServedBy([store.value]).map((value) => ({ value, anchor })) : [];
  });
  return [...changed.map((source) => asSetting(differences, source)), ...lost];
}

/** A changed setting of a library's object is close only to the functions that use that very object. */
function asSetting({ flows }: Differences, source: Source): Source {
  const isSetting = settingsIn(flows.head, source.value.from[0]).some((entry) => covers(entry, source.anchor.line));
  return isSetting ? { ...source, distance: CLOSE - 1 } : source;
}
