// The objects of the language and of the browser. A constant such as `'index'` stands for a value that is not ours.
import type { LibraryModel } from "../../models.ts";

const EACH = ["self[]", "'index'", "self"];

/** Those by which a collection takes something in. */
export const STORING_METHODS = ["add", "set", "push", "unshift"];

export const standard: LibraryModel = {
  library: "ECMAScript",
  language: "typescript",
  functions: {
    "Object.freeze Object.seal Object.create Object.setPrototypeOf Object.definePropert* structuredClone Proxy Promise.resolve":
      { returns: "0" },
    "Object.assign": { returns: "0 1 2 3" },
    "Object.values": { makes: "Array", holds: "0[]" },
    "Object.entries": { makes: "Entries", holds: "0[]" },
    "Object.fromEntries": { makes: "Array", holds: "0[][]" },
    "Array.from Array.fromAsync": { makes: "Array", holds: "0[] 1()", passes: ["0[]", "'index'"] },
    "Array.of": { makes: "Array", holds: "0 1 2 3" },
    "Promise.all": { returns: "0" },
    "Promise.allSettled Object.groupBy Map.groupBy": { returns: "any" },
    "Promise.race Promise.any": { returns: "0[]" },
    Promise: { returns: "held", passes: ["'resolve'", "'reject'"] },
    "Set WeakSet": { makes: "Set", holds: "0[]" },
    "Map WeakMap": { makes: "Map", holds: "0[][]" },
    WeakRef: { makes: "WeakRef", holds: "0" },
    "JSON.stringify": { calls: "0.toJSON" },
    "Reflect.apply": { calls: "0", returns: "0()" },
    "Reflect.construct": { calls: "0", returns: "0()" },
    "Reflect.get": { returns: "0[]" },
    "setTimeout setInterval setImmediate queueMicrotask requestAnimationFrame": {
      passes: ["'event'"],
    },
    "addEventListener *.addEventListener": {
      passes: ["'event'"],
      registers: { registry: "event", key: "0", callback: "1" },
    },
    // An event is made to be dispatched, and only here is its name written.
    "Event CustomEvent": { fires: [{ registry: "event", key: "0" }] },
  },
  classes: {
    "Array ReadonlyArray Iterator Iterable* AsyncIterable* Generator AsyncGenerator ArrayLike": {
      methods: {
        "filter sort toSorted slice splice reverse toReversed toSpliced with values": {
          returns: "self",
          passes: ["self[]", "self[]"],
        },
        "find findLast": { returns: "self[]", passes: EACH },
        "at pop shift": { returns: "self[]" },
        "forEach some every findIndex findLastIndex": { passes: EACH },
        map: { makes: "Array", holds: "0()", passes: EACH },
        flatMap: { makes: "Array", holds: "0() 0()[]", passes: EACH },
        flat: { makes: "Array", holds: "self[] self[][]" },
        concat: { makes: "Array", holds: "self[] 0 0[] 1 1[]" },
        "reduce reduceRight": { returns: "0() 1", passes: ["1 0()", "self[]", "'index'"] },
        entries: { makes: "Entries", holds: "held" },
        next: { makes: "IteratorResult", holds: "self[]" },
        "push unshift": {},
      },
    },
    IteratorResult: { properties: { value: { returns: "held" } } },
    Entries: { extends: ["Array"], properties: { "[Symbol.iterator]": { makes: "Array" } } },
    "Set ReadonlySet": { extends: ["Array"], methods: { "add keys": { returns: "self" } } },
    "Map ReadonlyMap WeakMap": {
      extends: ["Entries"],
      methods: {
        get: { returns: "held" },
        set: { returns: "self" },
        "keys values": { makes: "Array", holds: "held" },
        forEach: { passes: ["held", "held"] },
      },
    },
    // Any of those that code fills with functions. It stands for its items too, so all that is taken from it is itself.
    Collection: {
      methods: {
        "get at pop shift keys values entries slice splice reverse toReversed flat concat": { returns: "held" },
        "filter find findLast sort toSorted": { returns: "held", passes: ["held"] },
        "forEach map flatMap some every": { passes: ["held"] },
        "reduce reduceRight": { passes: ["'total'", "held"] },
        [STORING_METHODS.join(" ")]: {},
      },
    },
    WeakRef: { methods: { deref: { returns: "held" } } },
    Promise: {
      methods: {
        // biome-ignore lint/suspicious/noThenProperty: it describes the method, and nobody awaits it.
        then: { returns: "0() 1()", passes: ["held"] },
        "catch finally": { returns: "held 0()", passes: ["any"] },
      },
    },
    Function: { methods: { "call apply": { returns: "held()" }, bind: { returns: "held" } } },
    "*Error *Event EventTarget Request Response Headers URL": {},
    "HTML*Element": { hooks: "*Callback" },
  },
  inputs: { "location.* window.location.* document.location.* document.cookie document.URL": "request" },
  sinks: { "eval Function": "eval", "*.$queryRawUnsafe *.$executeRawUnsafe *.query *.raw": "sql" },
};
