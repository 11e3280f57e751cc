// https://pluggy.readthedocs.io/en/stable/api_reference.html
import type { FunctionModel, LibraryModel } from "../../models.ts";

const MONITORS: FunctionModel = { fires: [{ registry: "hook-monitor" }] };

export const pluggy: LibraryModel = {
  library: "pluggy",
  language: "python",
  classes: {
    "pluggy.*PluginManager": {
      properties: { hook: { makes: "pluggy.HookRelay" } },
      methods: {
        register: { calls: "self.parse_hookimpl_opts self.get_canonical_name", attaches: "0.hookimpl" },
        add_hookspecs: { calls: "self.parse_hookspec_opts" },
        load_setuptools_entrypoints: { calls: "self.register" },
        "get_plugin get_plugins list_name_plugin unregister": { returns: "any" },
        add_hookcall_monitoring: { registers: { registry: "hook-monitor", key: "self", callback: "0 1" } },
      },
    },
    // A plug-in implements a hook by a function or method of its name.
    "pluggy.*HookRelay": {
      properties: { "*": { ...MONITORS, calls: "member@function" } },
      methods: { "*": { forwards: "member@function", returns: "any" } },
    },
    "pluggy.*HookimplMarker": { methods: { __call__: { marks: "hookimpl" } } },
    "pluggy.*HookspecMarker": {},
  },
};
