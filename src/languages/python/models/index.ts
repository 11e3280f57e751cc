import type { LibraryModel } from "../../models.ts";
import { celery } from "./celery.ts";
import { click } from "./click.ts";
import { django } from "./django.ts";
import { dramatiq } from "./dramatiq.ts";
import { fastapi } from "./fastapi.ts";
import { flask } from "./flask.ts";
import { huey } from "./huey.ts";
import { jinja } from "./jinja.ts";
import { pluggy } from "./pluggy.ts";
import { pydantic } from "./pydantic.ts";
import { restFramework } from "./rest-framework.ts";
import { rq } from "./rq.ts";
import { serialisers } from "./serialisers.ts";
import { sqlalchemy } from "./sqlalchemy.ts";
import { standard } from "./standard.ts";
import { starlette } from "./starlette.ts";
import { torch } from "./torch.ts";
import { typer } from "./typer.ts";

export const PYTHON_MODELS: readonly LibraryModel[] = [
  standard,
  django,
  restFramework,
  starlette,
  fastapi,
  flask,
  jinja,
  pydantic,
  sqlalchemy,
  celery,
  dramatiq,
  huey,
  rq,
  click,
  typer,
  pluggy,
  torch,
  ...serialisers,
];
