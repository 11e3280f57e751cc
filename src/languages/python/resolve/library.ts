// What library code gives back. Most of it is opaque; the functions that hand on their arguments are modelled.
import { type ExpressionId, UNKNOWN } from "../detail.ts";
import type { Contents } from "./allocations.ts";
import { type Call, keywordOf } from "./calls.ts";
import type { Flow } from "./flow.ts";
import { identityOf } from "./libraries/evident.ts";
import { includeResult, invocationOf } from "./libraries/operands.ts";
import { includeFetched } from "./reflection.ts";
import { isStandard, SCALAR_TYPES, words } from "./standard-library.ts";
import {
  CUT_VALUE,
  isObject,
  type Key,
  type LibraryValue,
  SCALAR_VALUE,
  UNKNOWN_VALUE,
  unknownFrom,
  type Value,
  type ValueCell,
} from "./values.ts";

/** Each stands for a kind of library, where the exact name no longer matters. */
const [STANDARD, MODELLED, THIRD_PARTY] = ["builtins", "modelled", "library"];

/** Classes that exist to hold the program's own objects. The empty name is a base that could not be resolved. */
const HOLDER = /^(?:threading\.local|types\.SimpleNamespace|argparse\.Namespace|collections\.namedtuple|)$/;

export function attributeOfLibrary(flow: Flow, name: string): Value {
  if (HOLDER.test(name)) return UNKNOWN_VALUE;
  return flow.pool.library("member", isStandard(name) ? STANDARD : isModelled(flow, name) ? MODELLED : THIRD_PARTY);
}

/** What iterating or indexing takes out of a library's object. Only a model can say that it is none of ours. */
export function partOfLibrary(flow: Flow, name: string): Value {
  return isModelled(flow, name) ? flow.pool.library("result", MODELLED) : UNKNOWN_VALUE;
}

export function isModelled({ program }: Flow, name: string): boolean {
  return name === MODELLED || program.catalog.isModelled(name);
}

export function includeLibraryCall(flow: Flow, out: ValueCell, callee: LibraryValue, call: Call): void {
  const { form, name } = callee;
  const spelled = call.unit.spelling(call.callee);
  const invocation = invocationOf(flow, callee, call);
  if (invocation && includeResult(flow, out, invocation)) return;
  const model = MODELS.get(form === "named" ? name : form === "member" ? `.${spelled}` : `${name}()`);
  if (model) model({ flow, out, call, argument: (index) => flow.of(call.unit, call.positional[index] ?? UNKNOWN) });
  else out.add(opaqueResult(flow, callee, call));
}

/** A constructor gives a library object. A function may give back one of the repository's, unless it is known not to. */
function opaqueResult(flow: Flow, { form, name, model }: LibraryValue, call: Call): Value {
  const { pool } = flow;
  const last = form === "named" ? name.slice(name.lastIndexOf(".") + 1) : call.unit.spelling(call.callee);
  if (model) return pool.library("result", MODELLED);
  if (form === "named") {
    if (name.startsWith("builtins.") && (SCALAR_TYPES.has(last) || SCALAR_MAKERS.has(last))) return SCALAR_VALUE;
    if (flow.program.catalog.hasIdentity(name)) return pool.libraryObject(name, undefined, identityOf(call));
    if (/^[A-Z]/.test(last) || HOLDER.test(name) || MODELS.has(`${name}()`)) return pool.library("result", name);
  }
  if (isModelled(flow, name)) return pool.library("result", MODELLED);
  const mayBeOurs = !isStandard(name) || (FETCHERS.has(last) && !name.startsWith("os."));
  return mayBeOurs ? UNKNOWN_VALUE : pool.library("result", STANDARD);
}

const SCALAR_MAKERS = words(
  "len repr ascii format hash id isinstance issubclass hasattr callable any all ord chr hex bin oct round input",
);
const FETCHERS = words(`get get_nowait pop popleft result run run_until_complete load loads eval reduce import_module
  __import__ __new__ __getitem__ __getattribute__ setdefault values items gather wait_for to_thread vars globals locals sum`);

interface LibraryCall {
  readonly flow: Flow;
  readonly out: ValueCell;
  readonly call: Call;
  argument(index: number): ValueCell;
}

type Model = (context: LibraryCall) => void;

const MODELS = new Map<string, Model>(
  Object.entries<Model>({
    [`builtins.staticmethod builtins.classmethod builtins.abs copy.copy copy.deepcopy copy.replace dataclasses.replace
      functools.partial functools.partialmethod functools.update_wrapper functools.wraps() functools.cache
      functools.lru_cache() weakref.proxy types.MappingProxyType types.MethodType`]: ({ out, argument }) =>
      out.include(argument(0)),
    [`builtins.list builtins.tuple builtins.set builtins.frozenset builtins.sorted builtins.reversed builtins.iter
      collections.deque itertools.islice itertools.cycle weakref.WeakSet queue.Queue asyncio.Queue`]: (context) =>
      collect(context, context.call.positional.slice(0, 1)),
    "builtins.filter itertools.takewhile itertools.dropwhile itertools.filterfalse": (context) =>
      collect(context, context.call.positional.slice(1)),
    "itertools.chain": (context) => collect(context, context.call.positional),
    "itertools.chain.from_iterable": ({ flow: { containers }, out, argument }) =>
      out.add(containers.listOf(containers.elementsOf(containers.elementsOf(argument(0))))),
    "builtins.dict collections.OrderedDict weakref.WeakValueDictionary weakref.WeakKeyDictionary": makeDictionary,
    "collections.defaultdict": makeDefaultDictionary,
    "builtins.next builtins.anext builtins.min builtins.max random.choice heapq.heappop": pickElement,
    "builtins.enumerate": ({ flow, out, argument }) =>
      out.add(rowsOf(flow, [flow.just(SCALAR_VALUE), flow.containers.elementsOf(argument(0))])),
    "builtins.zip itertools.zip_longest itertools.product": zip,
    "builtins.map": mapElements,
    "builtins.type": typeOfArgument,
    "builtins.super": makeSuper,
    "builtins.getattr": ({ flow, out, call }) => includeFetched(flow, out, call),
    "contextlib.closing contextlib.nullcontext": ({ flow, out, argument }) =>
      out.add(flow.containers.listOf(argument(0))),
    "weakref.ref": ({ out, argument }) => out.add({ kind: "callable", returns: argument(0) }),
    ".enter_context .enter_async_context": ({ flow, out, argument }) =>
      argument(0).each((manager) => out.include(flow.containers.entered(manager))),
    ".__new__ builtins.object.__new__": ({ flow, out, argument }) => includeMade(flow, out, argument(0)),
    "dataclasses.field": makeField,
  }).flatMap(([names, model]) => [...words(names)].map((name) => [name, model] as const)),
);

function collect({ flow, out, call }: LibraryCall, sources: readonly ExpressionId[]): void {
  const fill = (items: ValueCell) => {
    for (const source of sources) items.include(flow.containers.elementsOf(flow.of(call.unit, source)));
  };
  out.add(flow.allocations.allocate(call.unit, call.id, "list", { items: fill }));
}

function makeDictionary({ flow, out, call, argument }: LibraryCall): void {
  const fill = (part: ValueCell, position: 0 | 1, key?: Key) => {
    if (call.positional.length > 0) {
      argument(0).each((source) => {
        if (key !== undefined && source.kind === "container" && source.keys)
          part.include(flow.containers.item(source, key));
        else flow.containers.includeMapped(part, source, position);
      });
    }
    for (const [name, value] of call.keywords ?? []) {
      if (position === 0) part.add(SCALAR_VALUE);
      else if (name === "**") part.add(UNKNOWN_VALUE);
      else if ((key ?? name) === name) part.include(flow.of(call.unit, value));
    }
  };
  const contents: Contents = {
    keys: (part) => fill(part, 0),
    items: (part) => fill(part, 1),
    entry: (part, key) => fill(part, 1, key),
  };
  out.add(flow.allocations.allocate(call.unit, call.id, "dict", contents));
}

function makeDefaultDictionary({ flow, out, call, argument }: LibraryCall): void {
  const made = flow.cell((values) => includeMade(flow, values, argument(0), call));
  out.add(flow.allocations.allocate(call.unit, call.id, "dict", { items: (items) => items.include(made) }));
}

function makeField({ flow, out, call }: LibraryCall): void {
  const [fallback, factory] = [keywordOf(call, "default"), keywordOf(call, "default_factory")];
  if (fallback !== undefined) out.include(flow.of(call.unit, fallback));
  if (factory !== undefined) includeMade(flow, out, flow.of(call.unit, factory), call);
}

/** What library code gets by calling a factory. With `call`, a builtin container counts as created there. */
function includeMade(flow: Flow, out: ValueCell, factories: ValueCell, call?: Call): void {
  factories.each((factory) => {
    const type = factory.kind === "library" ? /^builtins\.(list|set|dict)$/.exec(factory.name)?.[1] : undefined;
    if (factory.kind === "class") out.add(flow.pool.object("instance", factory.definition, factory.orSubclass));
    else if (factory.kind === "function") flow.results.includeReturned(out, factory);
    else if (type && call)
      out.add(
        flow.allocations.allocate(call.unit, call.id, type === "dict" ? type : "list", {
          items: () => {},
          isDefault: true,
        }),
      );
    else
      out.add(
        factory.kind === "library"
          ? flow.pool.library("result", factory.name)
          : factory.kind === "overrides"
            ? CUT_VALUE
            : unknownFrom(factory),
      );
  });
}

function pickElement({ flow, out, call, argument }: LibraryCall): void {
  const [, ...others] = call.positional;
  const comparesArguments = others.length > 0 && /^(?:min|max)$/.test(call.unit.spelling(call.callee));
  out.include(comparesArguments ? argument(0) : flow.containers.elementsOf(argument(0)));
  for (const other of others) out.include(flow.of(call.unit, other));
}

function zip({ flow, out, call }: LibraryCall): void {
  const columns = call.positional.map((id) => flow.containers.elementsOf(flow.of(call.unit, id)));
  const [only] = columns;
  const isSpread = only && call.unit.expression(call.positional[0]).kind === "spread";
  out.add(isSpread ? flow.containers.listOf(flow.just(flow.containers.listOf(only))) : rowsOf(flow, columns));
}

function rowsOf(flow: Flow, columns: readonly ValueCell[]): Value {
  return flow.containers.listOf(flow.just(flow.containers.tupleOf(columns)));
}

function mapElements({ flow, out, argument }: LibraryCall): void {
  out.add(flow.containers.listOf(flow.cell((items) => includeMade(flow, items, argument(0)))));
}

function typeOfArgument({ flow, out, call, argument }: LibraryCall): void {
  if (call.positional.length !== 1) out.add(UNKNOWN_VALUE);
  else
    argument(0).each((value) =>
      out.add(
        value.kind === "instance" ? flow.pool.object("class", value.definition, value.orSubclass) : unknownFrom(value),
      ),
    );
}

function makeSuper({ flow, out, call, argument }: LibraryCall): void {
  const name = call.unit.expression(call.callee);
  let method = name.kind === "name" ? call.unit.definition(name.scope) : undefined;
  while (method && !method.owner) method = method.parent;
  if (call.positional.length === 0 && method?.owner) {
    out.add(flow.pool.super(method.owner, flow.pool.object(method.scope.receiver ?? "class", method.owner, true)));
    return;
  }
  argument(0).each((start) =>
    argument(1).each((receiver) =>
      out.add(
        start.kind === "class" && isObject(receiver)
          ? flow.pool.super(start.definition, receiver)
          : unknownFrom(start.kind === "class" ? receiver : start),
      ),
    ),
  );
}
