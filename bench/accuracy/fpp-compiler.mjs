// Compares what diffreach assumes of an FPP model with the C++ that the FPP compiler writes. See docs/fprime.md.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { parseArgs } from "node:util";
import { isInput } from "../../dist/frameworks/fprime/model/components.js";
import { nameOfConnection } from "../../dist/frameworks/fprime/model/connections.js";
import { buildModel } from "../../dist/frameworks/fprime/model/model.js";
import { Owners } from "../../dist/frameworks/fprime/owners.js";
import { fpp } from "../../dist/languages/fpp/index.js";
import { loadGrammars } from "../../dist/languages/grammars.js";

const USAGE = "usage: fpp-compiler.mjs [--imports FILE.fpp,...] FILE.fpp...  (with fpp-to-cpp on PATH)";

async function main(scratch) {
  const { values, positionals: paths } = parseArgs({
    allowPositionals: true,
    options: { imports: { type: "string" } },
  });
  if (paths.length === 0 || paths.some((path) => !path.endsWith(".fpp"))) throw new Error(USAGE);
  const args = [...(values.imports ? ["--imports", values.imports] : []), "--directory", scratch, ...paths];
  for (const mode of [[], ["--unit-test"]]) execFileSync("fpp-to-cpp", [...mode, ...args], { stdio: "pipe" });
  const written = new Set(readdirSync(scratch));
  const generated = (name) => (written.has(name) ? withoutComments(readFileSync(join(scratch, name), "utf8")) : "");

  const model = await modelOf([...paths, ...(values.imports?.split(",") ?? [])]);
  const standalones = new Owners(model).standalones.filter(({ component }) =>
    written.has(`${component.definition.name}ComponentAc.hpp`),
  );
  const checks = {
    connections: model.topologies.flatMap((topology) => checkConnections(topology, generated)),
    names: standalones.flatMap((standalone) => checkNames(standalone, generated)),
    routes: standalones.flatMap((standalone) => checkRoutes(standalone, generated)),
  };
  for (const [name, results] of Object.entries(checks)) {
    const faults = results.filter(({ agrees }) => !agrees);
    console.log(`${name}: ${results.length - faults.length} of ${results.length} agree`);
    for (const { subject } of faults) console.log(`  ${subject}`);
    if (faults.length > 0) process.exitCode = 1;
  }
}

/** The model of these files and of those that they include. */
async function modelOf(paths) {
  const grammar = (await loadGrammars())(fpp, "fpp");
  const files = new Map();
  const read = (path) => {
    const text = readFileSync(path, "utf8");
    const name = relative("/", path);
    files.set(name, { path: name, ...fpp.extract(text, "fpp", grammar) });
    for (const [, included] of text.matchAll(/^\s*include "(.*?)"/gm)) read(resolve(dirname(path), included));
  };
  for (const path of paths) read(resolve(path));
  return buildModel([...files.values()]);
}

/** Both ways. From FPP 3.3, a topology that is only imported gets no C++. */
function checkConnections({ definition, connections }, generated) {
  const code = generated(`${definition.name}TopologyAc.cpp`);
  if (!code) return [];
  const wiring = code.matchAll(/([\w:]+)\.set_(\w+)_OutputPort\(\s*\d+,\s*([\w:]+)\.get_(\w+)_InputPort/g);
  const theirs = new Set(Array.from(wiring, ([, a, p, b, q]) => `${a}.${p} -> ${b}.${q}`.replaceAll("::", ".")));
  const ours = new Set(connections.map(nameOfConnection));
  return [...new Set([...theirs, ...ours])].map((connection) => ({
    subject: `${definition.name}: ${theirs.has(connection) ? "missed" : "invented"} ${connection}`,
    agrees: theirs.has(connection) && ours.has(connection),
  }));
}

/** Methods named after a member must exist. The rest vary with the version of FPP, and with what uses a special port. */
function checkNames({ component, operations }, generated) {
  const { name } = component.definition;
  const words = (file) => new Set(generated(file).match(/\w+/g));
  const declared = { component: words(`${name}ComponentAc.hpp`), tester: words(`${name}TesterBase.hpp`) };
  return operations.flatMap(({ member, methods = [], testerMethods = [], steps }) =>
    [
      ...methods.map((method) => ({ of: "component", name: method })),
      ...testerMethods.map((method) => ({ of: "tester", name: method })),
      ...steps.map(({ target }) => target).filter(({ kind }) => kind === "method"),
    ]
      .filter((method) => member && !member.special && method.name.includes("_"))
      .map((method) => ({
        subject: `${name}: the ${method.of} has no ${method.name}`,
        agrees: declared[method.of].has(method.name),
      })),
  );
}

/** Each virtual method and output port that a generated method leads to must be reached from it in our model too. */
function checkRoutes({ component, operations }, generated) {
  const { name } = component.definition;
  const header = generated(`${name}ComponentAc.hpp`);
  const virtuals = new Set(Array.from(header.matchAll(/virtual [^(;~]*?(\w+)\(/g), ([, method]) => method));
  const bodies = bodiesIn(generated(`${name}ComponentAc.cpp`), `${name}ComponentBase`);
  const outputs = operations.filter(({ port }) => port && !isInput(port));
  const portsIn = (body) =>
    outputs.filter((port) => new RegExp(`m_${port.name}_OutputPort\\[\\w+\\]\\.invoke`).test(body));

  return operations.flatMap((operation) => {
    const ours = closure([operation], ({ steps }) => steps.flatMap(({ target }) => target.operation ?? []));
    const methods = new Set([...ours].flatMap(({ steps }) => steps.map(({ target }) => target.name)));
    const starts = (operation.methods ?? []).filter((method) => bodies.has(method));
    const theirs = [...closure(starts, (method) => callsIn(bodies.get(method) ?? ""))];
    const route = (end, agrees) => ({ subject: `${name}: missed ${operation.name} -> ${end}`, agrees });
    return [
      ...theirs
        .filter((method) => virtuals.has(method) && !starts.includes(method) && method !== "doDispatch")
        .map((method) => route(method, methods.has(method))),
      ...portsIn(theirs.map((method) => bodies.get(method)).join()).map((port) => route(port.name, ours.has(port))),
    ];
  });
}

/** By method name, with overloads joined. */
function bodiesIn(code, className) {
  const bodies = new Map();
  for (const part of code.split(new RegExp(`${className} ::\\s+`)).slice(1)) {
    const [name] = part.match(/^~?\w+/) ?? [];
    bodies.set(name, (bodies.get(name) ?? "") + part.slice(part.indexOf("{")));
  }
  return bodies;
}

function callsIn(body) {
  return Array.from(body.matchAll(/(?<![.:\w])(\w+)\(/g), ([, name]) => name);
}

function closure(starts, next) {
  const all = new Set(starts);
  for (const item of all) for (const other of next(item)) all.add(other);
  return all;
}

function withoutComments(code) {
  return code.replace(/\/\/.*/g, "");
}

const scratch = mkdtempSync(join(tmpdir(), "fpp-compiler-"));
try {
  await main(scratch);
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
} finally {
  rmSync(scratch, { recursive: true });
}
