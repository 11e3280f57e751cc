import { join } from "node:path";
import { expect, test } from "vitest";
import { callGraph } from "../../../src/index.ts";
import { repoWith, scratchDir } from "../../support/repo.ts";
import { check, filesOf } from "./support.ts";

test("Django's queries and relations give objects of their models", () =>
  check(`
    from django.db import models
    from django.db.models import QuerySet
    class Notes(models.Manager):
        def newest(self): return self.latest()
    class Note(models.Model):
        objects = Notes()
        def show(self): ...
        def save(self): ...
    class Comment(models.Model):
        note = models.ForeignKey("app.Note", models.CASCADE)
        parent = models.ForeignKey("self", models.CASCADE, related_name="replies")
        def show(self): ...
    def use(comment: Comment, some: QuerySet[Note]):
        comment.note.show()                     #> Note.show
        comment.replies.first().show()          #> Comment.show
        for other in comment.note.comment_set.filter():
            other.show()                        #> Comment.show
        some[0].show()                          #> Note.show
        Note.objects.newest().show()            #> Notes.newest, Note.show
        Note.objects.create()                   #> Note.save*
        note, _ = Note.objects.filter().get_or_create()
        note.show()                             #> Note.show
  `));

test("SQLAlchemy's statements and annotations do too", () =>
  check(`
    from sqlalchemy import select
    from sqlalchemy.orm import Mapped, Session, declarative_base
    Base = declarative_base()
    class Tag(Base):
        def show(self): ...
    class Note(Base):
        tags: Mapped[list[Tag]]
        def __init__(self): ...
        def show(self): ...
    def use(session: Session):
        note = session.execute(select(Note).where()).scalars().one()  #>
        note.show()                             #> Note.show
        note.tags[0].show()                     #> Tag.show
  `));

test("a relationship without an annotation gives a record or a list of them", () =>
  check(`
    from sqlalchemy.orm import DeclarativeBase, relationship
    class Tag(DeclarativeBase):
        def show(self): ...
    class Note(DeclarativeBase):
        first = relationship(Tag)
        tags = relationship("Tag")
        def show(self):
            self.first.show()                   #> Tag.show
            for tag in self.tags: tag.show()    #> Tag.show
  `));

test("a guess needs more than a common name, and a distinctive one is never left out", () =>
  check(`
    import os
    from django.views import View
    from fastapi import FastAPI
    class Page(View):
        def get(self, request): ...
    class Basket:
        def add(self, item): ...
    class Plugin:
        def chat_completion(self): ...
    def store(session, options):
        session.add(options.get("note"))        #>
        session.commit()
    def ask(flag):
        plugin = FastAPI().state.plugin if flag else os.getcwd() if flag is None else Basket()
        plugin.chat_completion()                #> Plugin.chat_completion?
  `));

test("a task gets the arguments of delay as they stand, and others only through its library", () =>
  check(`
    from celery import shared_task
    from queueing import deferred
    @shared_task
    def purge(pattern): ...
    @deferred
    def mail(): ...
    def use(commit):
        purge.delay("*")                        #> call:purge*
        purge.apply_async(args=["*"])           #> implicit:purge*
        commit(purge.delay)                     #> reference:purge*
        mail.later()                            #> mail?
  `));

test("on an object from a library, only a distinctive name is taken for one of ours", () =>
  check(`
    from django.http import HttpRequest
    class Profile:
        def send_report(self): ...
        def notify(self): ...
        def add(self): ...
    def use(request: HttpRequest):
        request.user.account.send_report()      #> Profile.send_report?
        request.user.account.notify()           #> Profile.notify?
        request.user.groups.add()               #>
        request.profile.add()                   #> Profile.add?
  `));

test("a base without a model may run any override, and one with a model only those that it names", () =>
  check(`
    from django import forms
    from sealing import Signer
    class Hex(Signer):
        def signature(self): ...
        def sign(self):
            super().sign()                      #> Hex.signature?
    class Login(forms.Form):
        def clean_name(self): ...
        def describe(self): ...
    form = Login()                              #>
    form.is_valid()                             #> Login.clean_name*
  `));

test("a template reaches its layouts, filters and the methods of what it is given", () =>
  check(`
    --- views.py
    from django import template
    from django.shortcuts import render
    register = template.Library()
    @register.filter(name="cost")
    def price(value): ...
    class Note:
        def title(self): ...
        def __str__(self): ...
    class Tag:
        def title(self): ...
    def page(request, kind):
        render(request, f"notes/{kind}.html")   #> templates/notes/a.html*
    --- templates/notes/a.html
    {{ note.title|cost }}                       #> Note.title?, price*
    {{ note }} {# {{ tag.title }} #}            #> Note.__str__?
    --- templates/other.html
    {% include "notes/a.html" %}
  `));

test.each([1, 2])(
  "a user's model gives edges, and its graph is not taken for the plain one (%i threads)",
  async (workers) => {
    const files = filesOf(`
    from bus import Bus
    bus = Bus()
    @bus.on("paid")
    def ship(): ...
    @bus.on("lost")
    def refund(): ...
    def pay(): bus.emit("paid")
  `);
    const on = { parameters: ["topic"], registers: { registry: "bus", key: "topic", callback: "decorated" } };
    const methods = { on, emit: { fires: [{ registry: "bus", key: "0" }] } };
    const models = [{ library: "bus", language: "python", classes: { "bus.Bus": { methods } } }];
    // Enough files for the workers to be called in.
    const padding = Object.fromEntries(Array.from({ length: workers > 1 ? 320 : 0 }, (_, i) => [`a${i}.py`, ""]));
    const repo = repoWith(
      { ...files, ...padding },
      { ...files, ...padding, ".diffreach.json": JSON.stringify({ models }) },
    ).dir;
    const index = join(scratchDir(), "index.db");
    const calleesAt = async (rev: string) =>
      (await callGraph({ repo, index, rev, workers })).edges
        .filter(({ caller, kind }) => caller === "main.pay" && kind !== "use")
        .map(({ callee }) => callee);
    expect([await calleesAt("HEAD~"), await calleesAt("HEAD"), await calleesAt("HEAD~")]).toEqual([
      [],
      ["main.ship"],
      [],
    ]);
  },
);

test("what the product stores in a library's table is run from there, and what a test stores is not", () =>
  check(`
    from fastapi import Depends, FastAPI
    from fastapi.templating import Jinja2Templates
    app = FastAPI()
    def real(): ...
    def fake(): ...
    def other(): ...
    def spare(): ...
    def price(value): ...
    app.dependency_overrides[real] = fake
    def configure(any_app): any_app.dependency_overrides.update({other: spare})
    Jinja2Templates("templates").env.filters["cost"] = price
    @app.get("/a")
    def a(                      #> real*, fake*
        it=Depends(real)): ...
    @app.get("/b")
    def b(                      #> other*, spare*
        it=Depends(other)): ...
    --- tests/test_a.py
    from main import app, real
    def stub(): ...
    app.dependency_overrides[real] = stub
    --- templates/a.html
    {{ 1|cost }}   #> price*
  `));

test("Django's own signals are sent by logging out and by making a record, and its queue takes a path", () =>
  check(`
    import django_rq
    from django.contrib.auth import logout
    from django.contrib.auth.signals import user_logged_out
    from django.db import models
    from django.db.models.signals import post_init
    from django.dispatch import receiver
    class Note(models.Model): ...
    @receiver(user_logged_out)
    def left(): ...
    @receiver(post_init, sender=Note)
    def made(): ...
    def use(request):
        logout(request)                               #> left*
        Note()                                        #> made*
        django_rq.get_queue().enqueue("jobs.purge")   #> implicit:purge*, reference:purge*
    --- jobs.py
    def purge(): ...
  `));

test("a name is guessed for any method of a library, and a dotted path may lead to its own file", () =>
  check(`
    import scheduler
    def rotate_keys(): ...
    def purge(): ...
    def use(unknown):
        scheduler.add("rotate_keys")   #> rotate_keys?
        unknown.add("rotate_keys")     #>
        scheduler.add("main.purge")    #> purge*
  `));

test("a template's tag is read whatever its length", () =>
  check(`
    class Note:
        def long_title(self): ...
    --- templates/a.html
    {% set rows = [${"'row', ".repeat(1000)} note.long_title()] %}   #> long_title?
  `));
