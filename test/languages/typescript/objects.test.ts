import { test } from "vitest";
import { check } from "./support.ts";

test("a method reaches its overrides, unless the object's class is known", () =>
  check(`
    abstract class Shape { abstract area(): number; draw() { this.area(); } }   //> Square.area* Circle.area*
    class Square extends Shape { area() { return 1; } override draw() { super.draw(); } }   //> Shape.draw
    class Circle extends Shape { area() { return 2; } static unit() { return new Circle(); } }
    class Field { area() {} }
    function use(shape: Shape) {
      shape.draw();           //> Shape.draw Square.draw*
      new Circle().draw();    //> Shape.draw
      Circle.unit().area();   //> Circle.unit Circle.area
    }
  `));

test("an interface reaches what implements it, by declaration, by inheritance or by being passed for it", () =>
  check(`
    interface Store { save(): void }
    class Saver { save() {} }
    class Disk extends Saver implements Store {}
    class Memory { save() {} }
    class Game { save() {} }
    const remote: Store = { save() {} };
    const stores: Store[] = [];
    stores.push(new Memory());
    export function flush(store: Store) {
      store.save();    //> Saver.save* Memory.save* remote.save?
      remote.save();   //> remote.save
    }
  `));

test("accessors run in chains, assignments and patterns", () =>
  check(`
    class Incoming { header() {} }
    class Context {
      get req(): Incoming { return new Incoming(); }
      set status(code: number) {}
      send = () => {};
    }
    export function handle(c: Context) {
      c.req.header();    //> implicit:req header
      c.status = 1;      //> implicit:status
      const { req } = c; //> implicit:req
      c.send();          //> call:send
    }
  `));

test("a callback is typed by its place", () =>
  check(`
    class Context { text() {} }
    class Other { text() {} }
    type Handler = (c: Context) => void;
    declare function register(action: { perform: Handler }): void;
    const a: Handler = (c) =>
      c.text();     //> Context.text
    const b = (): Handler => (c) =>
      c.text();     //> Context.text
    register({ perform: (c) =>
      c.text() });  //> Context.text
  `));

test("values come through containers, promises, generics and casts", () =>
  check(`
    class Job { run() {} }
    class Other { run() {} }
    class Box<T> { constructor(private item: T) {} get(): T { return this.item; } }
    const first = <T,>(items: T[]): T => items[0];
    export async function all(jobs: Job[], byName: Map<string, Job>, box: Box<Job>, later: Promise<Job>, raw: unknown) {
      jobs.filter(Boolean).forEach((job) => job.run());   //> Job.run
      for (const [, job] of byName) job.run();            //> Job.run
      Object.values({ a: new Job() })[0].run();           //> Job.run
      byName.values().next().value.run();                 //> Job.run
      Array.of(new Job()).with(0, null)[0].run();         //> Job.run
      box.get().run();                                    //> Box.get Job.run
      first(jobs).run();                                  //> first Job.run
      (await later).run();                                //> Job.run
      later.then((job) => job.run());                     //> Job.run
      (raw as Job).run();                                 //> Job.run
      const [job, other] = [new Job(), new Other()];
      other.run();                                        //> Other.run
    }
  `));

test("prototypes and constructor functions", () =>
  check(
    `
    function Reply() { this.done = () => {}; }
    Reply.prototype.send = function () { this.code(); };   //> code
    Object.assign(Reply.prototype, { code() {} });
    Object.defineProperties(Reply.prototype, { sent: { get() { return true; } } });
    function use() {
      const reply = new Reply();   //> construct:Reply
      reply.send();                //> Reply.send
      reply.done.call(null);       //> done
      return reply.sent;           //> implicit:sent.get
    }
    `,
    "main.js",
  ));

test("a symbol names one member, and any other key names all", () =>
  check(`
    const kClose = Symbol();
    const server = { open() {}, [kClose]() {}, *[Symbol.iterator]() {} };
    export function use(key: string) {
      server[kClose]();          //> [kClose]
      server[key]();             //> open* [kClose]* [Symbol.iterator]*
      for (const _ of server);   //> implicit:[Symbol.iterator]
    }
  `));

test("only an unknown object is guessed at, and a common name needs a reason", () =>
  check(
    `
    import axios from "axios";
    export function use(thing, cache) {
      thing.evict();            //> Cache.evict?
      thing.get();              //>
      cache.get();              //> Cache.get?
      axios.create().evict();   //>
      "text".evict();           //>
    }
    --- store.js
    export class Cache { get() {} evict() {} }
    --- store.test.js
    export class Fake { evict() {} }
    `,
    "main.js",
  ));

test("React's wrappers, members, refs and contexts", () =>
  check(
    `
    import React, { createContext, memo, useCallback, useContext, useRef } from "react";
    class Editor { focusAll() {} }
    const Row = memo(function Plain() { return null; });
    const Menu = () => null;
    Menu.Item = function () { return null; };
    const EditorContext = createContext<Editor | null>(null);
    export const Page: React.FC<{ editor: Editor }> = ({ editor }) => {
      editor.focusAll();                        //> focusAll
      useRef<Editor>(null).current?.focusAll(); //> focusAll
      useContext(EditorContext)!.focusAll();    //> focusAll
      const save = useCallback(() => {}, []);
      save();                                   //> save.<useCallback>
      return <main>
        {<Menu.Item />                          //> Item
        }{<Row />                               //> Plain
        }</main>;
    };
    `,
    "main.tsx",
  ));

test("an event reaches the listeners of its name", () =>
  check(`
    import { EventEmitter } from "node:events";
    class Bus extends EventEmitter {}
    function onSaved() {}
    function onLost() {}
    const bus = new Bus().on("saved", onSaved).on("lost", onLost);
    export const save = () =>
      bus.emit("saved");   //> onSaved*
  `));

test("an empty array has the items of its type, and what no model tells is guessed", () =>
  check(`
    class Job { start() {} }
    class Other { start() {} }
    const jobs: Job[] = [];
    export async function all(this: any) {
      jobs[0].start();                                    //> Job.start
      (await Promise.allSettled(jobs))[0].value.start();  //> Job.start? Other.start?
      this.start();                                       //> Job.start? Other.start?
    }
  `));

test("the decorators of a parameter are its function's code", () =>
  check(`
    import { Body, createParamDecorator } from "@nestjs/common";
    class Trim { constructor() {} }
    const Caller = createParamDecorator(() => 1);
    class Notes {
      add(
        @Body(new Trim()) note: string,   //> Trim.constructor
        @Caller() who: string,            //> use:Caller, <createParamDecorator>
      ) {}
    }
  `));

test("syntax runs iterators, setters and disposers", () =>
  check(`
    class Rows {
      *[Symbol.iterator]() {}
      [Symbol.dispose]() {}
      set size(value) {}
      sort() {}
    }
    function use(rows: Rows) {
      const all = [...rows];   //> [Symbol.iterator]
      const [first] = rows;    //> [Symbol.iterator]
      rows.size++;             //> Rows.size
      using held = rows;       //> [Symbol.dispose]
      held.sort();             //> Rows.sort
    }
  `));

test("a field's key and a caught value's default run, and the cases of a switch share a scope", () =>
  check(`
    function make() {}
    function use(kind) {
      class Keyed { [make()] = 1 }            //> make
      try {} catch ({ code = make() }) {}     //> make
      switch (kind) {
        case 1: function inner() {}
        case 2: inner();                      //> inner
      }
    }
  `));

test("a library runs the static hooks that its model names", () =>
  check(`
    import { Component } from "react";
    class Boundary extends Component {   //> getDerivedStateFromError
      static getDerivedStateFromError() {}
      static other() {}
    }
  `));
