import { describe, test } from "vitest";
import { check } from "./support.ts";

const emitter = (field: string, store: string, call: string, parameter: string) =>
  check(`
    type Job = (n: number) => void;
    function save() {}
    function other() {}
    class Emitter {
      held${field};
      on(${parameter}) { ${store} }
      fire() { ${call} }   //> call:save*
      count() { return this.held.length + this.held.size; }   //>
    }
    class Apart { held${field}; on(${parameter}) { ${store} } }
    function wire(emitter: Emitter, apart: Apart) { emitter.on(save); apart.on(other); }
  `);

describe("a function in a collection is called where it is taken out", () => {
  test.each([
    [": Job[] = []", "this.held.push(job);", "for (const each of this.held) each(1);"],
    [": Job[] = []", "this.held = [...this.held, job];", "this.held.slice().forEach((each) => each(1));"],
    ["?: Job[]", "(this.held ??= []).push(job);", "const [first] = this.held; first(1);"],
    [" = new Set<Job>()", "this.held.add(job);", "[...this.held].map((each) => each(1));"],
    [
      ": Map<string, Set<Job>>",
      "this.held.get('a')!.add(job);",
      "for (const each of this.held.get('a') ?? []) each(1);",
    ],
    [
      " = new Map<string, Job[]>()",
      "const all: Job[] = []; all.push(job); this.held.set('a', all);",
      "this.held.get('a')[0](1);",
    ],
    [": Record<string, Job[]> = {}", "(this.held[job.name] ??= []).push(job);", "this.held[String(1)].pop()(1);"],
    [": { [name: string]: Job[] } = {}", "this.held[job.name].push(job);", "this.held[String(1)].at(0)(1);"],
  ])("by its type: held%s", (field, store, call) => emitter(field, store, call, "job: Job"));

  test.each([
    [" = []", "this.held.push(job);", "this.held.shift()(1);"],
    [" = []", "this.held.push({ id: 1, run: job });", "for (const { run } of this.held) run(1);"],
    [" = []", "this.held.push([1, job]);", "const [id, run] = this.held.pop(); run(id);"],
    [" = new Map()", "this.held.set(1, job);", "for (const [id, each] of this.held) each(id);"],
    [" = {}", "this.held[job.name] = job;", "Object.values(this.held).forEach((each) => each(1));"],
    [" = Object.create(null)", "this.held[job.name] = job;", "this.held[String(1)](1);"],
  ])("because it starts empty: held%s, %s", (field, store, call) => emitter(field, store, call, "job"));

  test("also if it came among the rest of the arguments", () =>
    emitter(": Job[] = []", "this.held.push(...jobs.flat());", "this.held[0](1);", "...jobs: Job[]"));

  test("also in a variable that closures share", () =>
    check(`
      function save() {}
      function createStore() {
        const listeners = new Set<() => void>();
        return {
          subscribe(listener: () => void) { listeners.add(listener); },
          set() {
            listeners.forEach((each) => each());   //> call:save*
          },
        };
      }
      function wire() { createStore().subscribe(save); }
    `));
});

test("one that is taken out for a library to call is guessed, and a collection that is only passed on is not", () =>
  check(`
    import { inspect } from "library";
    function save() {}
    const jobs: (() => void)[] = [];
    function add() { jobs.push(save); }
    function later() { const job = jobs.pop(); setTimeout(job); }   //> reference:save?
    function show() { inspect(jobs); }   //>
  `));

test("the methods of what an untyped collection holds are still guessed", () =>
  check(`
    class Pump { drain() {} }
    const pumps = new Map();
    function stop() { pumps.get(1).drain(); }   //> Pump.drain?
  `));

test("a library's container with no model gives what its type holds, by the usual names alone", () =>
  check(`
    import { Cache, Subject } from "library";
    class Job { run() {} }
    function f(cache: Cache<string, Job>, subject: Subject<Job>) {
      cache.get("a").run();   //> Job.run
      subject.value.run();    //> Job.run
      cache.stats().run();    //>
    }
  `));

test("a function may be kept on the global object", () =>
  check(`
    function save() {}
    function set() { window.onReady = save; }
    function run() { globalThis.onReady(); }   //> call:save*
    function other() { window.onLeave(); }     //>
  `));

test("JSON.stringify calls toJSON", () =>
  check(`
    class Job { toJSON() {} run() {} }
    function f(job: Job) { JSON.stringify(job); }   //> Job.toJSON
  `));

test("a class that was stored is constructed", () =>
  check(`
    class Pump { constructor() {} }
    class Valve { constructor() {} }
    const kinds: Record<string, new () => object> = {};
    function add() { kinds[String(1)] = Pump; }
    function make() { new kinds[String(2)](); }   //> Pump.constructor?
  `));
