// Calls from Python into C and C++: through pybind11, nanobind, Boost.Python or the C API, and through ctypes or cffi.
//
// `bindings` finds what C and C++ offer under a Python name, and `callers` finds those names in Python. Both read text.
// It misses names that macros make, and calls from C back into Python.
import { cpp } from "../../languages/cpp/index.ts";
import { python } from "../../languages/python/index.ts";
import type { CodeSymbol, Edge } from "../../languages/resolver.ts";
import type { Bridge, Framework, FrameworkGraph, FrameworkHost } from "../framework.ts";
import { NativeBindings, usesBindings } from "./bindings.ts";
import { NativeCallers, possibleLoaders } from "./callers.ts";

export const extensions: Framework = {
  name: "extensions",
  open(host) {
    if (host.sources(cpp).paths.length === 0 || host.sources(python).paths.length === 0) return undefined;
    return usesBindings(host) || possibleLoaders(host).length > 0 ? new ExtensionsGraph(host) : undefined;
  },
};

class ExtensionsGraph implements FrameworkGraph, Bridge {
  readonly bridge: Bridge = this;
  readonly #bindings: NativeBindings;
  readonly #callers: NativeCallers;

  constructor(host: FrameworkHost) {
    this.#bindings = new NativeBindings(host);
    this.#callers = new NativeCallers(host, this.#bindings);
  }

  edgesFrom(caller: CodeSymbol): readonly Edge[] {
    if (caller.kind === "element") return this.#bindings.edgesFrom(caller);
    return python.dialectOf(caller.path) ? this.#callers.edgesFrom(caller) : [];
  }

  edgesTo(callee: CodeSymbol): readonly Edge[] {
    return cpp.dialectOf(callee.path) ? [...this.#bindings.edgesTo(callee), ...this.#callers.edgesTo(callee)] : [];
  }

  symbolsIn(path: string): readonly CodeSymbol[] {
    return this.#bindings.in(path).map(({ symbol }) => symbol);
  }

  entryPoints(): [] {
    return [];
  }

  /** A new binding names its function on an added line, which is a start already. */
  startsSince(): [] {
    return [];
  }

  limitsOn(): [] {
    return [];
  }
}
