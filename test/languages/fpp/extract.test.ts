import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fpp } from "../../../src/languages/fpp/index.ts";
import { loadGrammars } from "../../../src/languages/grammars.ts";
import { edgesOf } from "../../support/graph.ts";

const grammar = (await loadGrammars())(fpp, "fpp");
const extract = (text) => fpp.extract(text, "fpp", grammar);
const namesIn = (text) =>
  extract(text)
    .symbols.slice(1)
    .map(({ qualifiedName }) => qualifiedName);
const unparsedIn = (text) => extract(text).unparsed.map(({ startLine, endLine }) => [startLine, endLine]);

const MODEL = `module App {
  enum Mode { OFF, ON }
  active component Valve {
    async input port $state: Tick
    async command OPEN(
      width: U32
    )
    event Opened severity activity high format "{"
  }
  instance valve: Valve base id 1 {
    phase Phases.startTasks """
    valve.say(\\"}\\");
    """
  }
  topology Top {
    instance valve
  }
}
`;

test("definitions and members are symbols, with their spans", () => {
  const symbols = extract(MODEL).symbols.map(
    (each) => `${each.kind} ${each.qualifiedName} ${each.startLine}-${each.endLine}`,
  );
  expect(symbols).toEqual([
    "file  1-18",
    "type App.Mode 2-2",
    "variable App.Mode.OFF 2-2",
    "variable App.Mode.ON 2-2",
    "element App.Valve 3-9",
    "element App.Valve.state 4-4",
    "element App.Valve.OPEN 5-7",
    "element App.Valve.Opened 8-8",
    "element App.valve 10-14",
    "element App.valve.startTasks 11-13",
    "element App.Top 15-17",
  ]);
});

test("phase code is unescaped, and keeps its lines", () => {
  const [phase] = extract(MODEL).detail.members[0].members[2].members;
  expect(phase).toMatchObject({ code: '\n    valve.say("}");\n    ', codeLine: 11 });
});

test("locations and comments define nothing", () => {
  expect(namesIn('locate instance a at "a.fpp"\n# instance b: C base id 1\n@ constant c = 1')).toEqual([]);
});

test("an expression uses the innermost constant of its name", async () => {
  const edges = await edgesOf({
    "a.fpp": "constant N = 1\nmodule M { constant N = 2\n enum E { A } }",
    "b.fpp": "module M {\n array Inner = [N] U8 default E.A\n}\narray Outer = [N] U8\nconstant s = { N = 0 }",
  });
  expect(edges.map(({ caller, callee }) => `${caller} ${callee}`)).toEqual(["M.Inner M.N", "M.Inner M.E.A", "Outer N"]);
});

describe("a syntax error", () => {
  const without = (...lost) => namesIn(MODEL).filter((name) => !lost.includes(name));

  test("costs only its member", () => {
    const text = MODEL.replace("$state: Tick", "$state:: Tick");
    expect(namesIn(text)).toEqual(without("App.Valve.state"));
    expect(extract(text).unparsed).toEqual([
      { startLine: 4, endLine: 4, names: ["async", "input", "port", "state", "Tick"] },
    ]);
  });

  test("costs all the lines of a long member", () => {
    const text = MODEL.replace("width: U32", "width U32");
    expect(namesIn(text)).toEqual(without("App.Valve.OPEN"));
    expect(unparsedIn(text)).toEqual([[5, 7]]);
  });

  test("does not let an unclosed bracket swallow what follows", () => {
    expect(namesIn(MODEL.replace("    )\n", ""))).toEqual(without("App.Valve.OPEN"));
  });

  test("loses nothing to a missing brace, but names it", () => {
    const text = MODEL.replace('"{"\n  }', '"{"');
    expect(namesIn(text)).toEqual(namesIn(MODEL));
    expect(unparsedIn(text)).toEqual([[3, 3]]);
  });

  test("keeps both sides of a merge conflict", () => {
    const text = "module M {\n<<<<<<< ours\n  constant a = 1\n=======\n  constant b = 2\n>>>>>>> theirs\n}";
    expect(namesIn(text)).toEqual(["M.a", "M.b"]);
    expect(unparsedIn(text)).toEqual([
      [2, 2],
      [4, 4],
      [6, 6],
    ]);
  });

  test("is never silent and never throws, wherever it is", () => {
    const edit = fc.tuple(
      fc.nat(MODEL.length),
      fc.nat(12),
      fc.constantFrom("", "%", "{", "}", '"', '"""', "\\", "\n", "("),
    );
    const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
      const text = edits.reduce((text, [at, length, put]) => text.slice(0, at) + put + text.slice(at + length), MODEL);
      const { unparsed, symbols } = extract(text);
      expect(unparsed.length > 0).toBe(grammar.parse(text).hasError);
      expect(symbols.every(({ startLine }) => startLine <= text.split("\n").length)).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
