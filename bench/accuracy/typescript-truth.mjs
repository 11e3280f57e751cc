// Makes call-graph truth for a TypeScript or JavaScript checkout with the compiler's checker. See docs/truth.md.
import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import { parseArgs } from "node:util";

const USAGE =
  "usage: typescript-truth.mjs --name OWNER/NAME --typescript PACKAGE [--config FILE] CHECKOUT PATHSPEC... > x.calls.json";

const method = (ts) =>
  `The checker of TypeScript ${ts.version}. Functions are those with a name, or bound to a variable or a property; ` +
  "other callbacks fold onto the function around them. call and construct: the declaration that the callee names. " +
  "virtual: each method of that name in a class declared below the receiver's type. implicit: an accessor. " +
  "indirect: the callee is a value whose type names a function. ref: a function that is named or put in an object. " +
  "Top-level code, calls on `any` and functions that come as arguments have no pairs.";

function main() {
  const text = { type: "string" };
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { name: text, typescript: text, config: text },
  });
  if (!values.name || !values.typescript || positionals.length < 2) throw new Error(USAGE);
  const ts = createRequire(import.meta.url)(resolve(values.typescript));
  if (!ts.createProgram) throw new Error(`${values.typescript} has no compiler API. Install typescript@5 there.`);
  const root = realpathSync(positionals[0]);
  const git = (...args) => execFileSync("git", ["-C", root, ...args], { encoding: "utf8", maxBuffer: 2 ** 28 });
  if (git("status", "--porcelain", "--untracked-files=no"))
    throw new Error(`${root} has changes that are not committed`);
  const paths = git("ls-files", "-z", "--", ...positionals.slice(1)).split("\0");
  const files = paths.filter((path) => /(?<!\.d)\.[cm]?[jt]sx?$/.test(path)).map((path) => join(root, path));
  if (files.length === 0) throw new Error("no source file fits the pathspecs");

  const config = resolve(root, values.config ?? "tsconfig.json");
  const { options } = ts.parseJsonConfigFileContent(
    ts.readConfigFile(config, ts.sys.readFile).config ?? {},
    ts.sys,
    dirname(config),
  );
  const program = ts.createProgram(files, {
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    ...options,
    allowJs: true,
  });
  const graph = new Graph(
    ts,
    program.getTypeChecker(),
    files.map((file) => program.getSourceFile(file)),
  );
  const truth = { repo: values.name, commit: git("rev-parse", "HEAD").trim(), method: method(ts), complete: true };
  console.log(JSON.stringify({ ...truth, ...graph.describe(root) }));
}

class Graph {
  #ts;
  #checker;
  /** The number of each function, by its node. */
  #functions = new Map();
  #classes = [];
  #pairs = new Set();

  constructor(ts, checker, files) {
    [this.#ts, this.#checker] = [ts, checker];
    const nodes = [...files];
    for (const node of nodes) node.forEachChild((child) => void nodes.push(child));
    for (const node of nodes) {
      if (ts.isClassLike(node)) this.#classes.push(node);
      if (ts.isFunctionLike(node) && node.body && this.#holderOf(node)) this.#functions.set(node, this.#functions.size);
    }
    for (const node of nodes) this.#visit(node);
  }

  describe(root) {
    const functions = [...this.#functions.keys()].map((node) => {
      const [file, holder] = [node.getSourceFile(), this.#holderOf(node)];
      const lineAt = (offset) => file.getLineAndCharacterOfPosition(offset).line + 1;
      const name = [holder.parent.name?.getText(), (holder.name ?? holder.left)?.getText() ?? "constructor"];
      return [
        relative(root, file.fileName),
        lineAt(holder.getStart()),
        lineAt(holder.end),
        name.filter(Boolean).join("."),
      ];
    });
    return { functions, calls: [...this.#pairs].map((pair) => JSON.parse(pair)) };
  }

  /** What gives a function its name. */
  #holderOf(node) {
    const ts = this.#ts;
    if (!ts.isArrowFunction(node) && !ts.isFunctionExpression(node)) return node;
    const { parent } = node;
    const isAssigned = ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
    return isAssigned || (parent.initializer === node && !ts.isParameter(parent)) ? parent : undefined;
  }

  #visit(node) {
    const ts = this.#ts;
    if (ts.isCallLikeExpression(node) && !ts.isBinaryExpression(node)) this.#call(node);
    else if (this.#functions.has(node) && ts.isObjectLiteralElement(this.#holderOf(node)))
      this.#add(node.parent, [node], "ref");
    else if (ts.isIdentifier(node) && !ts.isDeclarationName(node) && !ts.findAncestor(node, ts.isTypeNode)) {
      const whole = node.parent.name === node ? node.parent : node;
      const isCallee = ts.isCallLikeExpression(whole.parent) && calleeOf(whole.parent) === whole;
      const named = this.#namedBy(node);
      this.#add(node, named.filter(ts.isAccessor), "implicit");
      if (!isCallee && !ts.isJsxClosingElement(whole.parent))
        this.#add(
          node,
          named.filter((each) => !ts.isAccessor(each)),
          "ref",
        );
    }
  }

  #call(node) {
    const [ts, checker] = [this.#ts, this.#checker];
    const callee = calleeOf(node);
    if (!callee) return;
    const resolved = checker.getResolvedSignature(node)?.declaration;
    if (resolved && ts.isConstructorDeclaration(resolved))
      return this.#add(node, resolved.parent.members.filter(ts.isConstructorDeclaration), "construct");
    const named = this.#namedBy(callee.name ?? callee).filter((each) => !ts.isAccessor(each));
    this.#add(node, named, ts.isNewExpression(node) ? "construct" : "call");
    if (named.length === 0) this.#add(node, [resolved], "indirect");
    if (!ts.isPropertyAccessExpression(callee) || callee.expression.kind === ts.SyntaxKind.SuperKeyword) return;
    const receiver = checker.getNonNullableType(checker.getTypeAtLocation(callee.expression)).getSymbol();
    for (const derived of receiver ? this.#classes.filter((each) => this.#ancestorsOf(each).has(receiver)) : []) {
      const method = checker.getTypeAtLocation(derived).getProperty(callee.name.text);
      this.#add(
        node,
        this.#functionsOf(method).filter((each) => !named.includes(each) && !ts.isAccessor(each)),
        "virtual",
      );
    }
  }

  #ancestorsOf(declaration) {
    const ancestors = new Set();
    const pending = [declaration];
    for (const { heritageClauses = [] } of pending) {
      for (const base of heritageClauses.flatMap(({ types }) => types)) {
        const symbol = this.#checker.getTypeAtLocation(base).getSymbol();
        if (symbol && ancestors.size < ancestors.add(symbol).size) pending.push(...(symbol.declarations ?? []));
      }
    }
    return ancestors;
  }

  #namedBy(name) {
    return this.#functionsOf(this.#checker.getSymbolAtLocation(name));
  }

  #functionsOf(symbol) {
    const target =
      symbol && symbol.flags & this.#ts.SymbolFlags.Alias ? this.#checker.getAliasedSymbol(symbol) : symbol;
    const nodes =
      target?.declarations?.map((each) => each.initializer ?? each.right ?? each.parent?.right ?? each) ?? [];
    return nodes.filter((node) => this.#functions.has(node));
  }

  #add(site, callees, kind) {
    const caller = this.#functions.get(this.#ts.findAncestor(site, (node) => this.#functions.has(node)));
    for (const callee of callees.map((node) => this.#functions.get(node)))
      if (caller !== undefined && callee !== undefined) this.#pairs.add(JSON.stringify([caller, callee, kind]));
  }
}

function calleeOf(call) {
  return call.expression ?? call.tag ?? call.tagName;
}

try {
  main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
