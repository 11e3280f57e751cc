// Ruff keeps the codes of flake8 and its plugins, and adds to them.
import { FLAKE8 } from "./flake8.ts";
import { PYTHON_FILES, type RuleTable } from "./table.ts";

export const RUFF: RuleTable = {
  tool: /^ruff$/i,
  files: PYTHON_FILES,
  // `error` in its JSON and SARIF, `major` or `WARNING` for GitLab and reviewdog.
  blanketSeverities: ["high", "medium"],
  groups: [
    ...FLAKE8.groups,
    {
      scope: "local",
      severity: "nit",
      ids: `A### ARG### COM### CPY### DOC### EM### ERA### FA### FBT### FIX### FLY### FURB### ICN### INP### ISC### PD###
        PIE### PLC#### PLR#### PTH### PYI### Q### RET### RSE### SIM### SLF### SLOT### TC### TD### TID### UP###`,
    },
    {
      scope: "local",
      severity: "low",
      ids: `BLE### DJ### EXE### FAST### G### INT### LOG### NPY### PERF### PGH### PLW#### PT### RUF0## RUF1## T20# TRY###
        COM818 ISC004 PLR0124 SIM115`,
    },
    { scope: "local", severity: "medium", ids: "T100 PLE25## PLW0129 RUF034 RUF060 SIM220 SIM221" },
    { scope: "reach", severity: "low", ids: "DTZ### PLW1510 PLW1514" },
    {
      scope: "reach",
      severity: "medium",
      ids: `ASYNC### YTT### PLE0### PLE1### PLE4### DJ003 FA102 G101 NPY003 NPY201 SIM107 TC004 TC010
        PLR1708 PTH210 PLW0133 PLW0177 PLW0245 PLW0711 PLW1501 PLW1507 PLW1509 PLW2101
        RUF006 RUF008 RUF011 RUF016 RUF018 RUF024 RUF026 RUF027 RUF035 RUF064 RUF066 RUF071 RUF074 RUF075`,
    },
  ],
};
