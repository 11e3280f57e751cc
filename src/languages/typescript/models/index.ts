import type { LibraryModel } from "../../models.ts";
import { node } from "./node.ts";
import { react } from "./react.ts";
import { express, fastify, hono, nest } from "./servers.ts";
import { standard } from "./standard.ts";
import { testRunners } from "./tests.ts";

export const TYPESCRIPT_MODELS: readonly LibraryModel[] = [
  standard,
  node,
  react,
  express,
  fastify,
  hono,
  nest,
  testRunners,
];
