// Every kind of edit that TypeScript's `changedLookups` must notice. The files with no choice in them are never edited.
import type { Program } from "./variants.ts";

export const TYPESCRIPT_MODULES: Program = {
  "tsconfig.json": '{ "extends": "./tsconfig.base.json" }',
  "tsconfig.base.json":
    '«{ "compilerOptions": { "paths": { "@lib/*": ["lib/*"] } } }¦{ "compilerOptions": { "paths": { "@lib/*": ["old/*"] } } }¦»',
  "kit/package.json": '{ "name": "«kit¦other»", "main": "«dist/one.js¦two.js»" }',
  "tool/package.json": '{ "bin": "dist/cli.js" }',
  "tool/src/cli.ts": "«run();¦»",
  "view.component.html": '<a (click)="open()">{{ size }}</a>',
  "view.component.ts": "«export class View { open() {} }¦export class View { get size() { return 1; } }¦»",
  "kit/src/one.ts": "export function tool() {}\n",
  "kit/two.js": "function tool() {}\nmodule.exports = «{ tool }¦{ tool() {} }¦tool»;\n",
  "lib/text.ts": "«export function clip() {}¦»",
  "lib/text/index.ts": 'export * from "«./a¦./b»";\n«export function clip() {}¦»\n',
  "lib/text/a.ts": "export function clip() {}\n«export const pad = () => {};¦»\n",
  "lib/text/b.ts": "function first() {}\nfunction second() {}\nexport { «first¦second» as clip };\n",
  "old/text.ts": "export function clip() {}\n",
  "page.js": "«function shared() {}¦»\n«¦export {};»\n",
  "main.ts": `import { clip } from "@lib/text";
import * as text from "./lib/text/index";
import { tool } from "kit";
export function byPath() { clip(); }
export function byPackage() { tool(); }
export function byKey(key: string) { text[key](); }
export function asValue() { return text.pad; }
export function byGlobal() { shared(); }
export * from "./lib/text/a";
`,
};

export const TYPESCRIPT_SERVERS: Program = {
  "root.ts": `import { Hono } from "hono";
export const api = «new Hono().basePath("/a")¦new Hono().basePath("/b")¦new Hono()¦{}»;
export const other = new Hono();
«other.get("/o", () => {});¦»
`,
  "parts.ts": `import { Controller, Get, Injectable } from "@nestjs/common";
@Controller("one") export class One { «@Get()¦» list() {} }
«@Injectable()¦» export class Two { onModuleInit() {} «static forRoot() {}¦» }
export const listed = [«One¦Two¦One, Two»];
`,
  "main.ts": `import { Module } from "@nestjs/common";
import { listed, Two } from "./parts";
import { api, other } from "./root";
api.get("/notes", () => {});
export const table = [api, other];
@Module({ controllers: [...listed], imports: [Two.forRoot()] })
export class App {}
`,
};

export const TYPESCRIPT_TYPES: Program = {
  "shapes.ts": `export class Base { «draw() {}¦» «get size() { return 1; }¦size = 1;» «constructor() {}¦» }
export class Round { draw() {} «spin() {}¦» }
export class Square «extends Base¦extends Round¦» { «draw() {}¦static draw() {}» }
export type Chosen = «Base¦Round¦Square[]»;
export interface Sink { «flush(): void;¦» item: «Base¦Round» }
export type Either = { «one: Base¦two: Base¦» } | { «one: Round¦two: Round¦[key: string]: Square» };
export function local() { const «made¦other» = { part: «new Base()¦new Round()», «whirl() {}¦whirl: 1» }; return made; }
export function make()«¦: Round» { const made = «new Base()¦new Square()»; return made; }
export const wrap = «<T>(item: T): T => item¦(item) => item¦(item: Base) => item»;
`,
  "hooks.ts": `import type { Base, Round } from "./shapes";
export type Hook = (shape: «Base¦Round») => void;
export function each(hook: Hook) { «hook(null!);¦inner(hook);» }
function inner(hook: Hook) { hook(null!); }
export const table = { a() {}, «b() {}¦» };
`,
  "disk.ts": '«import type { Sink } from "./shapes";\nexport class Disk implements Sink { flush() {} spin() {} }¦»',
  "more.ts": 'import { each } from "./hooks";\nfunction other() {}\n«each(other);¦»\n',
  "main.ts": `import { each, table } from "./hooks";
import { type Base, type Chosen, type Either, local, make, Round, type Sink, Square, wrap } from "./shapes";
export class Oval extends Square { draw() {} }
export function virtual(base: Base) { base.draw(); }
export function getter(base: Base) { return base.size; }
export function construct() { new Square().draw(); }
export function alias(chosen: Chosen) { chosen.draw(); }
export function hole(sink: Sink) { sink.flush(); }
export function field(sink: Sink) { sink.item.draw(); }
export function result() { make().draw(); }
export function generic() { wrap(new Round()).draw(); }
export function context() { each((shape) => shape.draw()); }
export function keyed(key: string) { table[key](); }
export function reflect(round: Round, key: string) { round[key](); }
export function guess(thing) { thing.spin(); }
export function guessLocal(thing) { thing.whirl(); }
export function either(value: Either) { value.one.draw(); }
export function anyOf(value: Either, key: string) { value[key].draw(); }
export function literal() { local().part.draw(); }
export function conform(sink: Sink) { hole(sink); hole(new Oval()); }
`,
};
