// https://huey.readthedocs.io/en/latest/api.html
import type { FunctionModel, LibraryModel } from "../../models.ts";

const TASK: FunctionModel = {
  makes: "huey.api.TaskWrapper",
  holds: "decorated",
  serves: { kind: "task", callback: "decorated", name: "name" },
};

export const huey: LibraryModel = {
  library: "Huey",
  language: "python",
  functions: { "huey.contrib.djhuey.*task": TASK, "huey.contrib.djhuey.lock_task": {} },
  objects: { "huey.contrib.djhuey.HUEY": "huey.Huey" },
  classes: {
    "huey.api.TaskWrapper": {
      methods: { "s call_local __call__": { forwards: "held" }, "schedule map": { calls: "held" } },
    },
    "huey.*Huey": { methods: { "task periodic_task context_task": TASK } },
  },
};
