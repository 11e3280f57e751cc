import { loadGrammars } from "../../../src/languages/grammars.ts";
import { typescript } from "../../../src/languages/typescript/index.ts";
import * as edges from "../../support/edges.ts";

export const check = (fixture: string, main = "main.ts") => edges.check(fixture, main);

export async function extract(text: string, dialect = "ts") {
  return typescript.extract(text, dialect, (await loadGrammars())(typescript, dialect));
}
