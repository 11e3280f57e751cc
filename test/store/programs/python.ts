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
