// The users in `app.py` never change. Every choice is an edit elsewhere that could bind their calls anew.
import type { Program } from "./variants.ts";

export const PYTHON: Program = {
  "pkg/__init__.py": "from .«quick¦safe» import flush\n",
  "pkg/quick.py": "def flush(): ...\n",
  "pkg/safe.py": "def flush(): ...\n",
  "pkg/extra.py": "«¦def tidy(): ...»",
  "stores.py": `«¦# Moves every line.\n»
class Memory:
    def save(self): ...
class Disk:
    «¦@property»
    def «save¦write»(self): ...
class Base:
    def run(self): ...
class Left(«Base¦Memory»):
    def «run¦walk»(self): ...
`,
  "factory.py": `from stores import Disk, Memory
HOOKS = []
def make():
    return «Memory¦Disk»()
def current():
    return make()
class Service:
    def __init__(self):
        self.store = «Memory¦Disk»()
`,
  "users.py": `import app, factory, stores
def first(): ...
def second(): ...
def start():
    app.by_argument(stores.«Memory¦Disk»())
    factory.HOOKS.append(«first¦second»)
`,
  "plugin.py": "«¦from stores import Base\nclass Plugin(Base):\n    def run(self): ...»",
  "app.py": `import pkg.extra
from factory import HOOKS, Service, current
from pkg import flush
from stores import Base
def by_result():
    current().save()
def by_field(service: Service):
    service.store.save()
def by_import():
    flush()
    pkg.extra.tidy()
def by_override(base: Base):
    base.run()
def by_argument(store):
    store.save()
def by_list():
    for hook in HOOKS:
        hook()
`,
};

/** The same for how values travel. `app.py` and `test_app.py` never change. */
export const PYTHON_VALUES: Program = {
  "jobs.py": `def one(): ...
def two(): ...
def _three(): ...
«¦__all__ = ["one"]»
`,
  "front.py": `«from jobs import *¦from more.spare import *»\n`,
  "more/spare.py": "«def one(): ...\ndef two(): ...¦»",
  "tools.py": `from dataclasses import dataclass, field
import jobs, threading
TABLE = {"a": «jobs.one¦None»}
SEEN = []
def helper(job«¦=jobs.two»):
    «job()¦pass»
def note(function):
    «SEEN.append(function)¦pass»
    return «function¦lambda: function()»
def twins():
    first, second = [], []
    first.append(jobs.one)
    return «first¦second»
def fill(items):
    items.append(jobs.«one¦two»)
def filled():
    items = []
    fill(items)
    return items
def each():
    «yield¦return» jobs.one
def local():
    job = jobs.one
    if job:
        job = jobs.«one¦two»
    return job
@dataclass
class Pair:
    «left: object\n    right: object¦right: object\n    left: object»
    «¦extra: list = field(default_factory=jobs.one)»
class Meta(type):
    def __call__(cls): ...
class Worker(«threading.Thread¦metaclass=Meta»):
    def run(self): ...
class Box:
    def __init__(self, job=None):
        self.«job¦task» = job
    «¦def __len__(self): ...»
class Shape:
    def draw(self):
        return self.part()
    def part(self): ...
class Mixin:
    «¦def part(self): ...»
class Square(«Mixin, ¦»Shape): ...
class Other:
    def «poke¦prod»(self«¦, force»): ...
`,
  "users.py": `import app, jobs, tools
from app import relay as pass_on
def start(box: tools.Box):
    pass_on(jobs.«one¦two»)
    «box.job = jobs.two¦pass»
    «tools.TABLE["b"] = jobs.two¦pass»
    tools.Box(«jobs.one¦»)
    «box.poke = 1¦pass»
def later():
    run = «app.handed¦None»
    run(jobs.one)
`,
  "conftest.py": `«¦import pytest, tools\n@pytest.fixture\ndef box():\n    return tools.Box()»`,
  "test_app.py": "def test_it(box):\n    len(box)\n",
  "app.py": `import front, jobs, tools
from tools import TABLE, Box, Pair, Shape, Worker, note
ALIAS = TABLE
@note
def noted(): ...
def by_star():
    front.one()
    front.two()
def by_helper():
    tools.helper(jobs.one)
    tools.helper()
def by_decorator():
    noted()
def by_containers():
    for job in tools.twins(): job()
    for job in tools.filled(): job()
    for job in tools.each(): job()
    TABLE["b"]()
def by_local():
    tools.local()()
def by_dataclass():
    Pair(jobs.one, jobs.two).left()
def by_construction():
    Worker()
def by_field(box: Box):
    box.job()
    len(box)
def by_mixin(shape: Shape):
    shape.part()
def by_guess(thing):
    thing.poke()
    return thing.poke
def relay(job):
    job()
def handed(job):
    job()
`,
};

/** A program on either side of the size past which its flow is bounded. */
export const PYTHON_LARGE: Program = {
  "bulk.py": `ALL = [${"lambda: 0, ".repeat(7990)}«¦${"lambda: 0, ".repeat(10)}»]\n`,
  "shapes.py": `class Shape:
    def draw(self): ...
${["A", "B", "C"].map((name) => `class ${name}(Shape):\n    def draw(self): ...\n`).join("")}
«¦class D(Shape):\n    def draw(self): ...»
def job(): ...
def inner():
    return «job¦None»
def middle():
    return «inner()¦job»
def outer():
    return middle()
`,
  "app.py": `from shapes import Shape, outer
def run(shape: Shape):
    shape.draw()
    outer()()
`,
};

export const PYTHON_LIBRARIES: Program = {
  "shop/__init__.py": "# A package.\n",
  "shop/models.py": `from django.db import models
class Notes(models.QuerySet):
    def newest(self): return self.first()
class Note(models.Model):
    objects = «Notes.as_manager()¦models.Manager()»
    def show(self): ...
    def «long_title¦title»(self): ...
class Tag(models.Model):
    objects = «Notes.as_manager()¦models.Manager()»
    def show(self): ...
`,
  "shop/comments.py": `from django.db import models
from shop.models import Note, Tag
class Comment(models.Model):
    about = models.ForeignKey(«Note¦Tag¦"shop.Note"», related_name="«comments¦remarks»")
    def show(self): ...
`,
  "shop/signals.py": "from django.dispatch import Signal\n«paid = Signal()\nsent = Signal()¦sent = paid = Signal()»\n",
  "shop/receivers.py": `from django.db.models.signals import post_save
from django.dispatch import receiver
from shop import models, signals
@receiver(signals.«paid¦sent»)
def ship(): ...
@receiver(post_save, sender=models.«Note¦Tag»)
def index(): ...
`,
  "shop/tasks.py": `from celery import shared_task
«@shared_task(name="clean")¦@shared_task¦»
def purge(): ...
`,
  "shop/tags.py": `from django import template
register = template.Library()
@register.filter«¦(name="cost")»
def price(value): ...
def branding(request): ...
`,
  "shop/settings.py": 'TEMPLATES = [«"shop.tags.branding"¦»]\n',
  "shop/plugins/one.py": "«def start(): ...¦»",
  "shop/plugins/two.py": "def «start¦stop»(): ...\n",
  "shop/templates/note.html": '{% extends "page.html" %}{{ note.long_title|price }}\n',
  "shop/templates/page.html": '«{% extends "base.html" %}¦plain¦»',
  "shop/templates/base.html": "base\n",
  "shop/bodies.py": `from fastapi import APIRouter, Depends
from pydantic import BaseModel, field_validator
from typing import Annotated
router = APIRouter()
def user(): ...
def team(): ...
Who = Annotated[str, Depends(«user¦team»)]
class Inner(BaseModel):
    «@field_validator("a")¦»
    def check(cls): ...
class Body(BaseModel):
    inner: «Inner¦int»
`,
  "shop/routes.py": `from shop.bodies import Body, Who, router
«@router.get("/")¦»
def home(who: Who, body: Body): ...
`,
  "app.py": `import importlib
from celery import current_app
from django.shortcuts import render
from fastapi import FastAPI
from shop import bodies, signals, tasks
from shop.models import Note
app = FastAPI()
app.include_router(bodies.router)
«app.dependency_overrides[bodies.user] = bodies.team¦app.dependency_overrides[bodies.team] = tasks.purge¦»
HOOK = "shop.plugins.two.start"
def view(request, name):
    note = Note.objects.get()
    note.save()
    note.comments.first().show()
    Note.objects.newest().show()
    signals.paid.send(None)
    tasks.purge.delay()
    current_app.send_task("clean")
    importlib.import_module(f"shop.plugins.{name}").start()
    bodies.Body()
    render(request, "note.html")
`,
};
