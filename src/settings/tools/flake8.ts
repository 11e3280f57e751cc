// flake8, with the plugins whose codes no other plugin claims.
import { BANDIT } from "./bandit.ts";
import { PYTHON_FILES, type RuleTable } from "./table.ts";

export const FLAKE8: RuleTable = {
  tool: /^(flake8|pycodestyle|pyflakes)$/i,
  files: PYTHON_FILES,
  blanketSeverities: ["high", "medium"],
  groups: [
    // pycodestyle, and the plugins for complexity, names, docstrings, quotes, imports and annotations.
    { scope: "local", severity: "nit", ids: "E1## E2## E3## E4## E5## E7## W### C4## C901 N8## D### Q### I### ANN###" },
    { scope: "local", severity: "low", ids: "E711 E712 E721 E722 W605" },
    // The file does not load.
    { scope: "reach", severity: "high", ids: "E112 E113 E9##" },

    // Pyflakes. Most of it raises, or does the wrong thing, when the line runs.
    { scope: "reach", severity: "medium", ids: "F4## F5## F6## F8## F9##" },
    { scope: "reach", severity: "high", ids: "F7## F821 F822 F823" },
    { scope: "local", severity: "low", ids: "F401 F403 F405 F504 F522 F523 F541 F811 F841 F842" },
    { scope: "local", severity: "medium", ids: "F601 F602 F722" },

    // Bugbear. It leaves B1## to B7## to Bandit.
    { scope: "reach", severity: "medium", ids: "B0## B909" },
    { scope: "local", severity: "medium", ids: "B015 B021 B025 B032" },
    {
      scope: "local",
      severity: "low",
      ids: "B001 B008 B011 B014 B017 B018 B019 B022 B024 B026 B027 B028 B033 B036 B041 B042 B901 B904 B905 B906 B908 B911 B912",
    },
    { scope: "local", severity: "nit", ids: "B007 B009 B010 B013 B043 B902 B903 B907 B910 B950" },

    ...BANDIT.groups.map((group) => ({ ...group, ids: group.ids.replaceAll("B", "S") })),
  ],
};
