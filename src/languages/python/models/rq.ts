// https://python-rq.org/docs/
import type { LibraryModel } from "../../models.ts";

export const rq: LibraryModel = {
  library: "RQ",
  language: "python",
  functions: {
    "rq.decorators.job django_rq.job django_rq.decorators.job": {
      makes: "rq.decorators.job",
      holds: "decorated",
      serves: { kind: "task", callback: "decorated" },
    },
  },
  classes: {
    "rq.decorators.job": { methods: { "delay enqueue": { forwards: "held" } } },
    "rq.*Queue": {
      methods: {
        "enqueue enqueue_call": { calls: "0 0@import", serves: { kind: "task", callback: "0" } },
        "enqueue_at enqueue_in": { calls: "1 1@import", serves: { kind: "task", callback: "1" } },
      },
    },
  },
};
