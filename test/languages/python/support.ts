import { loadGrammars } from "../../../src/languages/grammars.ts";
import { python } from "../../../src/languages/python/index.ts";

export { check, filesOf, symbolNamed, symbolsOf } from "../../support/edges.ts";

export async function extract(text: string, dialect = "python") {
  return python.extract(text, dialect, (await loadGrammars())(python, dialect));
}
