// The entry point of a pool thread.
import { loadGrammars } from "../languages/grammars.ts";
import { LANGUAGES } from "../languages/registry.ts";
import { type Extraction, extract } from "./extraction.ts";

export interface Job {
  readonly content: Uint8Array;
  readonly language: string;
  readonly dialect: string;
}

export default async function extractAll(jobs: readonly Job[]): Promise<Extraction[]> {
  const grammars = await loadGrammars();
  return jobs.map((job) => {
    const language = LANGUAGES.find(({ name }) => name === job.language);
    if (!language) throw new Error(`no language is named ${job.language}`);
    return extract(job.content, language, job.dialect, grammars);
  });
}
