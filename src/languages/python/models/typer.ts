// https://typer.tiangolo.com/reference/
import type { LibraryModel } from "../../models.ts";

export const typer: LibraryModel = {
  library: "Typer",
  language: "python",
  functions: { "typer.run": { calls: "0", serves: { kind: "script", callback: "0" }, converts: true } },
  classes: {
    "typer.Typer typer.main.Typer": {
      methods: {
        "command callback": {
          parameters: ["name"],
          serves: { kind: "script", callback: "decorated", name: "name" },
          converts: true,
        },
        add_typer: {
          parameters: ["typer_instance"],
          serves: { kind: "script", callback: "typer_instance", name: "name" },
        },
        __call__: { fires: [{ registry: "served", key: "self" }] },
      },
    },
    "typer.Context": { extends: ["click.Context"] },
    "typer.testing.CliRunner": { extends: ["click.testing.CliRunner"] },
  },
  constraints: { "typer.*Option typer.*Argument": "free", "max=": "<=", "min=": ">=" },
};
