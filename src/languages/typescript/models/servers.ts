// The frameworks that serve requests.
import type { FunctionModel, LibraryModel } from "../../models.ts";

const ARGUMENTS = "0 1 2 3 4 5 6 7";
const VERBS = "get post put patch delete head options trace query all";

/** `app.get(path, …middleware, handler)` */
const route: FunctionModel = {
  returns: "self",
  serves: { kind: "route", callback: ARGUMENTS, name: "0", methods: "member", guards: ARGUMENTS },
};
/** `app.use(path?, …middleware or routers)` */
const mount: FunctionModel = {
  returns: "self",
  serves: { kind: "route", callback: ARGUMENTS, name: "0", guards: ARGUMENTS },
};

const hooksIn = (options: string): string =>
  ["onRequest", "preParsing", "preValidation", "preHandler"].map((name) => `${options}.${name}`).join(" ");

// https://expressjs.com/en/5x/api.html
export const express: LibraryModel = {
  library: "Express",
  language: "typescript",
  functions: {
    "express express.Router express-promise-router @koa/router koa-router koa": { makes: "express.Router" },
    "passport.authenticate express-jwt express-jwt.expressjwt express-basic-auth connect-ensure-login.ensure*": {
      authenticates: "identity",
    },
    // An application that comes as a parameter without a type.
    "?.get ?.post ?.put ?.patch ?.delete ?.all": {
      serves: {
        kind: "route",
        callback: `${ARGUMENTS} 1.handler`,
        name: "0",
        methods: "member",
        guards: `${ARGUMENTS} ${hooksIn("1")}`,
      },
      // With no handler, it is a client's.
      requests: { url: "0", method: "member" },
    },
    "?.use": { serves: mount.serves },
  },
  classes: {
    "express.Router express.IRouter express.Application express.Express": {
      methods: { [VERBS]: route, use: mount, route: { returns: "self" } },
    },
  },
};

const inject: FunctionModel = { requests: { url: "0 0.url 0.path", method: "0.method" } };

// https://fastify.dev/docs/latest/Reference/
export const fastify: LibraryModel = {
  library: "Fastify",
  language: "typescript",
  functions: {
    "fastify fastify.fastify": { makes: "fastify.FastifyInstance" },
    "fastify-plugin": { returns: "0" },
    "?.inject": inject,
  },
  classes: {
    "fastify.FastifyInstance": {
      methods: {
        [VERBS]: {
          returns: "self",
          serves: { kind: "route", callback: "1 2 1.handler", name: "0", methods: "member", guards: hooksIn("1") },
        },
        route: {
          returns: "self",
          serves: {
            kind: "route",
            callback: "0.handler",
            name: "0.url 0.path",
            methods: "0.method",
            guards: hooksIn("0"),
          },
        },
        register: { returns: "self", passes: ["self"], serves: { kind: "route", callback: "0", name: "1.prefix" } },
        addHook: { returns: "self", serves: { kind: "route", callback: "1", guards: "1", isHoisted: true } },
        inject,
        withTypeProvider: { returns: "self" },
      },
    },
  },
};

const request: FunctionModel = { requests: { url: "0", method: "1.method" } };

// https://hono.dev/docs/api/hono
export const hono: LibraryModel = {
  library: "Hono",
  language: "typescript",
  functions: {
    "hono/basic-auth.basicAuth hono/bearer-auth.bearerAuth hono/jwt.jwt hono/jwk.jwk": { authenticates: "identity" },
    "hono/factory.createMiddleware": { returns: "0", passes: ["'context'", "'next'"] },
    "?.request fetch": request,
    "hono/testing.testClient": request,
  },
  classes: {
    "hono.Hono hono/*.Hono @hono/zod-openapi.OpenAPIHono": {
      methods: {
        [VERBS]: route,
        "use route": mount,
        on: {
          returns: "self",
          serves: { kind: "route", callback: ARGUMENTS, name: "1", methods: "0", guards: ARGUMENTS },
        },
        "request fetch": request,
        basePath: { returns: "self", serves: { kind: "route", name: "0" } },
      },
    },
  },
};

const inNest = (names: string): string => names.replace(/\S+/g, "@nestjs/$&");

// https://docs.nestjs.com/
export const nest: LibraryModel = {
  library: "Nest",
  language: "typescript",
  functions: {
    [inNest("common.Module")]: {
      attaches: "0.controllers[] 0.providers[] 0.providers[].useClass 0.imports[] 0.imports[]() 0.imports[].module",
      serves: { kind: "route", guards: "0.providers[].useClass 0.providers[].useExisting" },
    },
    [inNest("core.NestFactory.create")]: { makes: inNest("common.INestApplication") },
    [inNest("common.Controller")]: { serves: { kind: "route", name: "0 0.path" } },
    [inNest(
      "common.Get common.Post common.Put common.Patch common.Delete common.Head common.Options common.Search common.All common.Sse",
    )]: {
      serves: { kind: "route", callback: "decorated", name: "0", methods: "member" },
    },
    [inNest("graphql.Query graphql.Mutation graphql.Subscription graphql.ResolveField websockets.SubscribeMessage")]: {
      serves: { kind: "route", callback: "decorated", name: "0" },
    },
    [inNest(
      "microservices.*Pattern schedule.Cron schedule.Interval schedule.Timeout bull.Process event-emitter.OnEvent",
    )]: {
      serves: { kind: "task", callback: "decorated", name: "0" },
    },
    [inNest("common.UseGuards")]: { guards: ARGUMENTS },
    // They describe a method, and start nothing.
    [inNest(
      "swagger.* common.Use* common.HttpCode common.Header common.Redirect common.Render common.SetMetadata common.Version",
    )]: {},
  },
  classes: {
    [inNest("common.On* common.BeforeApplicationShutdown common.Injectable common.Controller common.Module")]: {
      hooks: "onModule* onApplication* beforeApplicationShutdown",
    },
    [inNest("common.CanActivate common.Nest* common.PipeTransform common.ExceptionFilter")]: {
      hooks: "canActivate use intercept configure transform catch",
      decides: "canActivate",
    },
    [inNest("common.INestApplication")]: {
      methods: { useGlobalGuards: { serves: { kind: "route", guards: ARGUMENTS } } },
    },
    [inNest("common.*Exception")]: {},
  },
};
