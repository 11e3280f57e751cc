// Long or deep code must never hide a changed value.
import { expect, test } from "vitest";
import { classify } from "../../src/index.ts";
import { changeFrom, testCases } from "../support/cases.ts";

const joined = (count: number, part: (n: number) => string, joint = "\n") =>
  Array.from({ length: count }, (_, n) => part(n)).join(joint);
const SUM = " + 1".repeat(600);
const LADDER = joined(500, (n) => `   else if (a == ${n + 1}) x = ${n};`);

const DEEP_SUM = `--- a.py
 import os
 def f(a, b):
     os.system(a)   @@ preexisting
-    x = a${SUM}
+    x = b${SUM}
     os.system(x)   @@ blocks reason=value-changed
 def g(a):
     os.system(a)   @@ preexisting
`;

testCases(`
=== the first term of a very long sum changes
${DEEP_SUM}
=== the last arm of a very long ladder changes, in C
--- a.c
 void f(int a, int b) {
   int x;
   if (a == 0) x = 0;
${LADDER}
-  else x = 1;
+  else x = b;
   assert(x);   @@ blocks
 }

=== and in TypeScript
--- a.ts
 export function f(a, b) {
   let x;
   if (a == 0) x = 0;
${LADDER}
-  else x = 1;
+  else x = b;
   eval(x);   @@ blocks
 }

=== a check of forty tests stops less after an \`or\` becomes an \`and\`
--- a.py
 import os
 def check(a):
${joined(38, (n) => `     if a.k${n}: raise ValueError()`)}
-    if a.bad or a.worse: raise ValueError()
+    if a.bad and a.worse: raise ValueError()
 def run(a):
     check(a)
     os.system("x")   @@ blocks

=== a predicate of forty results is laid out otherwise
--- a.c
 static int ok(int a) {
${joined(38, (n) => `   if (a == ${n + 2}) return 0;`)}
-  if (a < 0) return 0;
-  return a < 99;
+  return a >= 0 && a < 99;
 }
 void run(int a) {
   assert(ok(a));   @@ preexisting
 }
`);

test("an edit in code that is too deep to be read is a limit", async () => {
  const { limits } = await classify({ ...changeFrom(DEEP_SUM), findings: [{ path: "a.py", line: 5 }] });
  expect(limits).toMatchObject([{ kind: "budget", path: "a.py", line: 4, message: expect.stringMatching(/deeply/) }]);
});

test("so are conditions that are too involved to be compared", async () => {
  const pairs = (joint: string) => joined(30, (n) => `(a.p${n} and a.q${n})`, joint);
  const change = changeFrom(`--- a.py
 def check(a):
     seen = [${joined(30, (n) => `a.p${n}`, ", ")}]
-    if ${pairs(" or ")}: raise ValueError()
+    if ${pairs(" or ")} and a.r: raise ValueError()
 def run(a):
     check(a)
     eval(a.text)
`);
  const { limits } = await classify({ ...change, findings: [{ path: "a.py", line: 6 }] });
  expect(limits).toMatchObject([{ kind: "budget", path: "a.py", message: expect.stringMatching(/not compared/) }]);
});

test.each(["first", "last"])("a long switch with its default %s is not", async (place) => {
  const fallback = (at: string) => (at === place ? "   default: return 2;\n" : "");
  const change = changeFrom(`--- a.c
 int step(int op, int a) {
   switch (op) {
${fallback("first")}${joined(60, (n) => `   case OP${n}: if (bad${n}(a)) return 0; return 1;`)}
-  case LAST: if (a) return 0; return 1;
+  case LAST: if (a) return 1; return 0;
${fallback("last")}   }
 }
 void run(int op, int a) {
   assert(step(op, a));
 }
`);
  const { limits, findings } = await classify({ ...change, findings: [{ path: "a.c", line: 68 }] });
  expect([limits, findings[0]?.reason]).toEqual([[], "value-changed"]);
});
