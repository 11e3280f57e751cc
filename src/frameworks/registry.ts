import { agents } from "./agents/index.ts";
import { extensions } from "./extensions/index.ts";
import { fprime } from "./fprime/index.ts";
import type { Framework } from "./framework.ts";

export const FRAMEWORKS: readonly Framework[] = [fprime, agents, extensions];
