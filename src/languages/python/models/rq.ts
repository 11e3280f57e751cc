// https://python-rq.org/docs/
import type { FunctionModel, LibraryModel } from "../../models.ts";

const ENQUEUE: FunctionModel = { calls: "0 0@import", serves: { kind: "task", callback: "0" } };

export const rq: LibraryModel = {
  library: "RQ",
  language: "python",
  functions: {
    "rq.decorators.job django_rq.job django_rq.decorators.job": {
      makes: "rq.decorators.job",
      holds: "decorated",
      serves: { kind: "task", callback: "decorated" },
    },
    "django_rq.enqueue": ENQUEUE,
    "django_rq.get_queue": { makes: "rq.Queue" },
  },
  classes: {
    "rq.decorators.job": { methods: { "delay enqueue": { forwards: "held" } } },
    "rq.*Queue": {
      methods: {
        "enqueue enqueue_call": ENQUEUE,
        "enqueue_at enqueue_in": { calls: "1 1@import", serves: { kind: "task", callback: "1" } },
      },
    },
  },
};
