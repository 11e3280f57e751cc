import { expect, test } from "vitest";
import { pytestText } from "../../src/formats/tests.ts";
import { impact } from "../../src/index.ts";
import { filesOf } from "../languages/python/support.ts";
import { repoWith } from "../support/repo.ts";

const SHOP = filesOf(`
  --- settings.py
  MIDDLEWARE = ["layers.Timer"]
  --- layers.py
  class Timer:
      def __call__(self, request): return "timed"
  def logged(view):
      def wrapper(request): return view(request), "logged"
      return wrapper
  --- admin.py
  from django.contrib import admin
  class NoteAdmin(admin.ModelAdmin):
      def size(self): return "size"
  admin.site.register(None, NoteAdmin)
  --- views.py
  from django.shortcuts import render
  from layers import logged
  def limit(): return "limit"
  LIMIT = limit()
  def helper(): return "helper"
  def idle(): return "idle"
  @logged
  def note(request): return helper(), "note"
  @logged
  def tags(request): return render(request, "tags.html")
  --- urls.py
  from django.contrib import admin
  from django.urls import path
  import views
  urlpatterns = [path("notes/<pk>/", views.note), path("tags/", views.tags, name="tags"), path("admin/", admin.site.urls)]
  --- templates/tags.html
  <p>tags</p>
  --- data.json
  {}
  --- tests/test_pages.py
  from django.test import TestCase
  from django.urls import reverse
  class Pages(TestCase):
      def setUp(self): self.url = f"/notes/{self.pk}/"
      def test_note(self): self.client.get(self.url + "?a=b")
      def test_tags(self): self.client.get(reverse("tags"))
      def test_admin(self): self.client.get("/admin/notes/")
      def test_nothing(self): ...
  class Again(Pages): ...
  def test_anything(client, url): client.get(url)
  --- tests/test_plain.py
  import views
  def test_plain(): ...
`);

async function afterEdit(path: string, text: string, replacement = "'other'") {
  expect(SHOP[path]).toContain(text);
  const repo = repoWith(SHOP, { ...SHOP, [path]: SHOP[path].replace(text, replacement) }).dir;
  const result = await impact({ repo, base: "HEAD~" });
  const tests = result.tests.map(({ symbol, certain }) => symbol.replace(/.*test_/, "") + (certain ? "" : "?"));
  return { result, tests: tests.sort(), doubts: result.testDoubts.map(({ message }) => message) };
}

test.each([
  ["a view's helper", "views.py", '"helper"', ["anything?", "note"]],
  ["a decorator's wrapper", "layers.py", '"logged"', ["anything?", "note", "tags"]],
  ["middleware", "layers.py", '"timed"', ["admin", "anything", "note", "tags"]],
  ["a template", "templates/tags.html", "tags", ["anything?", "tags"]],
])("%s selects the tests whose requests pass through it", async (_, path, text, tests) => {
  expect(await afterEdit(path, text)).toMatchObject({ tests, doubts: [] });
});

test("deleting a function selects the tests of what called it", async () => {
  expect((await afterEdit("views.py", 'def helper(): return "helper"\n', "")).tests).toEqual(["anything?", "note"]);
});

test.each([
  ["admin.py", '"size"', ["admin?", "anything?"], /is run by a library/],
  ["views.py", '"limit"', ["admin?", "anything?", "note?", "plain?", "tags?"], /runs on import/],
  ["views.py", '"idle"', [], /reached by no test/],
  ["data.json", "{}", [], /not code/],
])("a change of %s at %s says why it is not sure", async (path, text, tests, doubt) => {
  expect(await afterEdit(path, text)).toMatchObject({ tests, doubts: [expect.stringMatching(doubt)] });
});

test.each([
  ["boot", ["<it inside>", "<it outside>"]],
  ["make", ["<it inside>"]],
])("TypeScript's %s, which runs as tests are loaded, selects those tests", async (name, names) => {
  const files = filesOf(`
    --- app.ts
    function boot() { return "boot"; }
    boot();
    export function make() { return "make"; }
    --- app.test.ts
    import { make } from "./app";
    describe("app", () => {
      const app = make();
      it("inside", () => {});
    });
    it("outside", () => {});
    --- other.test.ts
    it("elsewhere", () => {});
  `);
  const repo = repoWith(files, { ...files, "app.ts": files["app.ts"].replace(`"${name}"`, "0") }).dir;
  const { tests } = await impact({ repo, base: "HEAD~" });
  expect(tests.map(({ symbol }) => symbol.split(".").at(-1))).toEqual(names);
});

test("node ids name a test in each class that inherits it", async () => {
  expect(pytestText((await afterEdit("views.py", '"note"')).result).split("\n")).toEqual([
    "tests/test_pages.py::Again::test_note",
    "tests/test_pages.py::Pages::test_note",
    "tests/test_pages.py::test_anything",
    "",
  ]);
});

test("Starlette's client follows a route's redirect, unless it is told not to", async () => {
  const files = filesOf(`
    --- api.py
    from fastapi import FastAPI
    from fastapi.responses import RedirectResponse
    app = FastAPI()
    @app.get("/old")
    def old(): return RedirectResponse("/new")
    @app.get("/other")
    def other(): ...
    @app.get("/new")
    def new(): return "new page"
    --- test_api.py
    def test_follows(client): client.get("/old")
    def test_stays(client): client.get("/old", follow_redirects=False)
    def test_other(client): client.get("/other")
  `);
  const repo = repoWith(files, { ...files, "api.py": files["api.py"].replace("new page", "page") }).dir;
  expect(pytestText(await impact({ repo, base: "HEAD~" }))).toBe("test_api.py::test_follows\n");
});

test("a route's name may hold dots, and a router's those of its actions", async () => {
  const files = filesOf(`
    --- urls.py
    from django.urls import include, path
    from rest_framework import routers, viewsets
    def notes(request): return "notes"
    def tags(request): ...
    class Users(viewsets.ViewSet):
        def list(self, request): ...
    router = routers.SimpleRouter()
    router.register("users", Users, basename="user")
    urlpatterns = [path("notes", notes, name="notes.index"), path("tags", tags, name="tags.index"), path("api/", include(router.urls))]
    --- test_pages.py
    def test_notes(client): client.get(reverse("shop:notes.index"))
    def test_tags(client): client.get(reverse("shop:tags.index"))
    def test_users(client): client.get(reverse("user-list"))
  `);
  const repo = repoWith(files, { ...files, "urls.py": files["urls.py"].replace('return "notes"', "return 1") }).dir;
  expect(pytestText(await impact({ repo, base: "HEAD~" }))).toBe("test_pages.py::test_notes\n");
});

async function afterChangeOfAnswer(tests: string) {
  const files = filesOf(`
    --- tool.py
    def answer(): return 1
    if __name__ == "__main__": answer()
  `);
  const base = { ...files, "tests/test_tool.py": tests };
  return impact({
    repo: repoWith(base, { ...base, "tool.py": files["tool.py"].replace("1", "2") }).dir,
    base: "HEAD~",
  });
}

test("a mixin's tests have the ids of the classes that pytest collects", async () => {
  const { tests } = await afterChangeOfAnswer(`import unittest, tool
class Common:
    def test_answer(self): tool.answer()
class OnDisk(Common, unittest.TestCase): ...
`);
  expect(tests.flatMap(({ ids }) => ids)).toEqual(["tests/test_tool.py::OnDisk::test_answer"]);
});

test.each([
  ["subprocess", ["tool.__main__ is a command that reaches the change, and tests may start it as a process."]],
  ["json", []],
])("a command that reaches the change is a doubt only if tests start processes: import %s", async (library, doubts) => {
  const { testDoubts } = await afterChangeOfAnswer(`import ${library}, tool\ndef test_answer(): tool.answer()\n`);
  expect(testDoubts.map(({ message }) => message)).toEqual(doubts);
});

test("a request that a library's handler answers reaches the model of its view", async () => {
  const files = filesOf(`
    --- api.py
    from django.db import models
    from rest_framework import routers, viewsets
    class Note(models.Model):
        def delete(self): return "deleted"
    class Notes(viewsets.ModelViewSet):
        queryset = Note.objects.all()
    class Tags(viewsets.ModelViewSet): ...
    router = routers.DefaultRouter()
    router.register("notes", Notes)
    router.register("tags", Tags)
    --- tests/test_api.py
    def test_note(client): client.delete("/notes/1/")
    def test_tag(client): client.delete("/tags/1/")
  `);
  const repo = repoWith(files, { ...files, "api.py": files["api.py"].replace("deleted", "gone") }).dir;
  const { tests } = await impact({ repo, base: "HEAD~" });
  expect(tests.map(({ symbol }) => symbol.replace(/.*test_/, ""))).toEqual(["note"]);
});
