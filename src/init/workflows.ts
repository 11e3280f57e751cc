// The CI job for each host. No text from the repository goes into one.
import { GITLAB_PIPELINE, type Host, type Survey } from "./survey.ts";

/** Where CI gets diffreach: a repository on GitHub, and a commit or tag of it. */
export interface ActionRef {
  readonly repository: string;
  readonly revision: string;
}

export interface Workflow {
  readonly path: string;
  readonly content: string;
  /** What the user must do before the host runs it. */
  readonly todo?: string;
}

export function workflowFor(host: Host, survey: Survey, source: ActionRef): Workflow {
  return host === "github" ? github(survey, source) : gitlab(survey, source);
}

function github({ analysers, submodules }: Survey, { repository, revision }: ActionRef): Workflow {
  const packages = analysers.flatMap((analyser) => analyser.package ?? []).filter((name) => !ON_RUNNERS.includes(name));
  const steps = [
    "- uses: actions/checkout@v5",
    ...(submodules.length > 0 ? ["  with:", "    submodules: recursive"] : []),
    ...(packages.length > 0 ? [`- run: sudo apt-get update && sudo apt-get install -y ${packages.join(" ")}`] : []),
    ...analysers.flatMap(({ command }) => ["- run: |", `    ${command}`]),
    `- uses: ${repository}@${revision}`,
    "  with:",
    "    findings: |",
    ...analysers.map(({ report }) => `      ${report}`),
  ];
  const content = `name: diffreach

on: pull_request

permissions:
  contents: read

jobs:
  diffreach:
    runs-on: ubuntu-latest
    steps:
${indented(steps, 6)}
`;
  return { path: ".github/workflows/diffreach.yml", content };
}

const ON_RUNNERS = ["pipx"];

function gitlab({ analysers, submodules, hasGitlabPipeline }: Survey, { repository, revision }: ActionRef): Workflow {
  const packages = analysers.flatMap((analyser) => analyser.package ?? []);
  const reports = analysers.map(({ report }) => report).join(" ");
  const variables = [
    "GIT_DEPTH: 0",
    ...(submodules.length > 0 ? ["GIT_SUBMODULE_STRATEGY: recursive"] : []),
    "DIFFREACH_INDEX: .diffreach/index.db",
  ];
  const script = [
    ...(packages.length > 0 ? [`- apt-get update && apt-get install -y ${packages.join(" ")}`] : []),
    ...analysers.flatMap(({ command }) => ["- |", `  ${command}`]),
    `- git clone https://github.com/${repository}.git /tmp/source && git -C /tmp/source checkout ${revision}`,
    "- node /tmp/source/scripts/action/install.js /tmp/diffreach",
    `- node /tmp/diffreach/bin/diffreach.cjs classify ${reports} --fail-on must-fix`,
    "  --output gitlab=code-quality.json --output html=diffreach.html",
  ];
  const content = `diffreach:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
${indented(variables, 4)}
  cache:
    key: diffreach
    paths: [.diffreach/index.db]
    when: always
  script:
${indented(script, 4)}
  artifacts:
    when: always
    paths: [diffreach.html]
    reports:
      codequality: code-quality.json
`;
  if (!hasGitlabPipeline) return { path: GITLAB_PIPELINE, content };
  const path = ".gitlab/diffreach.yml";
  return { path, content, todo: `Add \`- local: ${path}\` under \`include:\` in ${GITLAB_PIPELINE}.` };
}

function indented(lines: readonly string[], width: number): string {
  return lines.map((line) => " ".repeat(width) + line).join("\n");
}
