// Writes the guidance into a bundle, and gives each guide's reviewer a closed list of files.
import { ownEntries } from "../boundary.ts";
import type { Guidance, GuidanceOptions } from "../guidance/guidance.ts";
import type { BundleFolder } from "./folder.ts";
import {
  type AssignedFile,
  type Exclusion,
  type Manifest,
  type Reference,
  type ReviewPolicy,
  SOURCE_ROLES,
} from "./manifest.ts";
import { copyTree } from "./trees.ts";

const EXECUTION_EXCLUSION = {
  scope: "Building, testing or otherwise running the code under review.",
  reason: "The change is untrusted, so a guide is applied by reading. Checks are run elsewhere, and recorded.",
};

/** The files that every guide's reviewer needs. */
export type SharedFiles = Readonly<Record<"diff" | "changedFiles" | "worksheet", Reference>>;

type GuidanceFields = "guidance" | "routing" | "guides" | "policies" | "context" | "skippedLinks" | "exclusions";

export function writeGuidance(
  folder: BundleFolder,
  guidance: Guidance,
  request: GuidanceOptions,
  shared: SharedFiles,
): Pick<Manifest, GuidanceFields | "uncovered" | "instructions"> {
  const { tree, guides, instructions } = guidance;
  const named = new Set([...guides.map(({ path }) => path), ...instructions.flatMap(({ governedBy }) => governedBy)]);
  // A guide may lie in a submodule, of which nothing else is copied.
  const wanted = new Set(ownEntries(tree).filter(({ path }) => /\.md$/i.test(path)));
  const entries = [...tree.entries.values()].filter((entry) => wanted.has(entry) || named.has(entry.path));
  const { frozen, references } = copyTree(folder, "guidance", tree, entries);

  const assigned = guides.map(({ path, topics, changedPaths, policies: clauses }, position) => {
    const home = `guides/${padded(position)}`;
    const policies = clauses.map(({ text, ...clause }, index): ReviewPolicy => {
      const body = folder.writeRequired(`${home}/policies/${padded(index)}`, text, `${clause.path}#${clause.anchor}`);
      return { ...clause, guide: path, body };
    });
    const exclusions = writeExclusions(folder, home, guidance).flatMap((exclusion) =>
      "body" in exclusion ? [exclusion.body] : [exclusion.scope, exclusion.reason],
    );
    const files = [
      ...as("guide", references.get(path)),
      ...as("diff", shared.diff),
      ...as("changedFiles", shared.changedFiles),
      ...policies.flatMap(({ body }) => as("policy", body)),
      ...exclusions.flatMap((file) => as("exclusion", file)),
      ...as("worksheet", shared.worksheet),
    ];
    return { policies, guide: { path, topics, changedPaths, assignment: { files, sourceRoles: SOURCE_ROLES } } };
  });

  return {
    guidance: { ...frozen, criteria: guidance.digest, request },
    routing: guidance.routing,
    guides: assigned.map(({ guide }) => guide),
    policies: assigned.flatMap(({ policies }) => policies),
    context: guides.flatMap(({ path, context }) => context.map((link) => ({ ...link, guide: path, role: "context" }))),
    skippedLinks: guides.flatMap(({ path, skippedLinks }) => skippedLinks.map((link) => ({ ...link, guide: path }))),
    exclusions: writeExclusions(folder, "coordinator", guidance),
    uncovered: guidance.uncovered,
    instructions,
  };
}

/** Each reader gets a copy of their own, so that no assignment names another's folder. */
function writeExclusions(folder: BundleFolder, home: string, { exclusions }: Guidance): Exclusion[] {
  const write = (name: string, text: string, origin: string) =>
    folder.writeRequired(`${home}/exclusions/${name}`, text, origin);
  return [
    {
      scope: write("0000-scope", `${EXECUTION_EXCLUSION.scope}\n`, "the first exclusion"),
      reason: write("0000-reason", `${EXECUTION_EXCLUSION.reason}\n`, "the first exclusion"),
    },
    ...exclusions.map(({ path, anchor, text }, index) => {
      const source = `${path}#${anchor}`;
      return { source, body: write(`${padded(index + 1)}-body`, text, source) };
    }),
  ];
}

function as(kind: AssignedFile["kind"], reference: Reference | undefined): AssignedFile[] {
  return reference ? [{ kind, ...reference }] : [];
}

function padded(index: number): string {
  return String(index).padStart(4, "0");
}
