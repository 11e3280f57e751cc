// https://docs.celeryq.dev/en/stable/reference/
import type { FunctionModel, LibraryModel } from "../../models.ts";

const APP = "celery.Celery";
const SIGNAL = "celery.utils.dispatch.Signal";

const TASK: FunctionModel = {
  makes: "celery.Task",
  holds: "decorated 0",
  attaches: "base().on_* base().before_start base().after_return",
  registers: { registry: "task", key: "name", callback: "decorated 0" },
  serves: { kind: "task", callback: "decorated", name: "name", bound: "bind" },
};
const BY_NAME: FunctionModel = { parameters: ["name"], calls: "name@import name@task" };

export const celery: LibraryModel = {
  library: "Celery",
  language: "python",
  functions: { "celery.*shared_task": TASK, "celery.signature celery.canvas.signature": BY_NAME },
  objects: { "celery.current_app": APP, "celery.signals.*": SIGNAL },
  imports: { "CELERY_IMPORTS CELERY_INCLUDE": "" },
  classes: {
    [`${APP} celery.app.*Celery`]: { methods: { task: TASK, "send_task signature": BY_NAME } },
    "celery.*Task": {
      hooks: "run on_* before_start after_return",
      methods: {
        "delay delay_on_commit s si run __call__": { forwards: "held self.run" },
        "apply apply_async signature subtask map starmap chunks apply_async_on_commit": {
          calls: "held self.run",
        },
      },
    },
    [SIGNAL]: { methods: { connect: { registers: { registry: "signal", key: "self", callback: "decorated 0" } } } },
  },
  inputs: { "celery.*Task.run(*)": "request" },
};
