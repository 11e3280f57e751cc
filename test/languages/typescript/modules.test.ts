import { test } from "vitest";
import { check } from "./support.ts";

test("imports lead through aliases, barrels and cycles, and an inner name hides them", () =>
  check(`
    import run, { parse as read } from "./lib/index.js";
    import * as lib from "./lib";
    import type { Row } from "./types";
    export function main(rows: Row[]) {
      read();            //> csv.parse
      run();             //> run.default
      lib.csv.parse();   //> csv.parse
      lib.missing();     //>
      { const read = () => 1; read(); }  //> main.read
      for (const read of rows) read();   //>
    }
    --- types.ts
    export interface Row {}
    --- lib/index.ts
    export * from "./csv";
    export * as csv from "./csv";
    export { default } from "./run";
    --- lib/csv.ts
    export * from "./index";
    export function parse() {}
    --- lib/run.ts
    export default function () {}
  `));

test("CommonJS in each of its forms, and mixed with ES modules", () =>
  check(
    `
    const one = require("./one");
    const { a, b: renamed } = require("./many");
    const c = require("./many").c;
    async function main() {
      one();             //> one.parse
      one.extra();       //> extra
      a();               //> many.a
      renamed();         //> many.inner
      c();               //> more.c
      (await import("./one.js")).default();  //> one.parse
    }
    --- one.js
    module.exports = exports = function parse() {};
    module.exports.extra = function () {};
    --- many.js
    function inner() {}
    module.exports = { a() {}, b: inner, ...require("./more") };
    --- more.js
    exports.c = () => {};
    `,
    "main.js",
  ));

test("a package's exports, its private imports, and what its build stands for", () =>
  check(`
    --- packages/ui/package.json
    { "name": "@shop/ui", "imports": { "#log": "./src/log.ts" },
      "exports": { ".": { "import": "./dist/esm/index.js" }, "./parts/*": "./dist/parts/*.js" } }
    --- packages/ui/src/index.ts
    import { log } from "#log";
    export function draw() { log(); }   //> log.log
    --- packages/ui/src/log.ts
    export function log() {}
    --- packages/ui/src/parts/card.ts
    export function card() {}
    --- app/package.json
    { "name": "app", "dependencies": { "lodash": "4" } }
    --- app/src/lodash/get.ts
    export function get() {}
    --- app/src/main.ts
    import { draw } from "@shop/ui";
    import { card } from "@shop/ui/parts/card";
    import { get } from "lodash/get";
    import { get as ours } from "@/lodash/get";
    draw();   //> index.draw
    card();   //> card.card
    get();    //>
    ours();   //> get.get
  `));

test("each package has its own paths, and a broken or circular configuration is read as far as it goes", () =>
  check(`
    --- a/tsconfig.json
    { "extends": ["./tsconfig.json"], "compilerOptions": { "paths": { "util": ["./x/util"], "*": 3 } }
    --- a/x/util.ts
    export function go() {}
    --- a/main.ts
    import { go } from "util";
    go();   //> a/x/util.go
    --- b/tsconfig.json
    [null]
    --- b/main.ts
    import { go } from "util";
    go();   //>
  `));

test("scripts share their top level, and modules do not", () =>
  check(
    `
    shared();   //> page.shared
    hidden();   //>
    --- page.js
    function shared() {}
    --- module.js
    export function hidden() {}
    `,
    "main.js",
  ));
