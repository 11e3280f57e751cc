// The builtins and containers that hand their arguments on, in ways that a model cannot put into words.
import type { ExpressionId } from "../../detail.ts";
import type { Contents } from "../allocations.ts";
import { type Call, keywordOf } from "../calls.ts";
import type { Flow } from "../flow.ts";
import { includeFetched } from "../reflection.ts";
import { words } from "../standard-library.ts";
import {
  type AbstractValue,
  CUT_VALUE,
  isObject,
  type Key,
  SCALAR_VALUE,
  UNKNOWN_VALUE,
  unknownFrom,
  type ValueCell,
} from "../values.ts";

interface LibraryCall {
  readonly flow: Flow;
  readonly out: ValueCell;
  readonly call: Call;
  argument(index: number): ValueCell;
}

type Builtin = (context: LibraryCall) => void;

/** By dotted name. `.name` is a method of any library object, and `name()` what that function returns. */
export const BUILTINS = new Map<string, Builtin>(
  Object.entries<Builtin>({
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
  }).flatMap(([names, builtin]) => [...words(names)].map((name) => [name, builtin] as const)),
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

function rowsOf(flow: Flow, columns: readonly ValueCell[]): AbstractValue {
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
