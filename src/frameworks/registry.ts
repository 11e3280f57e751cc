import type { Framework } from "./framework.ts";

export const FRAMEWORKS: readonly Framework[] = [];
