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
extern void (*hook)(void);
`,
  "quick.hpp": "inline void flush() {}\n",
  "safe.hpp": "inline void flush() {}\n",
  "app/quick.hpp": "«¦inline void flush() {}»",
  "hooks.cpp": `#include "config.hpp"
void (*hook)(void);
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

/** Edits to what a file sees: usings, namespaces, includes at any depth, libraries and other programs. */
export const CPP_VIEWS: Program = {
  "lib/names.hpp": `namespace a { inline void go() {} inline void stop() {} }
namespace b { inline void go() {} inline void stop() {} struct Tag {}; «¦inline void show(Tag) {}» }
«¦namespace outer { namespace a { inline void other() {} } }»
`,
  "lib/usings.hpp": `#include "names.hpp"
using namespace «a¦b»;
namespace picked { using «a¦b»::stop; }
namespace short_name = «a¦b»;
`,
  "lib/deep.hpp": '«¦#include "extra.hpp"»\n«¦#include <vendor/api.h>»\n#include "cycle.hpp"\n',
  "lib/cycle.hpp": '#include "deep.hpp"\n«¦#include "twin.hpp"»\n«¦DEFINE_TREE(timer)»\n',
  "lib/extra.hpp": "inline void put(int) {}\n#define TRACE() put(0)\n",
  "lib/twin.hpp": "void twin() {}\n",
  "lib/body.hpp": "«¦void inserted() {}»\nvoid always() {}\n",
  "lib/wrapped.hpp": "«¦LIB_BEGIN_NAMESPACE»\ninline void wrapped() {}\n",
  "lib/all.hpp": `#include "usings.hpp"
#include "deep.hpp"
#include "wrapped.hpp"
inline void put(long) {}
void twin();
void shared();
struct Pieced {
#include "body.hpp"
};
struct Known { void poke() {} void «prod¦push»() {} };
`,
  "tools/one.cpp": "void shared() {}\nvoid twin() {}\n«¦int main() {}»\n«static¦» void unseen() {}\n",
  "tools/two.cpp":
    '«¦#include "lib/all.hpp"»\nvoid shared() {}\n«¦namespace b { void later(); }\nvoid b::later() {}»\n',
  "far/macros.hpp": "«¦#define FAR() shared()»",
  "app.cpp": `#include "lib/all.hpp"
void byDirective() { go(); }
void byDeclaration() { picked::stop(); }
void byNamespaceAlias() { short_name::go(); }
namespace outer { void byInnerNamespace() { a::go(); } }
void byArgument(b::Tag tag) { show(tag); }
void byDeepInclude() { put(1); TRACE(); }
void byLibrary(Vendor& thing) { thing.poke(); thing.prod(); }
void byGenerator() { timer_insert(); }
void byLinking() { twin(); shared(); }
void byUnseen() { unseen(); b::later(); FAR(); }
void byClassInclude(Pieced& pieced) { pieced.inserted(); }
void byHiddenNamespace() { lib::wrapped(); }
`,
};

/** Edits to classes, templates and the values of pointers. */
export const CPP_TYPES: Program = {
  "parts.hpp": `struct A { A() {} A(int) {} ~A() {} void run() {} bool operator<(const A&) const { return true; } };
struct B { B() {} B(int) {} ~B() {} void run() {} bool operator<(const B&) const { return true; } };
inline int count() { return 0; }
typedef void (*Hook)();
`,
  "types.hpp": `#include "parts.hpp"
struct Shape { «virtual¦» ~Shape() {} virtual void draw(Hook) {} virtual Hook pick() { return 0; } void hide(int) {} };
using Figure = «Shape¦A»;
struct Hider : Shape { «¦using Shape::hide;» void hide() {} };
struct Heir : A { «¦using A::A;» };
struct Number { «explicit¦» Number(int) {} «¦operator int() const { return 0; }» };
struct Pair { «A first; B second;¦B second; A first;» };
struct Filled { A part«¦ = A(1)»; };
struct Table { Hook «open; Hook close¦close; Hook open»; };
struct Listener : Library { void heard() «override¦» {} };
struct Far { void act(); };
using Near = «Far¦B»;
void take(Number);
void greet(int times = «0¦count()»);
template <class T = «A¦B»> struct Box { T item; void use() { item.run(); } };
template <class T> struct Trait { static void apply() {} };
template <class T> bool less(T& one) { Trait<T>::apply(); return one < one; }
template <class T> void relay(«T¦A»& one, T&) { less(one); }
inline auto inner() { return «A¦B»(); }
inline auto outer() { return inner(); }
inline int total = «0¦count()»;
`,
  "shapes.cpp": `#include "types.hpp"
void tick() {}
void tock() {}
struct Circle : Figure { «¦~Circle() {}» B held; void draw(«Hook¦int» hook) { hook(); } Hook pick() { return «tick¦tock»; } };
void Near::act() {}
void take(Number) {}
void greet(int) {}
Table table = {tick, tock};
«¦template <> struct Trait<B> { static void apply() {} };»
void uses(B& b) { «¦relay(b, b);» «¦Box<B> box;» }
`,
  "app.cpp": `#include "types.hpp"
void mine() {}
void byDelete(Shape* shape) { delete shape; }
void byVirtualFlow(Shape& shape) { shape.draw(mine); shape.pick()(); }
void byUsing(Hider& hider) { hider.hide(1); }
void byInheritedConstructor() { Heir heir(1); }
int byConversion(Number number) { take(1); return number; }
void byAggregate() { Pair pair = {1}; }
void byInitializer() { Filled filled; }
void byTable(Table& table) { table.open(); }
void byLibraryHook() { Listener listener; }
void byAliasedOwner(Far& far) { far.act(); }
void byDefault() { greet(); }
void byTemplateDefault(Box<>& box) { box.item.run(); }
void bySpecialization() { Trait<B>::apply(); }
void byDeduction() { outer().run(); }
int byGlobal() { return total; }
`,
};

/** Edits to macros that declare, to included lists, to constraints and to what the linker prefers. */
export const CPP_MACROS: Program = {
  "macros.h": `#define GETTER(name) inline void «get¦read»_##name() { «first¦second»(); }
#define OPS(X) X(first) «¦X(second)»
#define LATE() first()
«¦#undef LATE»
void first(); void second();
template <class T> struct is_small : «std::true_type¦std::false_type» {};
`,
  "steps.def": "«STEP(first)¦STEP(second)¦»",
  "body.h": "inline void run() { helper(); }\n",
  "owner.cpp": 'static void helper() {}\n«#include "body.h"¦»\n',
  "strong.cpp": "void first() {}\nvoid second() {}\n«¦void hook() {}»\n",
  "wire.cpp": "void first(); void second();\nK_WORK_DEFINE(job, «first¦second»);\n",
  "parts.h": `struct File { «~File() {}¦» };
struct Base { «virtual¦» ~Base() {} virtual void show() {} };
struct Log : Base { File file; «void show() {}¦» };
`,
  "app.cpp": `#include "macros.h"
#include "parts.h"
GETTER(size)
#define CALL(f) f();
#define STEP(f) f();
__attribute__((weak)) void hook() {}
template <class T, std::enable_if_t<is_small<T>::value, int> = 0> void put(T) {}
void put(long) {}
void show(Base& base) { base.show(); }
void byGetter() { get_size(); }
void byList() { OPS(CALL) }
void byUndefined() { LATE(); }
void byInclude() {
#include "steps.def"
}
void byWeak() { hook(); }
void byTrait() { put(1); }
void byWork() { k_work_submit(&job); }
void byDelete(Base* base) { delete base; }
void byObject(Log& log) { show(log); }
`,
};
