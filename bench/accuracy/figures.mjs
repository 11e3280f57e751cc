// Compares diffreach's answers with truth. Each function returns `figures`, which are shares, and `faults` to study.

const MAX_LIBRARY_EDGES = 3;

/** `edges` are the lines of `diffreach graph --format jsonl`. The unit is a pair of caller and callee. */
export function scoreCalls({ functions, calls, complete }, edges) {
  const functionAt = functionFinder(functions);
  const expected = new Map();
  for (const [caller, callee, kind] of calls) {
    const pair = pairOf(functionAt(...functions[caller]), functionAt(...functions[callee]));
    if (pair !== undefined && !isExplicit(expected.get(pair))) expected.set(pair, kind);
  }

  const pairsOf = (chosen) => {
    const pairs = chosen.map((edge) =>
      pairOf(functionAt(edge.path, edge.line), functionAt(edge.targetPath, edge.targetLine)),
    );
    return new Set(pairs.filter((pair) => pair !== undefined));
  };
  const reported = pairsOf(edges);
  const sure = pairsOf(edges.filter((edge) => edge.confidence !== "guess"));
  const explicit = [...expected.keys()].filter((pair) => isExplicit(expected.get(pair)));
  const shareIn = (pairs, known) => share([...pairs], (pair) => known.has(pair));

  // A test run misses real calls, so a pair that it lacks is not thereby wrong.
  const precision = complete
    ? { precision: shareIn(reported, expected), surePrecision: shareIn(sure, expected) }
    : { observedShare: shareIn(reported, expected) };
  const invented = complete ? [...sure].filter((pair) => !expected.has(pair)) : [];
  const isJoined = pathFinder(edges, functionAt);
  const indirect = calls.flatMap(([caller, callee]) => {
    const ends = [caller, callee].map((index) => functionAt(...functions[index]));
    return expected.get(pairOf(...ends)) === "library" ? [ends] : [];
  });
  const lost = indirect.filter((ends) => !isJoined(...ends));
  return {
    figures: {
      ...(indirect.length > 0 && { throughLibraries: 1 - lost.length / indirect.length }),
      recall: shareIn(explicit, reported),
      sureRecall: shareIn(explicit, sure),
      recallAllKinds: shareIn(expected.keys(), reported),
      ...precision,
    },
    faults: [
      ...explicit.filter((pair) => !reported.has(pair)).map((pair) => `missed ${expected.get(pair)}: ${pair}`),
      ...lost.map((ends) => `missed through a library: ${pairOf(...ends)}`),
      ...invented.map((pair) => `invented: ${pair}`),
    ],
  };
}

/** `classify(change)` gives the findings of `diffreach classify --format json` for the change's cases. */
export function scoreVerdicts({ changes }, classify) {
  const outcomes = changes.flatMap((change) => {
    const findings = new Map(classify(change).map((finding) => [`${finding.path}:${finding.line}`, finding]));
    return change.cases.map(({ path, line, symbol, rule, expect }) => {
      const { verdict = "unplaced", certain = false } = findings.get(`${path}:${line}`) ?? {};
      const fault = `${change.head.slice(0, 10)} ${path}:${line} ${symbol} is ${verdict}, not ${expect}`;
      return { rule, certain, right: verdict === expect, fault };
    });
  });
  const ofRule = (rule) => outcomes.filter((outcome) => outcome.rule === rule);
  return {
    figures: {
      caught: share(ofRule(2), ({ right }) => right),
      cleared: share(ofRule(3), ({ right }) => right),
      caughtCertain: share(ofRule(2), ({ right, certain }) => right && certain),
      addedLines: share(ofRule(1), ({ right }) => right),
    },
    faults: outcomes.filter(({ right }) => !right).map(({ fault }) => fault),
  };
}

/** `select(patch)` gives the node ids that `diffreach impact --format pytest` prints. */
export function scoreSelection({ tests, broken }, select) {
  const outcomes = broken.map(({ name, patch, failed }) => {
    const selected = new Set(select(patch));
    // One id selects a test with all its parameters.
    const isSelected = (id) => selected.has(id.replace(/\[.*/s, ""));
    return { name, failed: failed.map((index) => tests[index]), isSelected };
  });
  const sharesOf = (testsOf) => outcomes.flatMap((outcome) => testsOf(outcome).map(outcome.isSelected));
  return {
    figures: {
      failingSelected: share(
        sharesOf(({ failed }) => failed),
        Boolean,
      ),
      allSelected: share(
        sharesOf(() => tests),
        Boolean,
      ),
    },
    faults: outcomes.flatMap(({ name, failed, isSelected }) =>
      failed.filter((id) => !isSelected(id)).map((id) => `${name} fails ${id}, which is not selected`),
    ),
  };
}

/** Tells whether a few edges join two functions. A template or a table may stand in for a library's frames. */
function pathFinder(edges, functionAt) {
  const next = new Map();
  for (const { path, line, callerLine, targetPath, targetLine } of edges) {
    const from = functionAt(path, line) ?? `${path}:${callerLine}`;
    if (!next.has(from)) next.set(from, new Set());
    next.get(from).add(functionAt(targetPath, targetLine) ?? `${targetPath}:${targetLine}`);
  }
  const isJoined = (from, to, left = MAX_LIBRARY_EDGES) =>
    [...(next.get(from) ?? [])].some((step) => step === to || (left > 1 && isJoined(step, to, left - 1)));
  return isJoined;
}

function isExplicit(kind) {
  return kind === "call" || kind === "virtual" || kind === "construct";
}

/** Labels the shortest function that covers a line. Functions that start on one line count as one. */
function functionFinder(functions) {
  const byPath = new Map();
  for (const [path, start, end, name] of functions.toSorted((a, b) => a[2] - a[1] - (b[2] - b[1]))) {
    if (!byPath.has(path)) byPath.set(path, []);
    const label = byPath.get(path).find((other) => other.start === start)?.label ?? `${name} (${path}:${start})`;
    byPath.get(path).push({ start, end, label });
  }
  return (path, line) => byPath.get(path)?.find(({ start, end }) => start <= line && line <= end)?.label;
}

/** Recursion reaches nothing new, and truth says nothing about code outside its functions. */
function pairOf(caller, callee) {
  return caller && callee && caller !== callee ? `${caller} -> ${callee}` : undefined;
}

/** Not a number when there are no items, so that an empty measure meets no minimum. */
function share(items, holds) {
  return items.filter(holds).length / items.length;
}
