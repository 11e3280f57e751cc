// Preloaded into the command, to bring about the fault that $FAULT names at an exact point.
const { writeFileSync } = require("node:fs");
const { isMainThread } = require("node:worker_threads");

/** The file lets the test see that the fault happened. */
function isFirstTime() {
  try {
    writeFileSync(process.env.FAULT_FILE, "", { flag: "wx" });
    return true;
  } catch {
    return false;
  }
}

function before(object, method, action) {
  const original = object[method];
  object[method] = function (...args) {
    action.apply(this, args);
    return original.apply(this, args);
  };
}

const FAULTS = {
  "a kill within a transaction"() {
    const Database = process.getBuiltinModule?.("node:sqlite")?.DatabaseSync ?? require("better-sqlite3");
    let stored = 0;
    before(Object.getPrototypeOf(new Database(":memory:").prepare("SELECT 1")), "run", function () {
      if (!(this.sourceSQL ?? this.source).startsWith("INSERT INTO symbols") || ++stored < 3) return;
      if (isFirstTime()) process.kill(process.pid, "SIGKILL");
    });
  },
  "a worker that dies at its work"() {
    // Or the main thread would take all the work back before a worker came to it.
    if (isMainThread) Atomics.exchange = () => 1;
    else before(WebAssembly, "instantiate", () => isFirstTime() && process.exit(1));
  },
  "workers that cannot start"() {
    if (isMainThread) return;
    isFirstTime();
    throw new Error("no worker starts");
  },
};

FAULTS[process.env.FAULT]();
