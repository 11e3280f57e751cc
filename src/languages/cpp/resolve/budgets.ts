// The budgets for which no guess can make up. Running out of one is reported with the symbol being resolved.

export const MAX_NESTED_QUESTIONS = 64;
export const MAX_STEPS = 20_000;
export const MAX_NESTED_DEDUCTIONS = 6;
export const MAX_TYPE_SIZE = 256;
export const MAX_ANCESTORS = 256;
export const MAX_GENERATED_CALLS = 5_000;
export const MAX_NESTED_MACROS = 64;
export const MAX_EXPANSIONS = 20_000;
/** A macro that is expanded this deep in an expression leaves room on the stack for the deepest body. */
export const MAX_EXPANSION_DEPTH = 200;
export const MAX_PLACES = 2_000;

const MESSAGES = {
  questions: `Aliases and template arguments were followed through only ${MAX_NESTED_QUESTIONS} nested look-ups, and ${MAX_STEPS} in all.`,
  deductions: `The type of \`auto\` was deduced through only ${MAX_NESTED_DEDUCTIONS} functions or variables.`,
  typeSize: `A type of more than ${MAX_TYPE_SIZE} parts was taken as unknown.`,
  ancestors: `Only ${MAX_ANCESTORS} bases of a class were followed.`,
  generatedCalls: `Only ${MAX_GENERATED_CALLS} compiler-generated functions were followed for one object.`,
  macros: `Macros were expanded only ${MAX_NESTED_MACROS} deep, ${MAX_EXPANSIONS} times, and within ${MAX_EXPANSION_DEPTH} levels of expressions.`,
  places: `A function pointer was traced through only ${MAX_PLACES} places.`,
};

export type Budget = keyof typeof MESSAGES;
/** A bit for each budget. */
export type Budgets = number;

const BUDGETS = Object.keys(MESSAGES) as Budget[];

export function bitOf(budget: Budget): Budgets {
  return 1 << BUDGETS.indexOf(budget);
}

export function messagesFor(exhausted: Budgets): string[] {
  return BUDGETS.filter((budget) => exhausted & bitOf(budget)).map((budget) => MESSAGES[budget]);
}
