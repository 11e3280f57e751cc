// https://jinja.palletsprojects.com/en/stable/api/
import type { LibraryModel } from "../../models.ts";

export const jinja: LibraryModel = {
  library: "Jinja",
  language: "python",
  classes: {
    "jinja2.*Environment": { hooks: "*", methods: { "get_template select_template": { calls: "0@template" } } },
  },
  tables: { "jinja2.*Environment.filters jinja2.*Environment.globals": "template-function" },
  sinks: { "jinja2.Template jinja2.*Environment.from_string": "eval" },
};
