// https://flask.palletsprojects.com/en/stable/api/
import type { LibraryModel } from "../../models.ts";

export const flask: LibraryModel = {
  library: "Flask",
  language: "python",
  inputs: { "flask.request flask.globals.request quart.request": "request" },
};
