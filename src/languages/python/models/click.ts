// https://click.palletsprojects.com/en/stable/api/
import type { FunctionModel, LibraryModel } from "../../models.ts";

const COMMAND: FunctionModel = {
  parameters: ["name"],
  serves: { kind: "script", callback: "decorated", name: "name" },
};
const GROUP: FunctionModel = { ...COMMAND, makes: "click.Group", holds: "decorated" };

export const click: LibraryModel = {
  library: "click",
  language: "python",
  functions: {
    "click.command click.decorators.command rich_click.command": COMMAND,
    "click.group click.decorators.group rich_click.group": GROUP,
    "click.*option click.*argument rich_click.*option rich_click.*argument": { attaches: "callback type.convert" },
    "click.get_current_context": { makes: "click.Context" },
  },
  classes: {
    "click.Group click.core.Group": {
      hooks: "* __call__",
      methods: {
        command: COMMAND,
        group: GROUP,
        add_command: { parameters: ["cmd", "name"], serves: { kind: "script", callback: "cmd", name: "name" } },
        "main __call__": { calls: "held", fires: [{ registry: "served", key: "self" }] },
      },
    },
    "click.Context click.core.Context": {
      properties: { obj: { returns: "any" } },
      methods: { "ensure_object find_object": { returns: "0()" } },
    },
    "click.testing.CliRunner": { methods: { invoke: { calls: "0", fires: [{ registry: "served", key: "0" }] } } },
  },
};
