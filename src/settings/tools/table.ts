// The shape of what we know about one analyser's rules.
import type { Severity } from "../../contract/findings.ts";

export interface RuleTable {
  /** The names under which the tool reports. */
  readonly tool: RegExp;
  /** A finding that names no tool is looked up by its file: `C0114` is pylint's in Python, and nobody's in C. */
  readonly files: RegExp;
  /** What the tool stamps on all its findings alike, in one format or another. Only these give way to ours. */
  readonly blanketSeverities: readonly Severity[];
  /** What is cut from a reported id to leave the one in the table. */
  readonly affixes?: RegExp;
  /** Later groups win. */
  readonly groups: readonly RuleGroup[];
}

export interface RuleGroup {
  /** `reach` if it is a fault that running the line sets off. `local` if it is as bad whoever calls. */
  readonly scope: "reach" | "local";
  readonly severity?: Severity;
  /** Separated by white space. `#` stands for a digit, and `*` for any text. */
  readonly ids: string;
}

export const PYTHON_FILES = /\.(py[iw]?|ipynb)$/i;
export const C_FILES = /\.([ch](c|h|pp|xx|\+\+)?|[it]pp|inl|tcc|cu|cuh)$/i;
export const SCRIPT_FILES = /\.([cm]?[jt]sx?|vue|svelte|astro)$/i;
