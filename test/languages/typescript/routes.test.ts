import { expect, test } from "vitest";
import { typescript } from "../../../src/languages/typescript/index.ts";
import { filesOf } from "../../support/edges.ts";
import { withGraph } from "../../support/graph.ts";

const routesOf = (fixture: string) =>
  withGraph(filesOf(fixture, "main.ts"), (graph) =>
    graph
      .registeredEntryPoints([typescript])
      .map(({ name, symbol, guards }) => [name, symbol.name, ...guards.map((guard) => guard.name)].join(" | "))
      .sort(),
  );

test("an Express route has the prefixes and the earlier middleware of its routers", async () => {
  const routes = await routesOf(`
    import express from "express";
    import passport from "passport";
    import users from "./users";
    const app = express();
    app.get("/health", function health() {});
    app.use("/api", passport.authenticate("jwt"));
    app.use("/api/users", users);
    --- users.ts
    import { Router } from "express";
    import { requireAdmin, wrap } from "some-library";
    const router = Router();
    const ONE = "/:id";
    router.get("/", function list() {}).delete(ONE, requireAdmin, wrap(function remove() {}));
    export default router;
  `);
  expect(routes).toEqual([
    "DELETE /api/users/:id | remove | authenticate | requireAdmin",
    "GET /api/users | list | authenticate",
    "GET /health | health",
  ]);
});

test("a handler that is wrapped where it is defined is its route's own", async () => {
  const routes = await routesOf(`
    import { Router } from "express";
    import * as notes from "./notes";
    Router().get("/notes", notes.list).post("/notes", notes.add);
    --- notes.ts
    const safely = (handler) => function wrapper(request) { return handler(request); };
    export const list = safely(function listing() {});
    export const add = safely(function adding() {});
  `);
  expect(routes).toEqual(["GET /notes | listing", "POST /notes | adding"]);
});

test("a Fastify plugin is a router, and a Hono application may be one chain", async () => {
  const routes = await routesOf(`
    import Fastify from "fastify";
    import { Hono } from "hono";
    import { jwt } from "hono/jwt";
    async function notes(server) { server.post("/notes", { preHandler: [server.authenticate] }, function add() {}); }
    const server = Fastify();
    server.register(notes, { prefix: "/v1" });
    server.route({ method: "PUT", url: "/a", handler() {} });
    const books = new Hono().use(jwt({})).get("/:id", function show() {});
    const app = new Hono().route("/books", books);
  `);
  expect(routes).toEqual(["GET /books/:id | show | jwt", "POST /v1/notes | add | authenticate", "PUT /a | handler"]);
});

test("a Nest route has its controller's prefix and guards", async () => {
  const routes = await routesOf(`
    import { Controller, Get, Post, UseGuards } from "@nestjs/common";
    import { Public, Roles, Session } from "guards";
    @Controller("users")
    @UseGuards(Session)
    export class Users {
      @Get(":id") show() {}
      @Post() @UseGuards(Roles) add() {}
      @Public() @Post("in") @UseGuards(Roles) enter() {}
      helper() {}
    }
  `);
  expect(routes).toEqual([
    "GET /users/:id | show | Session",
    "POST /users | add | Session | Roles",
    "POST /users/in | enter | Session | Roles",
  ]);
});

test("a route may take its path from its chain, and have several paths or methods", async () => {
  const routes = await routesOf(`
    import express from "express";
    import { Hono } from "hono";
    const app = express();
    app.route("/books").get(function list() {}).post(function add() {});
    app.get(["/a", "/b"], function either() {});
    app.get(["/d"], function only() {});
    new Hono().on(["PUT", "PATCH"], "/c", function change() {});
  `);
  expect(routes).toEqual([
    "GET /a | either",
    "GET /b | either",
    "GET /books | list",
    "GET /d | only",
    "PATCH /c | change",
    "POST /books | add",
    "PUT /c | change",
  ]);
});

test("a router may be a local, a field, a module or what a function made, and guards only its own routes", async () => {
  const routes = await routesOf(`
    import express, { Router } from "express";
    import Fastify from "fastify";
    import { requireAdmin } from "some-library";
    class Posts { router = Router(); constructor() { this.router.get("/posts", function posts() {}); } }
    function usersOf() { const router = Router(); router.get("/", function users() {}); return router; }
    export function create() {
      const app = express();
      const admin = Router();
      admin.use(requireAdmin).get("/purge", function purge() {});
      app.use("/admin", admin).use("/v1", new Posts().router);
      const made = usersOf();
      app.use("/users", made).get("/health", function health() {});
    }
    Fastify().register(import("./notes"), { prefix: "/notes" });
    --- notes.ts
    export default async function (server) { server.get("/", function notes() {}); }
  `);
  expect(routes).toEqual([
    "GET /admin/purge | purge | requireAdmin",
    "GET /health | health",
    "GET /notes | notes",
    "GET /users | users",
    "GET /v1/posts | posts",
  ]);
});

test("a Hono route has the base paths of what it is registered on, and no others", async () => {
  const routes = await routesOf(`
    import { Hono } from "hono";
    import { jwt } from "hono/jwt";
    import { api, root } from "./api";
    root.get("/health", function health() {});
    api.use("/notes/*", jwt({})).get("/notes", function notes() {});
    const books = new Hono().basePath("/books").get("/:id", function book() {}).post(function lend() {});
    api.basePath("/v2").route("/shop", books);
    const again: Hono = again.basePath("/loop");
    again.get("/", function looped() {});
    --- api.ts
    import { Hono } from "hono";
    export const root = new Hono();
    export const api = root.basePath("/api");
  `);
  expect(routes).toEqual([
    "GET /api/notes | notes | jwt",
    "GET /api/v2/shop/books/:id | book",
    "GET /health | health",
    "GET /loop | looped",
    "POST /api/v2/shop/books/:id | lend",
  ]);
});

test("middleware guards whole segments of a path, through the routers that are mounted later", async () => {
  const routes = await routesOf(`
    import express, { Router } from "express";
    import { requireAdmin } from "some-library";
    const [app, api] = [express(), Router()];
    app.use("/api/admin", requireAdmin);
    api.get("/admin/users", function users() {});
    api.get("/administrators", function about() {});
    app.use("/api", api);
  `);
  expect(routes).toEqual(["GET /api/admin/users | users | requireAdmin", "GET /api/administrators | about"]);
});

test("a Fastify hook guards the routes above it too", async () => {
  const routes = await routesOf(`
    import Fastify from "fastify";
    import { requireAdmin, requireUser } from "some-library";
    const server = Fastify();
    server.get("/a", { preParsing: requireAdmin }, function a() {});
    server.addHook("onRequest", requireUser);
  `);
  expect(routes).toEqual(["GET /a | a | requireUser | requireAdmin"]);
});

test("one route stands for the mounts past the bound, and is as open as the most open", async () => {
  const guarded = Array.from({ length: 20 }, (_, i) => `app.use("/v${i}", requireUser, api);`);
  const routes = await routesOf(`
    import express, { Router } from "express";
    import { requireUser } from "some-library";
    const app = express();
    const api = Router().get("/notes", function notes() {});
    ${guarded.join(" ")}
    app.use("/open", api);
  `);
  expect(routes.filter((route) => !route.endsWith("requireUser"))).toEqual(["GET /*/notes | notes"]);
});
