import { cpp } from "./cpp/index.ts";
import { fpp } from "./fpp/index.ts";
import type { Language } from "./language.ts";
import { python } from "./python/index.ts";

export const LANGUAGES: readonly Language[] = [cpp, python, fpp];
