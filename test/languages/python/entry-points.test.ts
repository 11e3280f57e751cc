import { expect, test } from "vitest";
import { python } from "../../../src/languages/python/index.ts";
import { pathOf } from "../../../src/languages/python/resolve/libraries/urls.ts";
import { mayMatch } from "../../../src/languages/urls.ts";
import { withGraph } from "../../support/graph.ts";
import { filesOf } from "./support.ts";

/** Each as `kind name: symbol [guards] (injected parameters)`. */
function entryPointsOf(fixture: string) {
  return withGraph(filesOf(fixture), (graph) =>
    graph
      .registeredEntryPoints([python])
      .filter(({ symbol }) => symbol.kind === "function")
      .map(({ kind, name, symbol, guards, injected }) => {
        return `${kind} ${name}: ${symbol.qualifiedName} [${guards.map((guard) => guard.name)}] (${injected})`;
      })
      .sort(),
  );
}

test("Django: included lists, regular expressions, wrappers, classes and commands", async () => {
  const found = await entryPointsOf(`
    --- shop/urls.py
    from django.urls import include, path
    urlpatterns = [path("shop/", include("shop.inner"))]
    --- shop/inner.py
    from django.contrib.auth.decorators import login_required
    from django.urls import include, path, re_path
    from shop import views
    notes = [path("<int:pk>/", login_required(views.note))]
    urlpatterns = [path("notes/", include(notes))]
    urlpatterns += [re_path(r"^edit/(?P<pk>[0-9]+)$", views.Edit.as_view())]
    --- shop/views.py
    from django.contrib.auth.mixins import LoginRequiredMixin
    from django.views import View
    def note(request, pk): ...
    def unrouted(request): ...
    class Edit(LoginRequiredMixin, View):
        def post(self, request): ...
        def helper(self): ...
    --- shop/management/commands/wipe.py
    from django.core.management.base import BaseCommand
    class Command(BaseCommand):
        def handle(self): ...
  `);
  expect(found).toEqual([
    "route /shop/notes/<int:pk>/: note [login_required] ()",
    "route POST /shop/edit/<pk>: Edit.post [LoginRequiredMixin] (self)",
    "script wipe: Command.handle [] (self)",
  ]);
});

test("Django: a list that is appended to and wrapped in itself, under a prefix from the settings", async () => {
  const found = await entryPointsOf(`
    --- shop/settings.py
    import os
    VERSION = "v1/"
    PREFIX = os.environ["PREFIX"]
    --- shop/urls.py
    from django.conf import settings
    from django.contrib.syndication.views import Feed
    from django.urls import include, path
    from rest_framework.decorators import api_view
    def notes(request): ...
    @api_view(["POST"])
    def reload(request): ...
    class Latest(Feed):
        def get_object(self, request): ...
    urlpatterns = [path("notes/", notes), path("feed/", Latest())]
    urlpatterns.append(path("reload/", reload))
    urlpatterns = [path(settings.PREFIX + settings.VERSION, include((urlpatterns, "shop")))]
  `);
  expect(found).toEqual([
    "route /v1/notes/: notes [] ()",
    "route GET /v1/feed/: Latest.get_object [] (self)",
    "route POST /v1/reload/: reload [] ()",
  ]);
});

test("FastAPI: a prefix from an object of settings, and routers that have no root", async () => {
  const found = await entryPointsOf(`
    from fastapi import APIRouter, FastAPI
    class Settings:
        API: str = "/api"
    settings = Settings()
    notes = APIRouter()
    a = APIRouter()
    b = APIRouter()
    @notes.get("/notes")
    def read(): ...
    app = FastAPI()
    app.include_router(notes, prefix=settings.API)
    @a.get("/lost")
    def lost(): ...
    a.include_router(b)
    b.include_router(a)
  `);
  expect(found).toEqual(["route GET /api/notes: read [] ()", "route GET /lost: lost [] ()"]);
});

test("REST framework: a router, its actions, and the permissions of the settings, the class and the action", async () => {
  const found = await entryPointsOf(`
    --- settings.py
    REST_FRAMEWORK = {"DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"]}
    --- api.py
    from django.urls import include, path
    from rest_framework import permissions, routers, viewsets
    from rest_framework.decorators import action
    class Notes(viewsets.ModelViewSet):
        def create(self, request): ...
        @action(methods=["post"], detail=True, permission_classes=[permissions.AllowAny])
        def share(self, request, pk): ...
        @action(methods=["get"], detail=False, url_path="all")
        def everything(self, request): ...
    router = routers.DefaultRouter()
    router.register("notes", Notes)
    urlpatterns = [path("api/", include(router.urls))]
  `);
  expect(found).toEqual([
    "route GET /api/notes/all/: Notes.everything [IsAuthenticated] (self)",
    "route POST /api/notes/: Notes.create [IsAuthenticated] (self)",
    "route POST /api/notes/{pk}/share/: Notes.share [] (self)",
  ]);
});

test("FastAPI: prefixes, a router's subclass, and dependencies of dependencies", async () => {
  const found = await entryPointsOf(`
    from typing import Annotated
    from fastapi import APIRouter, Depends, FastAPI
    from fastapi.security import HTTPBearer
    bearer = HTTPBearer()
    def who(token=Depends(bearer)): ...
    def session(): ...
    class Private(APIRouter):
        def __init__(self, prefix):
            super().__init__(prefix=prefix, dependencies=[Depends(who)])
    public = APIRouter(prefix="/notes")
    private = Private(prefix="/admin")
    @public.get("/{id}")
    def read(id, db: Annotated[str, Depends(session)]): ...
    @public.post("")
    def write(body, user=Depends(who)): ...
    @private.delete("/all")
    def wipe(): ...
    def create_app():
        app = FastAPI()
        app.include_router(public, prefix="/api")
        app.include_router(private)
  `);
  expect(found).toEqual([
    "route DELETE /admin/all: wipe [HTTPBearer] ()",
    "route GET /api/notes/{id}: read [] (db)",
    "route POST /api/notes: write [HTTPBearer] (user)",
  ]);
});

test("tasks, commands, and a route on an object that is not known", async () => {
  const found = await entryPointsOf(`
    import click
    from celery import shared_task
    @shared_task(bind=True)
    def purge(self, pattern): ...
    @shared_task(name="mail", bind=False)
    def send(to): ...
    @click.group()
    def cli(): ...
    @cli.command()
    def sync_all(): ...
    def install(app):
        @app.get("/health")
        def health(): ...
  `);
  expect(found).toEqual([
    "route GET /health: install.health [] ()",
    "script cli: cli [] ()",
    "script sync-all: sync_all [] ()",
    "task mail: send [] ()",
    "task main.purge: purge [] (self)",
  ]);
});

test("routers that mount each other, or one router very often, come to an end", async () => {
  const levels = Array.from({ length: 30 }, (_, i) => [
    `r${i + 1} = APIRouter()`,
    `r${i + 1}.include_router(r${i}, prefix="/a")`,
    `r${i + 1}.include_router(r${i}, prefix="/b")`,
  ]);
  const found = await entryPointsOf(
    [
      "",
      "from fastapi import APIRouter",
      "r0 = APIRouter()",
      "@r0.get('/x')",
      "def x(): ...",
      ...levels.flat(),
      "r0.include_router(r1)",
    ].join("\n"),
  );
  expect(found.length).toBeLessThan(40);
  expect(found.some((line) => !/(?:\/[ab]){30}/.test(line))).toBe(true);
});

test.each([
  ["/notes/*/edit/?x=1", ["notes/<int:pk>/", "edit/"], true],
  ["/notes/1/2/edit/", ["notes/<int:pk>/", "edit/"], false],
  ["/files/a/b.txt", ["^files/(?P<name>.+)$"], true],
  ["http://host/notes", ["/notes/"], true],
  ["/notes/*", ["/tags/{id}"], false],
])("whether %s fits %j", (url, parts, fits) => {
  expect(mayMatch(url, pathOf(parts))).toBe(fits);
});

test("Flask: a mount's prefix replaces the blueprint's own, and an optional token is no check", async () => {
  const found = await entryPointsOf(`
    from flask import Blueprint, Flask
    from flask_jwt_extended import jwt_required
    from flask_security import auth_token_required
    notes = Blueprint("notes", __name__, url_prefix="/own")
    @notes.get("/a")
    @jwt_required(optional=True)
    def a(): ...
    @notes.get("/b")
    @jwt_required(optional=False)
    @auth_token_required
    def b(): ...
    app = Flask(__name__)
    app.register_blueprint(notes, url_prefix="/v1")
  `);
  expect(found).toEqual(["route GET /v1/a: a [] ()", "route GET /v1/b: b [jwt_required,auth_token_required] ()"]);
});

test("Starlette: a mount has middleware of its own", async () => {
  const found = await entryPointsOf(`
    from starlette.middleware import Middleware
    from starlette.routing import Mount, Route
    class RequireAdmin: ...
    def purge(request): ...
    routes = [Mount("/admin", routes=[Route("/purge", purge)], middleware=[Middleware(RequireAdmin)])]
  `);
  expect(found).toEqual(["route /admin/purge: purge [RequireAdmin] ()"]);
});

test("Django: AccessMixin checks nothing by itself", async () => {
  const found = await entryPointsOf(`
    from django.contrib.auth.mixins import AccessMixin
    from django.urls import path
    from django.views import View
    class Members(AccessMixin):
        def dispatch(self, request): return self.handle_no_permission()
    class Open(AccessMixin, View):
        def get(self): ...
    class Closed(Members, View):
        def get(self): ...
    urlpatterns = [path("a", Open.as_view()), path("b", Closed.as_view())]
  `);
  expect(found.filter((route) => route.includes("GET"))).toEqual([
    "route GET /a: Open.get [] (self)",
    "route GET /b: Closed.get [Members] (self)",
  ]);
});
