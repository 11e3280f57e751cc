// https://dramatiq.io/reference.html
import type { LibraryModel } from "../../models.ts";

export const dramatiq: LibraryModel = {
  library: "Dramatiq",
  language: "python",
  functions: {
    "dramatiq.actor dramatiq.actor.actor": {
      makes: "dramatiq.Actor",
      holds: "decorated 0",
      serves: { kind: "task", callback: "decorated", name: "actor_name" },
    },
  },
  classes: {
    "dramatiq.Actor": {
      methods: { "send message __call__": { forwards: "held" }, "*_with_options": { calls: "held" } },
    },
  },
};
