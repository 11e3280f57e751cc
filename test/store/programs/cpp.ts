// The users in `app.cpp` never change. Every choice is an edit elsewhere that could bind their calls anew.
import type { Program } from "./variants.ts";

export const CPP: Program = {
  "stores.hpp": `«¦// Moves every line.\n»
struct Memory { void save(); ~Memory(); };
struct Disk { void save(); «¦void save(int);» «¦~Disk();» };
struct Base { «virtual¦» void run(); };
struct Left : «Base¦Memory» { «void run();¦» };
struct Right : Base { «¦void run() {}» };
`,
  "stores.cpp": `#include "stores.hpp"
void Memory::save() {}
Memory::~Memory() {}
«void Disk::save() {}¦»
void Disk::save(int) {}
Disk::~Disk() {}
void Base::run() {}
void Left::run() {}
`,
  "config.hpp": `#include "stores.hpp"
#include "«quick¦safe».hpp"
using Backend = «Memory¦Disk»;
struct Service { Backend store; «¦Disk spare;» };
inline auto make() { return «Memory¦Disk»(); }
#define FINISH(x) «x.save()¦flush()»
template <class T> void keep(T& store) { store.save(); }
inline void put(long) {}
«¦inline void put(int) {}»
extern void (*hook)();
`,
  "quick.hpp": "inline void flush() {}\n",
  "safe.hpp": "inline void flush() {}\n",
  "app/quick.hpp": "«¦inline void flush() {}»",
  "hooks.cpp": `#include "config.hpp"
void (*hook)();
void first() {}
void second() {}
void choose() { hook = «first¦second»; }
void more(«Memory¦Disk»& store) { keep(store); }
`,
  "plugin.cpp": '«¦#include "stores.hpp"\nstruct Plugin : Base { void run() override {} };»',
  "app/app.cpp": `#include "config.hpp"
#include "quick.hpp"
void byAlias(Backend& store) { store.save(); }
void byField(Service& service) { service.store.save(); }
void byLifetime() { Service service; }
void byDeduction() { make().save(); }
void byMacro(Disk& disk) { FINISH(disk); }
void byInclude() { flush(); }
void byOverload() { put(1); }
void byOverride(Base& base) { base.run(); }
void byPointer() { hook(); }
void byTemplate(Backend& store) { keep(store); }
void byGuess(Unknown& thing) { thing.save(1); }
`,
};
