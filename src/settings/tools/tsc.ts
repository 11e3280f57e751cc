// A type error that is not listed may be an exception in waiting, which a new caller or a lost check sets off.
import { type RuleTable, SCRIPT_FILES } from "./table.ts";

export const TSC: RuleTable = {
  tool: /^(tsc|tsgo|typescript|vue-tsc)$/i,
  files: SCRIPT_FILES,
  blanketSeverities: ["high"],
  groups: [
    // A type is `any` for want of an annotation.
    {
      scope: "local",
      severity: "low",
      ids: "TS7005 TS7006 TS7008 TS7010 TS7011 TS7016 TS7018 TS7019 TS7022 TS7023 TS7024 TS7031 TS7034",
    },
    // The code is unused or unreachable.
    { scope: "local", severity: "low", ids: "TS2578 TS6133 TS6138 TS6192 TS6196 TS6198 TS6199 TS6205 TS7027 TS7028" },
    // The project asks for another spelling: `import type`, `override`, brackets for an index signature.
    { scope: "local", severity: "nit", ids: "TS1484 TS1485 TS4111 TS4114 TS4115 TS4116" },
  ],
};
