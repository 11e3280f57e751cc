// Reads what each #include is: a piece of the code around it, or declarations, for which macros may be defined.
import { isLiveAt } from "../mask/directives.ts";
import { includeNote, includerNote } from "../preprocessor/notes.ts";
import type { Drafts } from "./drafts.ts";
import type { ParsedText } from "./parsed-text.ts";

export function readIncludes({ masked, lineAt }: ParsedText, drafts: Drafts): void {
  const firstCode = masked.editor.tokens[0]?.start ?? 0;
  const holders = (masked.includes.at(-1)?.start ?? 0) > firstCode ? drafts.all : [];
  const macros = masked.macros.filter(({ parameters }) => parameters);
  for (const [index, { path, start }] of masked.includes.entries()) {
    const line = lineAt(start);
    const owner =
      start > firstCode
        ? holders.findLast(
            ({ symbol: { kind, startLine, endLine } }) => kind !== "file" && startLine < line && line < endLine,
          )
        : undefined;
    drafts.notes.push(...includeNote(path));
    if (!owner || owner.symbol.kind === "class") {
      const previous = masked.includes[index - 1]?.start ?? -1;
      const meant = macros.filter(
        (macro) => isLiveAt(macro, start) && (macro.undefinedAt !== undefined || macro.name.start > previous),
      );
      drafts.notes.push(...includerNote(path, meant));
    } else if (owner.symbol.kind !== "type") owner.code.push(["include", path, line]);
  }
}
