// Small random programs over integers, which can be run here and printed as C or as Python.

export type Expression =
  | number
  | string
  | { operator: "+" | "-" | "<"; left: Expression; right: Expression }
  | { callee: number; args: Expression[] };

export type Statement =
  | { assign: string; value: Expression }
  | { probe: number; value: Expression }
  | { when: Expression; body: Statement[]; otherwise: Statement[] }
  | { twice: Statement[] }
  | { result: Expression };

/** Each function takes `a` and `b`, and calls only those before it. */
export type Program = Statement[][];

const NAMES = ["a", "b", "c", "d", "shared"];
const FUNCTIONS = 3;

export function randomProgram(below: (limit: number) => number): Program {
  let probes = 0;
  return Array.from({ length: FUNCTIONS }, (_, index) => {
    const value = () => randomExpression(below, index);
    const block = (depth: number): Statement[] =>
      Array.from({ length: depth === 0 ? 5 : 2 }, (): Statement => {
        const kind = below(depth < 2 ? 8 : 6);
        if (kind < 4) return { assign: NAMES[below(NAMES.length)], value: value() };
        if (kind < 6) return { probe: probes++, value: NAMES[below(NAMES.length)] };
        if (kind === 7) return { twice: block(depth + 1) };
        const when = { operator: "<", left: NAMES[below(4)], right: below(5) } as const;
        return { when, body: [...block(depth + 1), ...(below(3) ? [] : [{ result: value() }])], otherwise: block(2) };
      });
    return [...block(0), { probe: probes++, value: "c" }, { result: value() }];
  });
}

export function randomExpression(below: (limit: number) => number, callees: number): Expression {
  const leaf = () => (below(3) ? NAMES[below(NAMES.length)] : below(5));
  if (callees > 0 && below(3) === 0) return { callee: below(callees), args: [leaf(), leaf()] };
  return below(2) ? leaf() : { operator: below(2) ? "+" : "-", left: leaf(), right: leaf() };
}

export function statementsIn(body: Statement[]): Statement[] {
  return body.flatMap((each) => [
    each,
    ...statementsIn("when" in each ? [...each.body, ...each.otherwise] : "twice" in each ? each.twice : []),
  ]);
}

/** For each probe, the values that it sees when the last function is run on some arguments. */
export function observe(program: Program) {
  const seen = new Map<number, Set<number>>();
  let shared = 0;
  const call = (index: number, a: number, b: number) => {
    const locals = { a, b, c: 0, d: 0 };
    const evaluate = (it: Expression): number => {
      if (typeof it !== "object") return typeof it === "number" ? it : it === "shared" ? shared : locals[it];
      if ("callee" in it) return call(it.callee, evaluate(it.args[0]), evaluate(it.args[1]));
      const [left, right] = [evaluate(it.left), evaluate(it.right)];
      return it.operator === "+" ? left + right : it.operator === "-" ? left - right : Number(left < right);
    };
    const run = (body: Statement[]): number | undefined => {
      for (const each of body) {
        let result: number | undefined;
        if ("result" in each) result = evaluate(each.result);
        else if ("when" in each) result = run(evaluate(each.when) ? each.body : each.otherwise);
        else if ("twice" in each) result = run(each.twice) ?? run(each.twice);
        else if ("probe" in each) seen.set(each.probe, (seen.get(each.probe) ?? new Set()).add(evaluate(each.value)));
        else if (each.assign === "shared") shared = evaluate(each.value);
        else locals[each.assign] = evaluate(each.value);
        if (result !== undefined) return result;
      }
    };
    return run(program[index]) as number;
  };
  for (let input = 0; input < 49; input++) {
    shared = 0;
    call(FUNCTIONS - 1, (input % 7) - 1, Math.floor(input / 7) - 1);
  }
  return seen;
}

/** `prefix` keeps the programs of one repository apart. `renamed` gives locals other names. */
export function print(program: Program, language: "c" | "py", prefix: string, renamed: Record<string, string> = {}) {
  const isC = language === "c";
  const name = (it: string) => (it === "shared" ? `${prefix}_shared` : (renamed[it] ?? it));
  const text = (it: Expression): string => {
    if (typeof it !== "object") return typeof it === "number" ? String(it) : name(it);
    if ("callee" in it) return `${prefix}_f${it.callee}(${it.args.map(text).join(", ")})`;
    return `${text(it.left)} ${it.operator} ${text(it.right)}`;
  };
  const simple = (line: string) => (isC ? `${line};` : line);
  const block = (head: string, lines: string[]) => [
    `${head}${isC ? " {" : ":"}`,
    ...lines.map((line) => `    ${line}`),
    ...(isC ? ["}"] : []),
  ];
  const lines = (body: Statement[]): string[] =>
    body.flatMap((each) => {
      if ("result" in each) return simple(`return ${text(each.result)}`);
      if ("probe" in each) return simple(`probe(${each.probe}, ${text(each.value)})`);
      if ("assign" in each) return simple(`${name(each.assign)} = ${text(each.value)}`);
      if ("twice" in each) return block(isC ? "for (int i = 0; i < 2; i++)" : "for _ in (0, 1)", lines(each.twice));
      return [...block(`if (${text(each.when)})`, lines(each.body)), ...block("else", lines(each.otherwise))];
    });
  const type = isC ? "int " : "";
  const functions = program.flatMap((body, index) =>
    block(`${isC ? "int" : "def"} ${prefix}_f${index}(${type}${name("a")}, ${type}${name("b")})`, [
      ...(isC ? [] : [`global ${name("shared")}`]),
      ...["c", "d"].map((local) => simple(`${type}${name(local)} = 0`)),
      ...lines(body),
    ]),
  );
  return `${[simple(`${type}${name("shared")} = 0`), ...functions].join("\n")}\n`;
}
