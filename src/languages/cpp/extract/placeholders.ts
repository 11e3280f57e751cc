// `void put(std::integral auto n)` is short for `template <std::integral T> void put(T n)`.
import type { CppParameter } from "../detail.ts";
import { conceptApplied } from "../spelling.ts";

const PLACEHOLDER = /^(const )?(.*?) ?\bauto\b/;

export interface Unabbreviated {
  readonly parameters: readonly CppParameter[];
  readonly templateParameters: readonly CppParameter[];
  readonly constraints: readonly string[];
}

/** Undefined if no parameter is `auto`. */
export function unabbreviated(written: readonly CppParameter[], isVariadic: boolean): Unabbreviated | undefined {
  if (!written.some(({ type }) => type.includes("auto"))) return undefined;
  const templateParameters: CppParameter[] = [];
  const constraints: string[] = [];
  const parameters = written.map((parameter, index) => {
    const [placeholder, qualifier = "", concept = ""] = PLACEHOLDER.exec(parameter.type) ?? [];
    if (!placeholder) return parameter;
    const [name, isPack] = [`auto_${index}`, isVariadic && index === written.length - 1];
    templateParameters.push({ name, type: "", ...(isPack && { isPack }) });
    if (!isPack) constraints.push(...conceptApplied(concept, name));
    return { ...parameter, type: qualifier + name + parameter.type.slice(placeholder.length) };
  });
  return templateParameters.length > 0 ? { parameters, templateParameters, constraints } : undefined;
}
