// https://nodejs.org/api/
import type { LibraryModel } from "../../models.ts";

export const node: LibraryModel = {
  library: "Node.js",
  language: "typescript",
  functions: {
    "util.promisify util.callbackify util.deprecate": { returns: "0" },
    "http.createServer https.createServer http2.create*Server": { serves: { kind: "route", callback: "0 1" } },
    "fs.* child_process.* crypto.* zlib.* http.get http.request https.get https.request process.on process.once": {
      passes: ["'error'", "'result'"],
    },
  },
  classes: {
    "events events.EventEmitter eventemitter3 eventemitter3.EventEmitter": {
      methods: {
        "on once addListener prependListener prependOnceListener": {
          returns: "self",
          registers: { registry: "event", key: "0", callback: "1" },
        },
        emit: { fires: [{ registry: "event", key: "0" }] },
      },
    },
    "stream.Readable stream.Writable stream.Duplex stream.Transform stream.PassThrough": {
      extends: ["events"],
      hooks: "_read _write _writev _transform _flush _final _destroy _construct",
    },
    "async_hooks.AsyncLocalStorage": { methods: { getStore: { returns: "held" }, run: { returns: "1()" } } },
  },
  inputs: { "process.argv process.env process.env.* process.stdin": "process" },
  sinks: {
    "child_process.exec* child_process.spawn* child_process.fork": "shell",
    "vm.run* vm.Script vm.compileFunction": "eval",
    "v8.deserialize": "deserialisation",
  },
};
