import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { scratchDir } from "../../support/repo.ts";
import { altered, classified, FINDINGS, repeated, written } from "./support.ts";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

const sample = await classified(Object.values(FINDINGS));
let browser: Browser | undefined;

beforeAll(async () => {
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  if (executablePath) browser = await chromium.launch({ executablePath, args, timeout: 0 });
});
beforeEach(({ skip }) => skip(!executablePath, "the HTML report is tested in Chromium: put `chromium` on the PATH"));
afterAll(() => browser?.close());

/** Opens the report from a file. The test fails if the page logs anything, throws, or asks for anything else. */
async function open(classification, options = {}) {
  const file = join(scratchDir(), "report.html");
  writeFileSync(file, (await written("html", classification)).text);
  const page = await browser.newPage(options);
  page.setDefaultTimeout(100_000);
  const trouble = [];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => request.isNavigationRequest() || trouble.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(trouble).toEqual([]);
  });
  await page.goto(pathToFileURL(file).href);
  return { page, trouble, texts: (selector) => page.locator(selector).allTextContents() };
}

test("draws the path from the change to the finding, with its source", async () => {
  const { page, texts } = await open(sample);
  expect(await texts(".overview .box")).toEqual(["api.handle", "store.put", "store.grow"]);
  expect(await texts(".hop")).toEqual(["calls store.put", "calls store.grow"]);
  expect(await texts(".line.marked")).toEqual(["4+    store.put(x)", "2     grow(x)", "5     assert x < 10"]);
  expect(await texts(".caveats li")).toEqual([expect.stringContaining("/usr/include/string.h:9 Elsewhere")]);

  await page.getByText("May divide by zero").click();
  expect(await texts(".stop.deleted .line.marked")).toEqual(["-    if x == 0:", "-        return 0"]);
  expect(await texts("article section li")).toEqual(["@org/owners"]);
});

test("filters by verdict, tag, doubt and text", async () => {
  const { page, texts } = await open(sample);
  const after = async (filter) => {
    await page.locator(`.filter.${filter}`).click();
    return texts(".row .message");
  };
  expect(await after("introduced")).toEqual(["Aborts", "May divide by zero", "Prints"]);
  expect(await after("future-work")).toEqual([]);
  expect(await texts("main")).toEqual(["No finding matches the filters."]);
  expect(await after("preexisting")).toEqual(["Old assertion"]);
  expect(await after("must-fix")).toEqual(["Aborts", "May divide by zero", "Old assertion"]);
  await page.getByRole("searchbox").fill("ASSERT handle");
  expect(await texts(".row .message")).toEqual(["Aborts"]);
  await page.getByRole("searchbox").fill("");
  expect(await after("uncertain")).toEqual(["May divide by zero"]);
});

test("moves by keyboard, and the address leads back to the same finding", async () => {
  const { page, texts } = await open(sample);
  for (const key of ["j", "ArrowDown", "j", "j", "k"]) await page.keyboard.press(key);
  expect(await texts("article h2")).toEqual(["Prints"]);
  await page.reload();
  expect(await texts("article h2")).toEqual(["Prints"]);
});

test("folds thousands of findings under their cause, opens them a page at a time, and searches them all", async () => {
  const findings = repeated(5000, (i) => ({ ...sample.result.findings[2], message: `Number ${i}.` }));
  const { page, texts } = await open(altered(sample, { findings }));
  expect(await texts(".cause > *")).toEqual(["api.py:4", "+ store.put(x)", "5000 must fix"]);
  expect(await page.locator(".row").count()).toBe(5);
  await page.getByText("Show 4995 more").click();
  expect(await texts("article h2")).toEqual(["Number 5."]);
  expect(await page.locator(".row").count()).toBe(200);
  await page.getByText("Show more (4800 left)").click();
  expect(await page.locator(".row").count()).toBe(400);
  await page.getByRole("searchbox").fill("4999.");
  expect(await texts("article h2")).toEqual(["Number 4999."]);
});

test("follows the reader's colour scheme", async () => {
  const { page } = await open(sample, { colorScheme: "dark" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe("rgb(18, 21, 27)");
  await page.emulateMedia({ colorScheme: "light" });
  expect(await background()).toBe("rgb(255, 255, 255)");
});

test("markup in a finding is shown as text, and the policy would stop it anyway", async () => {
  const message = '</script><!--<script><img src="x.png" onerror="console.log(1)">';
  const { page, texts, trouble } = await open(await classified([{ ...FINDINGS.direct, message }]));
  expect(await texts("article h2")).toEqual([message]);
  expect(await page.locator("img").count()).toBe(0);

  const violated = await page.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        new Image().src = "x.png";
      }),
  );
  expect(violated).toBe("img-src");
  await page.close();
  trouble.length = 0;
});
