import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { mask } from "../../../src/languages/cpp/mask/index.ts";
import { check, extract } from "./support.ts";

async function outline(text: string, dialect?: string) {
  const { symbols, unparsed } = await extract(text, dialect);
  expect(unparsed).toEqual([]);
  return symbols
    .slice(1)
    .map(({ kind, qualifiedName, overload = "", visibility, declarationOnly, entryPoint }) =>
      [kind, qualifiedName + overload, visibility, declarationOnly && "declared", entryPoint].filter(Boolean).join(" "),
    );
}

describe("symbols", () => {
  it("have their kind, visibility and overload", async () => {
    expect(
      await outline(`#define LIMIT 4
        namespace db {
          class Store {
            int size = 0;
          PROTECTED:
            static int count;
          public:
            enum class Mode { Read };
            explicit operator bool() const;
            void put(const std::string& key, const int n, char buffer[]) const;
          };
          Store ::~Store() {}
          STATIC void helper(void) {}
          namespace { using Id = int; }
          extern int total;
        }
        int main() {}
        TEST_CASE("a name") {}`),
    ).toEqual([
      "macro LIMIT",
      "class db::Store",
      "field db::Store::size private",
      "variable db::Store::count protected declared",
      "type db::Store::Mode",
      "variable db::Store::Mode::Read",
      "function db::Store::operator bool()const declared",
      "function db::Store::put(const string&,int,char*)const declared",
      "function db::Store::~Store()",
      "function db::helper() internal",
      "type db::Id internal",
      "variable db::total declared",
      "function main() main",
      'function TEST_CASE("a name") test',
    ]);
  });

  it("span their template head and body, and stand on the line of their name", async () => {
    const { symbols } = await extract("// é 𝄞\r\ntemplate <class T>\r\nT\r\ntwice(T x) {\r\n  return x;\r\n}\r\n");
    expect(symbols[1]).toMatchObject({ name: "twice", startLine: 2, line: 4, endLine: 6 });
  });

  it.each([
    ["class LIB_API A final : B { LIB_API A(); };", ["class A", "function A::A() private declared"]],
    ["LIB_API const Thing *LIB_CALL find(int key) LIB_NOEXCEPT {}", ["function find(int)"]],
    ["local void *load(char FAR *name) {}", ["function load(char*)"]],
    ["EXPORT(char *) parse(int n) {}", ["function parse(int)"]],
    ['DEPRECATED("why") U32 old() REQUIRES(mutex);', ["function old() declared"]],
    ["struct S { Queue* q GUARDED_BY(m); U32 n UNUSED; };", ["class S", "field S::q", "field S::n"]],
    ["LIB_INLINE ns::A::A(int n) : n_(n) {}", ["function ns::A::A(int)"]],
    ["struct S { Q_OBJECT\n public slots: void on(); };", ["class S", "function S::on() declared"]],
    ["template <class T, ENABLE_IF(sizeof(T) > 1)> void f(T t, Opts o = {}) {}", ["function f(T,Opts)"]],
    ["typedef BOOL (WINAPI *Fn)(int); typedef int (A::*Method)();", ["type Fn", "type Method"]],
    ['extern "C" { __attribute__((weak)) void hook(void) {} }', ["function hook()"]],
  ])("are found behind the macros in %s", async (text, symbols) => {
    expect(await outline(text)).toEqual(symbols);
  });
});

describe("a syntax error", () => {
  it("costs no call around it or inside it", () =>
    check(`namespace n {
      void a() {} void b(int) {} struct S { void m() {} };
      void broken(S* s) {
        a(); //> n::a
        if if ) @ b(1); s->m() else //> n::b | n::S::m
      }
      void after() { a(); } //> n::a
      }
      void outside() { n::after(); } //> n::after`));

  it("in a function's head leaves the function, as does an old-style definition", () =>
    check({
      "a.c": `void leaf(void) {}
        int copy(from, to) char *from; char *to;
        { leaf(); } //> leaf
        int @@ odd(int n) @@ { leaf(); } //> leaf
        void f(void) { copy(0, 0); odd(1); } //> copy | odd`,
    }));

  it("is reported where it may have hidden a definition", async () => {
    const { unparsed } = await extract(
      "#if A\nnamespace a {\n#else\nvoid hidden() { target(); }\nnamespace b {\n#endif\n}",
    );
    expect(unparsed).toEqual([{ startLine: 4, endLine: 4, names: ["hidden", "target"] }]);
  });
});

const PIECES =
  `{ } ( ) [ ] < > ; , :: : * & = -> ... ~ \n \n#if \n#else\n \n#endif\n \n#define \\\n ## " ' /* */ // R"( class struct
  namespace template operator typedef enum new decltype int a B FOO_API TEST 1 é`.split(/ +/);
const soup = fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: "max" }).map((pieces) => pieces.join(" "));

describe("on any text", () => {
  it("masking moves nothing", () => {
    const lineLengths = (text: string) => text.split("\n").map((line) => line.length);
    fc.assert(
      fc.property(soup, (text) => {
        expect(lineLengths(mask(text).text)).toEqual(lineLengths(text));
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it("extraction gives plain data, with symbols in order and inside the file", async () => {
    await fc.assert(
      fc.asyncProperty(soup, async (text) => {
        const facts = await extract(text);
        expect(JSON.parse(JSON.stringify(facts))).toEqual(facts);
        const starts = facts.symbols.map(({ startLine }) => startLine);
        expect(starts).toEqual(starts.toSorted((a, b) => a - b));
        for (const { startLine, endLine } of facts.symbols) {
          expect(endLine).toBeGreaterThanOrEqual(startLine);
          expect(endLine).toBeLessThanOrEqual(text.split("\n").length);
        }
      }),
      { seed: 2, numRuns: 300 },
    );
  });
});
