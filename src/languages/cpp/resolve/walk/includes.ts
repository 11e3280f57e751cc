// An #include among statements or in an initializer: the code of that file runs here, with the macros that hold here.

import { EXPANDED } from "../../../resolver.ts";
import type { CodeOf } from "../../detail.ts";
import { EVERY, isVariable, piecesOf } from "../names/entity.ts";
import { type CppType, OPAQUE } from "../types/type.ts";
import { initialize } from "./construction.ts";
import type { Frame } from "./frame.ts";
import { siteOf } from "./observer.ts";
import { substitute } from "./substitution.ts";

export function evaluateInclude(frame: Frame, [, path, line]: CodeOf<"include">): CppType {
  const { program, entity, observer } = frame;
  const site = siteOf(line, line);
  const included = program.catalog.includedAs([path], entity.file);
  const files = program.catalog.visible(EVERY.file, entity.file).filter(({ file }) => included.includes(file));
  const pieces = files.flatMap(({ file }) => piecesOf(file));
  for (const piece of pieces) observer.edge?.(piece, "use", "exact", site, EXPANDED);
  // What a piece includes in turn is among its own edges.
  const code = pieces.flatMap((piece) => substitute(piece, [], site)).filter(([tag]) => tag !== "include");
  if (!isVariable(entity)) return frame.evaluateBlock(code);

  const list = frame.evaluate(["list", code, line, line]);
  initialize(frame, frame.type(entity.declaration.type ?? ""), list, site);
  observer.flow?.(
    list.args.flatMap(({ origins }) => origins),
    { entity },
  );
  return OPAQUE;
}
