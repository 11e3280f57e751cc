// Bandit grades its own findings. The severities here serve the linters that run its checks under the letter S.
import { PYTHON_FILES, type RuleTable } from "./table.ts";

export const BANDIT: RuleTable = {
  tool: /^bandit$/i,
  files: PYTHON_FILES,
  blanketSeverities: [],
  groups: [
    { scope: "reach", severity: "medium", ids: "B1## B2## B3## B5## B6## B7##" },
    // Data becomes code, or a peer goes unchecked.
    { scope: "reach", severity: "high", ids: "B102 B201 B202 B301 B302 B307 B501 B506 B507 B602 B605 B609 B701" },
    // Any use of `random`, and any process that is started without a shell.
    { scope: "reach", severity: "low", ids: "B311 B603 B606 B607" },
    // A secret, or a hidden character, does its harm by being in the file.
    { scope: "local", severity: "medium", ids: "B105 B106 B107 B613" },
    // The `assert` keyword, an empty handler, and imports. The calls of what is imported have rules of their own.
    { scope: "local", severity: "low", ids: "B101 B110 B112 B4##" },
  ],
};
