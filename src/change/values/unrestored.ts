// The variables that a function sets for a while, and that a new exit leaves set.
//
//       m_busy = true;
//   +   if (count == 0) return;     // `assert(!m_busy)` elsewhere may now fail
//       m_busy = false;
import { groupBy, lazy } from "../../support/collections.ts";
import { CLOSE, type Source } from "../../values/arrival.ts";
import { constantOf, truthIf } from "../../values/constants.ts";
import type { Flows } from "../../values/flows.ts";
import {
  type Code,
  controlsOf,
  endsProgram,
  isLastingStore,
  isLoadOf,
  runsAfter,
  type Value,
} from "../../values/value.ts";
import type { Differences } from "./differences.ts";
import type { Numbering } from "./numbering.ts";

/** A store, and the value of the routine that makes it: itself, or a call of a function in the same file. */
interface Write {
  readonly store: Value;
  readonly act: Value;
}

export function unrestoredStores(differences: Differences, { code }: Numbering): Source[] {
  const { flows } = differences;
  const former = differences.code.formerFunctionOf(code);
  if (!former || code.values.filter(isExit).length <= former.values.filter(isExit).length) return [];
  const before = lazy(() => writesIn(flows.base, former));
  return [...writesIn(flows.head, code)].flatMap(([name, writes]) => {
    const now = leaksAmong(writes);
    const [anchor] = now?.exits.flatMap((exit) => differences.placeOf("head", exit) ?? []) ?? [];
    const then = anchor && leaksAmong(before().get(name) ?? []);
    if (!now || !then || now.count <= Math.max(then.count, 0)) return [];
    return differences.loadsServedBy([then.store]).map((value) => ({ value, anchor, distance: CLOSE }));
  });
}

function writesIn(flows: Flows, { values, file }: Code): Map<string, Write[]> {
  const writes = values.flatMap((act) => {
    const crossings = act.node.isStatement ? flows.transfers.crossingsOf(act) : [];
    const inner = flows.valuesIn(crossings.filter(({ callee }) => callee.path === file.path));
    return [act, ...inner].filter(isLastingStore).map((store) => ({ store, act }));
  });
  return groupBy(writes, ({ store }) => store.name);
}

/** If the last write undoes an earlier one: the exits between them, and how many of those have no write of their own. */
function leaksAmong(writes: readonly Write[]): { store: Value; exits: Value[]; count: number } | undefined {
  const last = writes.at(-1);
  const first = last && writes.find(({ act, store }) => runsAfter(last.act, act) && undoes(last.store, store));
  if (!first) return undefined;
  const isBetween = ({ startLine }: Value): boolean => first.act.endLine < startLine && startLine < last.act.startLine;
  const exits = last.act.node.isFinal ? [] : [...controlsOf(last.act)].filter(isExit).filter(isBetween);
  const harmless = [...writes.map(({ act }) => act), ...last.act.code.values.filter(endsProgram)].filter(isBetween);
  return { store: last.store, exits, count: exits.length - harmless.length };
}

/** `busy = false` after `busy = true`, `depth--` after `depth++`, `pop()` after `push(x)`, or `mode = saved`. */
function undoes({ name, from: [later] }: Value, { from: [earlier] }: Value): boolean {
  if (!later || !earlier) return false;
  const [now, then] = [constantOf(later), constantOf(earlier)];
  if (now !== undefined) return now !== then && (then !== undefined || truthIf(later) === false);
  return (
    isLoadOf(name, later) ||
    /^(?:\+ -|(?:push|append|add)\w* (?:pop|remove|discard|delete)\w*)$/.test(`${earlier.name} ${later.name}`)
  );
}

function isExit({ kind, name }: Value): boolean {
  return kind === "condition" && name === "exit";
}
