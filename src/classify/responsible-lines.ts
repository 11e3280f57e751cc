// A finding shows one anchor, but several changed lines may each be enough to introduce it.
import type { Analysis } from "../change/analysis.ts";
import { asSeeds } from "../change/starts/start.ts";
import { statementsAt } from "../change/statements.ts";
import { Reach } from "../graph/reach.ts";
import type { Place } from "../graph/steps.ts";
import { overlaps } from "../languages/spans.ts";
import { lazy } from "../support/collections.ts";
import type { ClassifiedFinding } from "./result.ts";
import { evidenceBesidePaths, type Question } from "./rules.ts";

interface Lines extends Place {
  readonly lastLine: number;
}

export class ResponsibleLines {
  readonly #analysis: Analysis;
  readonly #lines: Lines;

  constructor(analysis: Analysis, lines: Lines) {
    this.#analysis = analysis;
    this.#lines = lines;
  }

  answerFor({ verdict, effect, anchor, rule }: ClassifiedFinding, question: Question): boolean {
    if (verdict !== "introduced") return false;
    if (this.#hold(anchor) || (rule === 1 && this.#areOfStatement(question))) return true;
    // Whoever calls new code does not answer for what it says.
    if (effect === "written" || question.scope === "line") return false;
    if (evidenceBesidePaths(this.#analysis, question).some(({ anchor }) => this.#hold(anchor))) return true;
    return question.scope !== "local" && this.#reach().find(question.targets) !== undefined;
  }

  readonly #reach = lazy(() => {
    const starts = this.#analysis.starts().filter(({ anchor }) => this.#hold(anchor));
    return new Reach(this.#analysis.comparison.head, asSeeds(starts), this.#analysis.policy);
  });

  #hold(place: Place | null | undefined): boolean {
    const { path, line, lastLine } = this.#lines;
    return place?.path === path && line <= place.line && place.line <= lastLine;
  }

  #areOfStatement({ finding, span }: Question): boolean {
    const { path, line: startLine, lastLine: endLine } = this.#lines;
    if (finding.path !== path || !span) return false;
    const statements = statementsAt(this.#analysis.comparison.head.snapshot.outline(path).statements, span.startLine);
    return [span, ...statements].some((lines) => overlaps(lines, { startLine, endLine }));
  }
}
