// Guards past the bounds of an outline are known only by a digest. That must never hide the loss of one.
import { testCases } from "../support/cases.ts";

const lines = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join("\n");

testCases(`
=== the outermost of forty conditions around an exit is narrowed
--- a.c
 int f(int a, int b) {
-  if (a > 0)
+  if (a > 5)
${lines(39, (n) => `   if (b != ${n})`)}
     return 0;
   return 1 / a;   @@ blocks reason=guard-changed
 }

=== the first of forty labels that fall into one case is replaced
--- a.c
 int f(int a) {
   switch (a) {
-  case 100:
+  case 0:
${lines(39, (n) => `   case ${n + 1}:`)}
     return 1 / a;   @@ blocks reason=guard-changed
   case 200:
     return 2 / a;   @@ preexisting
   }
 }

=== a late assertion at the top level does not make up for one that a function lost
--- a.py
${lines(40, (n) => ` assert level != ${n}`)}
+assert size
 def f(size):
-    assert size
     return 1 / size   @@ blocks reason=guard-changed
 def g(size):
     return 2 / size   @@ preexisting
`);
