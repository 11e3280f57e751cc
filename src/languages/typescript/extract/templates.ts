// Angular's templates, as the members of their component that each line names.
import type { SyntaxNode } from "../../syntax.ts";
import { BESIDE, type TermId } from "../detail.ts";
import { partOf, partsOf, stringOf } from "../syntax.ts";
import type { Walk } from "./walk.ts";

/** `{{ total() }}`, `(click)="save()"`, `*ngIf="isOpen"`, `@if (isOpen) {`. The rest is markup, of which lines are kept. */
const BINDING =
  /(\{\{[^}]*|(?<=(?:[\])]|\*\w{1,40})=)(?:"[^"]*|'[^']*)|(?<=@\w{1,10}(?: if)? ?)\([^{]*|(?<=@let )[^;]*)|./g;
const CHAIN = /(?<![\w$'"])(?:this\.)?([A-Za-z_$][\w$]*(?:[?!]?\.[\w$]+)*)(\s*\()?/g;

export function readTemplate(walk: Walk, text: string, firstLine: number, component: TermId): void {
  const code = text.replace(BINDING, (_, binding = "") => (binding ? ` ${binding.slice(1)}` : ""));
  for (const [offset, line] of code.split("\n").entries()) {
    for (const [, chain = "", isCall] of line.matchAll(CHAIN)) {
      let id = component;
      for (const name of chain.split(/[?!]?\./)) {
        id = walk.member(id, name);
        walk.site("select", id, firstLine + offset);
      }
      if (isCall) walk.site("call", walk.add({ kind: "call", callee: id, arguments: [] }), firstLine + offset);
    }
  }
}

export function componentBeside(walk: Walk): TermId {
  return walk.derived("instance", walk.derived("element", walk.module(BESIDE)));
}

/** A component's class has the code of its `template`, or loads that at its `templateUrl`. */
export function readTemplateOf(walk: Walk, decorator: SyntaxNode, component: TermId): void {
  for (const pair of partsOf(partsOf(partOf(decorator.children[0], "arguments"))[0])) {
    const [key, text] = [walk.textOf(partOf(pair, "key")), stringOf(partOf(pair, "value"), walk.source)];
    const line = partOf(pair, "value")?.startLine ?? 0;
    if (text && key === "template") readTemplate(walk, text, line, component);
    if (text && key === "templateUrl") walk.site("import", walk.module(`./${text}`), line);
  }
}
