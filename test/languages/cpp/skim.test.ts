import { expect, test } from "vitest";
import { skim } from "../../../src/languages/cpp/skim.ts";
import { wordsOf } from "../../../src/languages/text.ts";

const keeps = (text) => wordsOf(skim(text)).includes("wanted");

test.each([
  ["a call in a body", "void f() { if (x) { wanted(); } }"],
  ["a comment", "// wanted\n/* wanted */ int x;"],
  ["a string", 'const char *s = "wanted";'],
  ["the type of a parameter", "void f(wanted &a, wanted* b, wanted c);"],
  ["a qualifier", "void wanted::f() {}"],
  ["an included path", "#include <wanted.h>"],
])("skimming drops %s", (_, text) => expect(keeps(text)).toBe(false));

test.each([
  ["braces in literals and comments", `void f() { g("{", '{'); /* { */ // {\n } void wanted();`],
  ["separators in a number", "void f() { g({1'000}, 'x'); } void wanted();"],
  ["branches that each open the body", "#if A\nvoid f(int) {\n#else\nvoid f() {\n#endif\n}\nvoid wanted();"],
  ["a body that is never closed", "void f() { {\nvoid wanted() {}"],
  ["a local class", "void f() { struct Local : Base { void wanted() {} }; }"],
  ["a local class with an attribute", "void f() { struct alignas(8) Local { void wanted() {} }; }"],
  ["parameters that a macro wraps", "typedef void (API *wanted) OF((int));"],
  ["a macro in a body", "void f() {\n#define wanted 1\n}"],
  ["a decorated class", "class API(1) Outer { void wanted(); };"],
  ["a raw string", 'auto s = R"(/*)"; void wanted();'],
])("skimming keeps a name despite %s", (_, text) => expect(keeps(text)).toBe(true));
