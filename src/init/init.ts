// Sets a repository up: settings and a CI workflow that suit it, and what they would have blocked lately.
import { join } from "node:path";
import type { Settings } from "../settings/schema.ts";
import { SETTINGS_PATH } from "../settings/settings.ts";
import { type Where, Workspace } from "../store/workspace.ts";
import { DiffreachError } from "../support/errors.ts";
import { type InitFile, type WriteOptions, writeFile } from "./files.ts";
import { type Preview, type PreviewOptions, preview } from "./preview.ts";
import { type Host, type Survey, survey } from "./survey.ts";
import { type ActionRef, workflowFor } from "./workflows.ts";

const IN_THE_WAY = "Move what is in the way, or pass --host none to go without a workflow.";

export interface InitOptions extends Where, WriteOptions, PreviewOptions {
  /** Default: told from the remote `origin`, else from the files, else GitHub. `none` writes no workflow. */
  readonly host?: Host | "none";
  /** Where CI gets diffreach, as `OWNER/NAME@COMMIT`. Without it, the workflow has a placeholder. */
  readonly action?: string;
}

export interface InitResult {
  readonly schemaVersion: 1;
  /** Such as `Python` and `F Prime`. */
  readonly stacks: readonly string[];
  readonly host: Host | "none";
  readonly submodules: readonly string[];
  readonly files: readonly InitFile[];
  /** Null if no changes were asked for. */
  readonly preview: Preview | null;
  /** What is left for the user to do. */
  readonly nextSteps: readonly string[];
}

const PLACEHOLDER = "OWNER/diffreach@COMMIT";

/** It looks at `HEAD`. In a bare repository the files are only proposed. */
export async function init(options: InitOptions = {}): Promise<InitResult> {
  const source = sourceOf(options.action ?? PLACEHOLDER);
  const workspace = options.workspace ?? new Workspace(options);
  try {
    return await setUp(workspace, source, options);
  } finally {
    if (!options.workspace) await workspace.close();
  }
}

async function setUp(workspace: Workspace, source: ActionRef, options: InitOptions): Promise<InitResult> {
  const { repository } = workspace;
  const { workTree } = repository;
  const tree = repository.tree("HEAD");
  const found = survey(repository, tree);
  const { stacks, submodules } = found;
  const host = stacks.length > 0 ? (options.host ?? found.host ?? "github") : "none";
  const workflow = host === "none" ? undefined : workflowFor(host, found, source);
  const settings = settingsFor(found);

  const drafts = [
    { path: SETTINGS_PATH, content: `${JSON.stringify(settings, null, 2)}\n` },
    ...(workflow ? [workflow] : []),
  ];
  const writeAll = (how: WriteOptions): InitFile[] =>
    drafts.map(({ path, content }) =>
      workTree ? writeFile(workTree, path, content, how, IN_THE_WAY) : { path, content, status: "proposed" },
    );

  // The preview comes first, so that bad input or an interruption leaves nothing half done.
  const isKept = writeAll({ ...options, dryRun: true })[0]?.status === "kept";
  const inForce = workTree && isKept ? join(workTree, SETTINGS_PATH) : settings;
  const tried = options.changes === 0 ? null : await preview(workspace, stacks, inForce, options);
  const files = writeAll(options);

  const isNew = (path: string | undefined): boolean =>
    files.some((file) => file.path === path && file.status !== "kept" && file.status !== "unchanged");
  const nextSteps = [
    stacks.length === 0 && "No code here is in a language that diffreach follows, so there is no workflow.",
    ...(workflow && isNew(workflow.path)
      ? [
          !options.host && !found.host && "Nothing tells where this is hosted. If not on GitHub, pass --host.",
          !options.action && `In ${workflow.path}, put where you got diffreach in place of OWNER and COMMIT.`,
          workflow.todo,
          ...stacks
            .flatMap(({ advice = {} }) => Object.entries(advice))
            .map(([path, text]) => tree.entries.has(path) && text),
        ]
      : []),
    isNew(SETTINGS_PATH) && `Merge ${SETTINGS_PATH}: settings count only once they are on the base branch.`,
  ].flatMap((step) => step || []);
  return {
    schemaVersion: 1,
    stacks: stacks.map(({ name }) => name),
    host,
    submodules,
    files,
    preview: tried,
    nextSteps,
  };
}

function settingsFor({ stacks }: Survey): Settings {
  const rules = Object.assign({}, ...stacks.map((stack) => stack.rules));
  return { version: 1, acceptComments: true, ...(Object.keys(rules).length > 0 && { rules }) };
}

function sourceOf(action: string): ActionRef {
  const [, repository, revision] = /^(\w[\w.-]*\/[\w.-]+)@(\w[\w./-]*)$/.exec(action) ?? [];
  if (repository && revision) return { repository, revision };
  throw new DiffreachError(
    `${JSON.stringify(action)} does not say where to get diffreach`,
    `Write it as ${PLACEHOLDER}.`,
  );
}
