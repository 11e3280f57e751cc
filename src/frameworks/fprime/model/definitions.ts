// Finds the definitions of all FPP files by name, with includes spliced in and templates expanded.
//
// Only CMake knows which files form one model, so a name may have several definitions. The one nearest in the
// directory tree is taken, which keeps each deployment to its own.
import { posix } from "node:path";
import type { Limit } from "../../../contract/limits.ts";
import type { Span } from "../../../languages/facts.ts";
import type { FppDetail, FppExpression, Member, MemberOf } from "../../../languages/fpp/members.ts";
import { meaningsOf, qualify } from "../../../languages/fpp/names.ts";
import type { SourceFile } from "../../../languages/resolver.ts";
import { append, remembered } from "../../../support/collections.ts";

export interface ModelPlace extends Span {
  readonly path: string;
}

/** A member where it takes effect. One line of an included file can be placed many times. */
export type Placed<Kind extends Member["kind"] = Member["kind"]> = MemberOf<Kind> & MemberPlacement;

export interface MemberPlacement {
  readonly path: string;
  /** The qualified name of what it is a member of. */
  readonly scope: string;
  /** Absent at the top level. */
  readonly container?: Placed;
  /** Set in a copy of a template's member. */
  readonly expansion?: TemplateExpansion;
  /** The `include`, `expand` and `import` lines that brought it there, outermost first. */
  readonly through: readonly ModelPlace[];
}

export interface TemplateExpansion {
  readonly site: Placed<"expansion">;
  readonly template: Placed<"template">;
  /** The names that it defines in the scope of its site. */
  readonly names: Set<string>;
}

const DEFINITION_KINDS = [
  "component",
  "constant",
  "instanceDefinition",
  "interface",
  "machine",
  "portType",
  "template",
  "topology",
  "type",
] as const;
type DefinitionKind = (typeof DEFINITION_KINDS)[number];

/** Includes can multiply without end. Real models splice a few hundred files. */
const MAX_INCLUDES = 20_000;

/** Marks the root of the framework itself, wherever a project keeps it. */
const FRAMEWORK_FILE = "/Fw/Cmd/Cmd.fpp";

export class Definitions {
  /** Lines that could not be parsed, and includes that could not be followed. */
  readonly gaps: Limit[] = [];
  /** Phases that stand outside their instance. */
  readonly loosePhases: Placed<"phase">[] = [];
  readonly #files: ReadonlyMap<string, SourceFile<FppDetail>>;
  readonly #frameworkRoot: string | undefined;
  readonly #byKind = new Map<DefinitionKind, Map<string, Placed[]>>();
  readonly #members = new Map<Placed, Placed[]>();
  readonly #sites: Placed<"expansion">[] = [];
  #includes = 0;

  constructor(files: readonly SourceFile<FppDetail>[]) {
    this.#files = new Map(files.map((file) => [file.path, file]));
    const marker = files.find(({ path }) => path.endsWith(FRAMEWORK_FILE));
    this.#frameworkRoot = marker?.path.slice(0, 1 - FRAMEWORK_FILE.length);
    for (const { path, detail, unparsed } of files) {
      for (const { startLine, endLine } of unparsed) {
        const message = "These lines of the model could not be parsed, so what they define or connect is unknown.";
        this.gaps.push({ kind: "unparsed-region", path, line: startLine, endLine, message });
      }
      if (path.endsWith(".fpp")) this.#register(this.#place(detail.members, { path, scope: "", through: [] }));
    }
    for (const site of this.#sites) this.#expand(site);
  }

  /** Every definition of a kind that is not overridden, in path order for each name. */
  all<Kind extends DefinitionKind>(kind: Kind): Placed<Kind>[] {
    return [...(this.#byKind.get(kind)?.keys() ?? [])].flatMap((name) => this.#named(kind, name));
  }

  /** The definition that `name` means where `user` stands. */
  find<Kind extends DefinitionKind>(kind: Kind, name: string, user: MemberPlacement): Placed<Kind> | undefined {
    for (const meaning of this.meaningsOf(name, user)) {
      const candidates = this.#named(kind, meaning);
      if (candidates.length > 0) return nearest(candidates, homeOf(user));
    }
    return undefined;
  }

  /** Within an expansion, the template's parameters and members come first, and then the scopes around the template. */
  meaningsOf(name: string, user: MemberPlacement): string[] {
    const { expansion, scope } = user;
    const all = meaningsOf(name, scope);
    if (!expansion || name.startsWith(".")) return all;
    const { site, template, names } = expansion;
    const inner = all.slice(0, all.indexOf(qualify(site.scope, name)));
    const [first = ""] = name.split(".");
    const argument = this.argumentFor(first, user)?.argument;
    if (typeof argument === "string") return [...inner, ...meaningsOf(argument + name.slice(first.length), site.scope)];
    return [...inner, ...(names.has(first) ? [qualify(site.scope, name)] : []), ...meaningsOf(name, template.scope)];
  }

  /** What an expansion gives for the parameter of this name. */
  argumentFor(
    name: string,
    { expansion }: MemberPlacement,
  ): { argument: FppExpression; site: Placed<"expansion"> } | undefined {
    const argument = expansion?.site.args[expansion.template.parameters.indexOf(name)];
    return expansion && argument !== undefined ? { argument, site: expansion.site } : undefined;
  }

  /** An include that could not be followed stays in the list. */
  membersOf(parent: Placed): readonly Placed[] {
    return remembered(this.#members, parent, () => {
      if (!("members" in parent)) return [];
      const { path, through, expansion } = parent;
      return this.#place(parent.members, { path, scope: fullNameOf(parent), container: parent, through, expansion });
    });
  }

  /** Whether a file is the framework's, in a project that keeps the framework in a folder. */
  isInFramework(path: string): boolean {
    return this.#frameworkRoot !== undefined && path.startsWith(this.#frameworkRoot);
  }

  #named<Kind extends DefinitionKind>(kind: Kind, name: string): Placed<Kind>[] {
    const all = this.#byKind.get(kind)?.get(name) ?? [];
    const isInForce = ({ path }: Placed) => !all.some((other) => this.#overrides(other.path, path));
    return ofKind(all.filter(isInForce), kind);
  }

  /** A project configures the framework by replacing one of its files with a file of the same name. */
  #overrides(path: string, original: string): boolean {
    if (!this.isInFramework(original) || this.isInFramework(path)) return false;
    return posix.basename(path) === posix.basename(original);
  }

  #register(members: readonly Placed[]): void {
    for (const member of members) {
      if (isDefinition(member)) {
        const byName = remembered(this.#byKind, member.kind, () => new Map<string, Placed[]>());
        append(byName, fullNameOf(member), member);
      }
      if (member.kind === "phase" && member.instance) this.loosePhases.push(member);
      if (member.kind === "expansion") this.#sites.push(member);
      if ("members" in member && member.kind !== "template") this.#register(this.membersOf(member));
    }
  }

  #expand(site: Placed<"expansion">): void {
    const template =
      site.expansion || ++this.#includes > MAX_INCLUDES ? undefined : this.find("template", site.template, site);
    if (!template) {
      const fault = "is not in the repository, or is expanded within a template or too often";
      this.gaps.push(gapAt(site, `Template ${site.template} ${fault}, so its members are unknown here.`));
      return;
    }
    const { scope, container } = site;
    const expansion = { site, template, names: new Set<string>() };
    const through = [...site.through, placeOf(site)];
    const members = this.#place(template.members, { path: template.path, scope, container, through, expansion });
    for (const member of members) if ("name" in member) expansion.names.add(member.name);
    this.#register(members);
  }

  #place(members: readonly Member[], placement: MemberPlacement): Placed[] {
    return members.flatMap((member) => {
      const placed = { ...member, ...placement };
      return placed.kind === "include" ? this.#splice(placed) : [placed];
    });
  }

  #splice(include: Placed<"include">): Placed[] {
    const path = posix.join(posix.dirname(include.path), include.file);
    const file = this.#files.get(path);
    const through = [...include.through, placeOf(include)];
    const isEndless = through.some((outer) => outer.path === path) || ++this.#includes > MAX_INCLUDES;
    const { scope, container, expansion } = include;
    if (file && !isEndless) return this.#place(file.detail.members, { path, scope, container, through, expansion });
    const fault = file ? "includes itself, or is included too often" : "is not in the repository";
    this.gaps.push(gapAt(include, `${path} ${fault}, so its members are unknown here.`));
    return [include];
  }
}

export function ofKind<Kind extends Member["kind"]>(members: readonly Placed[], kind: Kind): Placed<Kind>[] {
  return members.filter((member): member is Placed<Kind> => member.kind === kind);
}

export function fullNameOf(member: { readonly name: string; readonly scope: string }): string {
  return qualify(member.scope, member.name);
}

export function placeOf({ path, startLine, endLine }: ModelPlace): ModelPlace {
  return { path, startLine, endLine };
}

/** The first line alone, for a member whose later lines belong to what is nested in it. */
export function headOf({ path, startLine }: ModelPlace): ModelPlace {
  return { path, startLine, endLine: startLine };
}

/** The lines without which a member would not be where it is, the most specific first. */
export function causesOf(member: ModelPlace & Pick<MemberPlacement, "through">): ModelPlace[] {
  return [placeOf(member), ...member.through.toReversed()];
}

/** The `.fpp` file that a member belongs to, through any includes. */
export function homeOf(member: Pick<MemberPlacement, "path" | "through">): string {
  return member.through[0]?.path ?? member.path;
}

export function gapAt({ path, startLine }: ModelPlace, message: string): Limit {
  return { kind: "incomplete-model", path, line: startLine, message };
}

function isDefinition(member: Placed): member is Placed<DefinitionKind> {
  return DEFINITION_KINDS.some((kind) => kind === member.kind);
}

/** Most directories in common, then fewest of its own. */
function nearest<Candidate extends MemberPlacement>(candidates: readonly Candidate[], path: string): Candidate {
  const parts = path.split("/");
  const rank = (candidate: Candidate) => {
    const own = homeOf(candidate).split("/");
    const firstDifference = own.findIndex((part, index) => part !== parts[index]);
    return firstDifference < 0 ? Number.POSITIVE_INFINITY : firstDifference + 1 / (own.length + 1);
  };
  return candidates.reduce((best, candidate) => (rank(candidate) > rank(best) ? candidate : best));
}
