// Reads what a module takes from others, and what it offers in `__all__`.
import { descendantsOfType, type SyntaxNode } from "../../syntax.ts";
import { type ExpressionId, type Import, MODULE_SCOPE } from "../detail.ts";
import type { Walk } from "./walk.ts";

export function readImport(walk: Walk, node: SyntaxNode): void {
  const names = [...walk.children(node)];
  const from = node.type === "import_from_statement" ? dottedText(walk, names.shift()) : undefined;
  for (const name of names) {
    const [original, aliasNode] = name.type === "aliased_import" ? walk.children(name) : [name];
    const written = dottedText(walk, original);
    const alias = aliasNode && walk.textOf(aliasNode);
    const imported: Import = {
      ...splitLevel(from ?? written),
      ...(from !== undefined && { member: written }),
      ...(alias && { alias }),
      ...(from === undefined && !alias && { bindsRoot: true }),
      line: name.startLine,
      ...(walk.typeOnly && { typeOnly: true }),
    };
    const value = walk.tables.addImport(imported);
    if (written !== "*") walk.bind(alias ?? written.replace(/\..*/, ""), value);
    if (!walk.typeOnly) walk.site("import", value, imported.line);
  }
}

/** `import_module(name)` or `__import__(name)` with a literal name. */
export function readDynamicImport(walk: Walk, name: string, bindsRoot: boolean, line: number): ExpressionId {
  const value = walk.tables.addImport({ ...splitLevel(name), ...(bindsRoot && { bindsRoot }), line });
  walk.site("import", value, line);
  return value;
}

/** Notes the names that `source` adds to `__all__`. */
export function noteExports(walk: Walk, source: SyntaxNode): void {
  const { tables } = walk;
  if (descendantsOfType(source, "identifier").length > 0) tables.exported = null;
  else if (tables.exported === undefined) tables.exported = [];
  for (const content of descendantsOfType(source, "string_content")) {
    const name = walk.textOf(content);
    tables.exported?.push(name);
    walk.site("export", tables.name(name, MODULE_SCOPE), content.startLine);
  }
}

function dottedText(walk: Walk, node: SyntaxNode | undefined): string {
  return walk.textOf(node).replace(/[\s\\]/g, "");
}

function splitLevel(written: string): Pick<Import, "module" | "level"> {
  const module = written.replace(/^\.+/, "");
  return { module, level: written.length - module.length };
}
