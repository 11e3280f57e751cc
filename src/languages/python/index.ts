import type { Language } from "../language.ts";

export const python: Language = {
  name: "python",
  version: 1,
  wasmPath: () => "",
  dialectOf: () => undefined,
  extract: () => {
    throw new Error("not built yet");
  },
  createResolver: () => {
    throw new Error("not built yet");
  },
};
