import { expect, test } from "vitest";
import { classify } from "../../src/index.ts";
import { changeFrom } from "../support/cases.ts";

test("a definition under another condition is a limit, if code names it", async () => {
  const change = changeFrom(`--- CMakeLists.txt
-if(BOARD STREQUAL "a")
+if(BOARD MATCHES "a|b")
   add_definitions(-DUSE_DMA -DUNUSED)
 endif()
--- a.c
 #ifdef USE_DMA
 void dma(void) {}
 #endif`);
  const { status, limits } = await classify({ ...change, findings: [{ path: "a.c", line: 2 }] });
  expect(status).toBe("partial");
  expect(limits).toMatchObject([{ path: "CMakeLists.txt", line: 1, message: expect.stringContaining("USE_DMA") }]);
});
