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
      jest.requireActual("./many").a();      //> many.a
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

test("a CommonJS module reaches its own exports, under any name that it gives them", () =>
  check(
    `
    const app = require(path.join(__dirname, "app"));
    const built = require(__dirname + "/built");
    let own;
    app.init();                 //> app.init
    built.listed();             //> built.listed
    built.merged();             //> built.merged
    built.hidden();             //>
    own ??= require("./own");   //>
    --- own.js
    exports.one = () => {};
    exports.all = function () {
      exports.one();            //> own.one
      module.exports.one();     //> own.one
      this.one();               //> own.one
    };
    exports.Maker = function () {
      this.all();               //>
    };
    --- app.js
    var app = (exports = module.exports = {});
    app.init = function () {
      this.configure();         //> app.configure
    };
    app.configure = function () {};
    --- built.js
    function listed() {}
    function merged() {}
    function hidden() {}
    Object.defineProperty(exports, "listed", { value: listed });
    Object.assign(module.exports, { merged });
    `,
    "main.js",
  ));

test("a solution has the paths of the configurations beside it, and not those of other projects", () =>
  check(`
    import { go } from "@web/go";
    import { go as other } from "@api/go";
    go();      //> web/go.go
    other();   //>
    --- tsconfig.json
    { "references": [{ "path": "./tsconfig.web.json" }, { "path": "./server/tsconfig.json" }] }
    --- tsconfig.web.json
    { "compilerOptions": { "paths": { "@web/*": ["./web/*"] } } }
    --- server/tsconfig.json
    { "compilerOptions": { "paths": { "@api/*": ["../web/*"] } } }
    --- web/go.ts
    export function go() {}
  `));

test("a barrel exports what it imported, but nothing with a type alone", () =>
  check(`
    import { run } from "./jobs";
    export { run };                       //> export:run
    export type { stop } from "./jobs";   //>
    export { type stop as halt } from "./jobs";   //>
    export type * from "./jobs";          //>
    --- jobs.ts
    export function run() {}
    export function stop() {}
  `));

test("a default import whose name begins with `type` loads its module", () =>
  check(`
    import typeDefs from "./schema";   //> import:schema.ts
    --- schema.ts
    export default 1;
  `));

test("a path without a star wins over one with", () =>
  check(`
    import { go } from "lib";
    go();   //> go.go
    --- tsconfig.json
    { "compilerOptions": { "paths": { "lib*": ["./other/*"], "lib": ["./go.ts"] } } }
    --- go.ts
    export function go() {}
  `));
