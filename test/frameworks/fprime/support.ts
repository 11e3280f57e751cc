// Small F Prime projects, and the two questions that tests put to them: what is reached, and what did a change introduce.
import { expect } from "vitest";
import { forward } from "../../../src/graph/directions.ts";
import { DEFAULT_BOUNDS, pathTo, Search } from "../../../src/graph/search.ts";
import { classify } from "../../../src/index.ts";
import { withGraph } from "../../support/graph.ts";
import { repoWith } from "../../support/repo.ts";

/** A class with a method on each line. A method given by its name alone is empty. */
export function cppClass(head: string, ...methods: string[]) {
  const lines = methods.map((method) => (/^\w+$/.test(method) ? `  void ${method}() {}` : method));
  return `class ${head} { public:\n${lines.join("\n")}\n};\n`;
}

export function implementation(component: string, ...methods: string[]) {
  return cppClass(`${component} : public ${component}ComponentBase`, ...methods);
}

export const SPECIAL_PORTS = `command recv port cmdIn; command reg port cmdReg; command resp port cmdResp
  event port log; text event port logText; telemetry port tlm; time get port time; param get port prmGet; param set port prmSet`;

/** One component that serves every pattern, and whose handlers all try to go on by its output ports. */
export const SERVICES = {
  "Hub/Hub.fpp": `passive component Hub {
    sync input port reg: Fw.CmdReg; sync input port status: Fw.CmdResponse; output port cmd: Fw.Cmd
    sync input port log: Fw.Log; sync input port text: Fw.LogText; sync input port tlm: Fw.Tlm; sync input port time: Fw.Time
    sync input port get: Fw.PrmGet; sync input port set: Fw.PrmSet
    sync input port pong: Svc.Ping; output port ping: Svc.Ping
  }
  instance hub: Hub base id 0`,
  "Hub/Hub.hpp": implementation(
    "Hub",
    ...["reg", "status", "log", "text", "tlm", "time", "get", "set", "pong"].map(
      (port) => `void ${port}_handler() { cmd_out(0); }`,
    ),
    "void dispatch() { cmd_out(0); }",
  ),
};

export const ALL_PATTERNS = ["command", "event", "text event", "telemetry", "time", "param", "health"]
  .map((kind) => `${kind} connections instance hub`)
  .join("\n");

/** Builds the graph, checks what must hold of any, and gives the paths from each symbol by name. */
export function routesIn(files, options = {}) {
  return withGraph(
    files,
    (graph) => {
      const symbols = graph.paths().flatMap((path) => graph.symbolsIn(path));
      for (const { caller, callee, path } of symbols.flatMap((symbol) => graph.edgesFrom(symbol))) {
        expect(Object.keys(files)).toEqual(expect.arrayContaining([path, callee.path]));
        expect(
          graph.edgesTo(callee).map((edge) => graph.nameOf(edge.caller)),
          graph.nameOf(callee),
        ).toContain(graph.nameOf(caller));
      }
      const searches = new Map(
        symbols
          .filter(({ declarationOnly }) => !declarationOnly)
          .map((symbol) => [graph.nameOf(symbol), new Search([{ symbol }], forward(graph), DEFAULT_BOUNDS).exhaust()]),
      );
      const names = new Map(symbols.map((symbol) => [symbol, graph.nameOf(symbol)]));
      const visitsFrom = (name) => [...searches.get(name).values()].filter(({ edge }) => edge);
      return {
        /** The C++ functions, in alphabetical order. */
        reached: (from) =>
          visitsFrom(from)
            .flatMap(({ symbol }) => (symbol.kind === "function" ? names.get(symbol) : []))
            .sort(),
        chain: (from, to) =>
          pathTo(visitsFrom(from).find(({ symbol }) => names.get(symbol) === to)).map(
            ({ path, line, callee, confidence }) =>
              `${path}:${line} ${names.get(callee)}${confidence === "guess" ? "?" : ""}`,
          ),
      };
    },
    options,
  );
}

/** Classifies a change whose added and removed lines begin with `+` and `-`. `@@ name` marks a line as a finding. */
export async function classifyMarked(files, options = {}) {
  const linesOf = (text, other) => text.split("\n").filter((line) => !line.startsWith(other));
  const side = (other) =>
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [
        path,
        linesOf(text, other)
          .join("\n")
          .replace(/^[+-]| *@@ \w+/gm, ""),
      ]),
    );
  const findings = Object.entries(files).flatMap(([path, text]) =>
    linesOf(text, "-").flatMap((line, index) => {
      const message = line.match(/@@ (\w+)/)?.[1];
      return message ? [{ path, line: index + 1, message }] : [];
    }),
  );
  const result = await classify({ repo: repoWith(side("+"), side("-")).dir, base: "HEAD~", findings, ...options });
  const summary = ({ reason, certain, anchor }) =>
    `${reason}${certain ? "" : "?"}${anchor ? ` ${anchor.path}:${anchor.line}` : ""}`;
  return { ...result, verdicts: Object.fromEntries(result.findings.map((each) => [each.message, summary(each)])) };
}

/** A method with a finding in it, named like the method. */
export function marked(method: string, body = "") {
  return `  void ${method}() { ${body} } @@ ${method}`;
}
