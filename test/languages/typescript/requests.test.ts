import { expect, test } from "vitest";
import { impact } from "../../../src/index.ts";
import { filesOf } from "../../support/edges.ts";
import { withGraph } from "../../support/graph.ts";
import { repoWith } from "../../support/repo.ts";

/** For each request, what it runs. `?` marks a guess. */
const requestsOf = (fixture: string) =>
  withGraph(filesOf(fixture, "app.ts"), (graph) =>
    graph.code
      .requests()
      .sort((a, b) => a.line - b.line)
      .map(({ edges }) =>
        edges
          .map(({ callee, confidence }) => callee.name + (confidence === "guess" ? "?" : ""))
          .sort()
          .join(" "),
      ),
  );

const EXPRESS = `
  import express from "express";
  export const app = express();
  const users = express.Router();
  users.get("/", function list() { return "list"; });
  users.get("/:id", function show() { return "show"; });
  users.delete("/:id", function remove() {});
  app.use("/users", function log() {}, users);
  app.get("/health", function health() { client.get("/users"); });
  --- app.test.ts
  import request from "supertest";
  import { app } from "./app";
  const USERS = "/users?page=2";
  it("lists", () => request(app).get(USERS));
  it("shows", () => request(app).get(\`/users/\${id}\`));
  it("removes", () => request(app).del("/users/" + id));
  it("is healthy", (api) => api.get("/health"));
  it.each(urls)("answers", (url) => request(app).delete(url));
  it("asks nothing", () => new Map().get("users"));
`;

test("supertest's request runs the route with its path and method, and the middleware above that", async () => {
  expect(await requestsOf(EXPRESS)).toEqual(["list log", "log show", "log remove", "health", "log? remove?"]);
});

test.each([
  ["a handler", '"show"', ["shows"]],
  ["a wrapped handler", '"add"', ["adds"]],
  ["their wrapper", '"safe"', ["adds", "puts"]],
])("a change of %s selects the tests whose requests come to it", async (_, text, expected) => {
  const files = filesOf(EXPRESS, "app.ts");
  files["app.ts"] += `const safely = (handler) => (request) => handler(request, "safe");
    const add = safely(() => "add");
    const put = safely(() => "put");
    app.post("/notes", add).put("/notes", put);`;
  files["app.test.ts"] += 'it("adds", (api) => api.post("/notes"));\nit("puts", (api) => api.put("/notes"));';
  const repo = repoWith(files, { ...files, "app.ts": files["app.ts"].replace(text, '"other"') }).dir;
  const { tests } = await impact({ repo, base: "HEAD~" });
  expect(tests.map(({ symbol }) => symbol).sort()).toEqual(expected.map((name) => `app.test.<it ${name}>`));
});

test("Hono's request, fetch and Fastify's inject get, unless they may say otherwise", async () => {
  const requests = await requestsOf(`
    import Fastify from "fastify";
    import { Hono } from "hono";
    export const hono = new Hono().get("/a/:id{[0-9]+}", function getA() {}).post("/a/:id?", function postA() {});
    export const server = Fastify().get("/b", function getB() {}).put("/b", function putB() {});
    --- app.test.ts
    import { hono, server } from "./app";
    test("all", (unknown, options) => {
      hono.request("http://localhost/a/1");
      hono.request("/a", { method: "POST" });
      hono.request("/a/1", { ...options });
      fetch("http://localhost:3000/b", { method: "PUT" });
      server.inject("/b");
      unknown.inject({ method: "put", url: "/b" });
      server.inject(options);
    });
  `);
  expect(requests).toEqual(["getA", "postA", "getA postA", "putB", "getB", "putB", "getA? getB? postA? putB?"]);
});

test("the end of a URL has to do where a router's prefix is not known", async () => {
  const requests = await requestsOf(`
    import { Router } from "express";
    export const router = Router().post("/login", function login() {}).post("/logout", function logout() {});
    --- app.test.ts
    test("in", (api) => api.post("/v1/auth/login"));
    test("lost", (api) => api.post("/other"));
  `);
  expect(requests).toEqual(["login?", "login? logout?"]);
});
