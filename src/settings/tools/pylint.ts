// Pylint grades its own findings. Its errors, and the warnings that are not listed, are faults of a line that runs.
import { PYTHON_FILES, type RuleTable } from "./table.ts";

export const PYLINT: RuleTable = {
  tool: /^pylint$/i,
  files: PYTHON_FILES,
  blanketSeverities: [],
  groups: [
    { scope: "local", ids: "C#### R#### I####" },
    // Statements without effect.
    { scope: "local", ids: "W0101 W0104 W0105 W0106 W0107 W0108 W0109 W0120 W0127 W0128 W0130 W0131 W2301" },
    // The design of classes.
    { scope: "local", ids: "W0201 W0211 W0212 W0237 W0238 W0239 W0240 W0244 W0246 W1113" },
    // Layout, imports, notes and what is deprecated.
    { scope: "local", ids: "W0012 W03## W04## W0511 W14## W2402 W49##" },
    // Names that are global, unused or shadowed.
    { scope: "local", ids: "W0602 W0603 W0604 W0611 W0612 W0613 W0614 W0621 W0622 W0641" },
    // The manner of raising, catching, logging and formatting.
    { scope: "local", ids: "W0702 W0705 W0706 W0707 W0718 W0719 W120# W1301 W1304 W1308 W1309 W1310 W3301" },
  ],
};
