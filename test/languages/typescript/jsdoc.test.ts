import { expect, test } from "vitest";
import { check, extract } from "./support.ts";

const JOBS = `
    --- job.js
    module.exports = class Job { start() {} };
    --- other.js
    export class Other { start() {} }
    /**
     * @typedef {object} Options
     * @property {Other} [other] what to start
     */
    /**
     * @callback Visit
     * @param {Other} other
     */
    /** @template T */
    export class Box {
      /** @returns {T} */
      take() {}
    }
`;

test("parameters, results, variables, fields and casts are typed by their comments", () =>
  check(
    `
    /** @typedef {import("./job")} Job */
    /** @import { Box, Options, Visit } from "./other" */
    /**
     * @param {string} text
     * @param {?Job} job
     * @param {Options} options
     * @param {Object.<string, Box<Job>>} [boxes]
     * @param {...Job} rest
     * @returns {Promise<import("./other").Other[]>}
     */
    export async function all(text, job, { other }, boxes, ...rest) {
      text.start();                          //>
      job.start();                           //> Job.start
      other.start();                         //> Other.start
      boxes[text].take().start();            //> take Job.start
      rest[0].start();                       //> Job.start
      (await all())[0].start();              //> all Other.start
      /** @type {Job} */
      const next = load();
      next.start();                          //> Job.start
      /** @type {Job} */ (load()).start();   //> Job.start
    }
    /** @type {Visit} */
    const visit = (other) =>
      other.start();                         //> Other.start
    class Queue {
      constructor() {
        /** @type {Array<Job>} */
        this.jobs = [];
        this.jobs.pop().start();             //> Job.start
      }
    }${JOBS}`,
    "main.js",
  ));

test("a type that is vague, out of scope or broken leaves the guess", () =>
  check(
    `
    /**
     * @param {Object} a
     * @param {Task} b
     * @param {Map<string,,} c
     * @param {function(string): void} done
     */
    export function all(a, b, c, done) {
      a.start();   //> Job.start? Other.start?
      b.start();   //> Job.start? Other.start?
      c.start();   //> Job.start? Other.start?
      done();      //> finish*
    }
    all(1, 2, 3, function finish() {});${JOBS}`,
    "main.js",
  ));

test("comments add no symbol, and do not make a script a module", async () => {
  const code = "function start(job) {}\n";
  const typed = await extract(`${code}/** @typedef {{ job: import("./job") }} Options */`, "tsx");
  expect(typed.symbols.map(({ name }) => name)).toEqual(["", "start"]);
  expect(typed.keys).toContain("start:global");
});
