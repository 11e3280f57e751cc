// XML reports: Checkstyle, cppcheck, and linters' JUnit.

import { SaxesParser } from "saxes";
import type { Finding } from "../../contract/findings.ts";
import { DiffreachError } from "../../support/errors.ts";
import { createFindings, type Draft } from "./draft.ts";
import { Field, preview } from "./field.ts";
import { severityOf } from "./severity.ts";

export function readXml(text: string, sourceName: string): Finding[] {
  const root = parseXml(text, sourceName);
  const read = READER_BY_ROOT.get(root.name);
  if (read) return createFindings(read(root));
  throw new DiffreachError(
    `${sourceName} is XML with the root ${preview(root.name)}, which is not a known report`,
    "Ask the analyser for Checkstyle XML or SARIF.",
  );
}

interface Element {
  readonly name: string;
  readonly attributes: Field;
  readonly children: Element[];
}

/** saxes expands no custom entities and fetches nothing. */
function parseXml(text: string, sourceName: string): Element {
  const parser = new SaxesParser();
  const document: Element = { name: "", attributes: new Field({}, sourceName), children: [] };
  const open = [document];
  parser.on("opentag", ({ name, attributes }) => {
    const element = { name, attributes: new Field(attributes, `${sourceName}, line ${parser.line}`), children: [] };
    open.at(-1)?.children.push(element);
    open.push(element);
  });
  parser.on("closetag", () => open.pop());
  parser.on("error", ({ message }) => {
    throw new DiffreachError(
      `${sourceName}, line ${parser.line}: the XML is not valid: ${preview(message.replace(/^\d+:\d+: /, ""))}`,
      "Check that the report was written to its end, and that no other output was mixed into it.",
    );
  });
  parser.write(text).close();
  return document.children[0] ?? document;
}

function childrenOf(element: Element, name: string): Element[] {
  return element.children.filter((child) => child.name === name);
}

function readCheckstyle(root: Element): Draft[] {
  return childrenOf(root, "file").flatMap((file) =>
    childrenOf(file, "error")
      .filter(({ attributes }) => attributes.get("severity").value !== "ignore")
      .map(({ attributes }) => ({
        path: file.attributes.get("name").required("the path of a file").text(),
        line: attributes.get("line").integer(),
        column: attributes.get("column").integer(),
        ruleId: attributes.get("source").text(),
        message: attributes.get("message").text(),
        severity: severityOf(attributes.get("severity").text()),
      })),
  );
}

function readCppcheck(root: Element): Draft[] {
  const [errors] = childrenOf(root, "errors");
  if (!errors) throw root.attributes.error("has no <errors> element", "Run cppcheck with --xml-version=2.");
  return childrenOf(errors, "error")
    .filter(({ attributes }) => attributes.get("id").value !== "checkersReport")
    .map((error) => {
      // The fault comes first, then the steps that lead to it, last step first.
      const [fault, ...steps] = childrenOf(error, "location").map(({ attributes }) => ({
        path: attributes.get("file").text(),
        line: attributes.get("line").integer(),
        column: attributes.get("column").integer(),
        message: attributes.get("info").text(),
      }));
      return {
        ...fault,
        ruleId: error.attributes.get("id").text(),
        message: error.attributes.get("msg").text(),
        severity: severityOf(error.attributes.get("severity").text()),
        tool: "cppcheck",
        trace: steps.reverse(),
      };
    });
}

/** JUnit has no standard for places. semgrep gives each case a `file`; ruff names the suite after it. */
function readJunit(root: Element): Draft[] {
  const suites = root.name === "testsuite" ? [root] : childrenOf(root, "testsuite");
  return suites.flatMap((suite) =>
    childrenOf(suite, "testcase").flatMap(({ attributes, children }) =>
      children
        .filter(({ name }) => name === "failure" || name === "error")
        .map((failure) => ({
          path: attributes.get("file").or(suite.attributes.get("name")).text(),
          line: attributes.get("line").required("a line number, or ask the analyser for SARIF").integer(),
          column: attributes.get("column").integer(),
          ruleId: attributes
            .get("name")
            .text()
            ?.replace(/^org\.ruff\./, ""),
          message: failure.attributes.get("message").text(),
          severity: severityOf(failure.attributes.get("type").text()),
        })),
    ),
  );
}

const READER_BY_ROOT = new Map([
  ["checkstyle", readCheckstyle],
  ["results", readCppcheck],
  ["testsuites", readJunit],
  ["testsuite", readJunit],
]);
