import { testCases } from "../../support/cases.ts";

testCases(`
=== semicolons, trailing commas and an arrow's brackets are layout
--- a.ts
-export const load = name => {
-  return read(name, [1, 2])
-}
+export const load = (name) => {
+  return read(
+    name,
+    [1, 2,],
+  );
+};
 function read(name, parts) {
   return eval(name);   @@ introduced cosmetic=true
 }

=== a comma between arguments is not
--- a.ts
 export function load(name) {
-  return read(name, -1);
+  return read(name -1);
 }
 function read(name, parts) {
   return eval(name);   @@ introduced cosmetic=false
 }
`);
