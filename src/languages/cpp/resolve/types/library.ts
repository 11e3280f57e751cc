// What the standard library does with the repository's types: containers, iterators, smart pointers and wrappers.
import {
  BOOL,
  builtin,
  type CppType,
  decayed,
  functionType,
  involvesRepository,
  library,
  OPAQUE,
  pointerTo,
  typeWith,
  UNKNOWN,
} from "./type.ts";

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

const SEQUENCES = words(
  "vector array deque list forward_list queue stack priority_queue span initializer_list valarray",
);
const SETS = words("set multiset unordered_set unordered_multiset");
const MAPS = words("map multimap unordered_map unordered_multimap");
const OWNING_POINTERS = words("unique_ptr shared_ptr auto_ptr scoped_ptr");
const POINTER_LIKE = words("unique_ptr shared_ptr auto_ptr scoped_ptr weak_ptr optional expected iterator");
const AGGREGATES = words("pair tuple variant optional expected");
const LOCKS = words("lock_guard unique_lock scoped_lock shared_lock");
const STRINGS = words("string string_view");
const STREAMS = /^[io]?(f|string)?stream$/;

const INTEGER_ALIASES: Record<string, string> = {
  int8_t: "signed char",
  uint8_t: "unsigned char",
  int16_t: "short",
  uint16_t: "unsigned short",
  int32_t: "int",
  uint32_t: "unsigned int",
  int64_t: "long",
  uint64_t: "unsigned long",
  size_t: "unsigned long",
  ssize_t: "long",
  ptrdiff_t: "long",
  intptr_t: "long",
  uintptr_t: "unsigned long",
  nullptr_t: "nullptr_t",
  "0": "0",
};

/** Standard names, so common that a namesake which a file does not include is never the one meant. */
export const UBIQUITOUS =
  words(`std string vector map set pair assert printf fprintf snprintf memcpy memset memcmp strlen
  strcmp errno stdout stderr FILE NULL cout cerr endl sizeof testing static_cast const_cast dynamic_cast reinterpret_cast`);

export function builtinAlias(name: string): CppType | undefined {
  const target = Object.hasOwn(INTEGER_ALIASES, name) ? INTEGER_ALIASES[name] : undefined;
  return target ? builtin(target) : undefined;
}

/** A type that the repository does not define. `owner` is the library type before its `::`. */
export function libraryType(name: string, args: readonly CppType[], owner?: CppType): CppType {
  const [first = UNKNOWN, second] = args;
  if (owner?.args.length) return nestedType(owner, name);
  if (/^(decay|remove_(cv|const|reference|cvref))_t$/.test(name)) return decayed(first);
  if (name === "enable_if_t") return second ?? builtin("void");
  if (name === "function") return first.kind === "function" ? first : functionType(UNKNOWN, []);
  if (name.endsWith("_t") && args.length > 0) return UNKNOWN;
  return builtinAlias(name) ?? library(name === "basic_string" ? "string" : name, ...args);
}

function nestedType(owner: CppType, name: string): CppType {
  const [first = UNKNOWN, second = UNKNOWN] = owner.args;
  if (name === "type") return libraryType(`${owner.name}_t`, owner.args);
  if (name.endsWith("iterator")) return iteratorOver(typeWith(owner, { isConst: name.startsWith("const") }));
  if (name === "size_type") return builtin("unsigned long");
  if (name === "key_type" || name === "element_type" || name === "first_type") return first;
  if (name === "mapped_type" || name === "second_type") return second;
  return /^(value_type|(const_)?reference)$/.test(name) ? elementOf(owner) : UNKNOWN;
}

/** What iterating over a library container gives. */
export function elementOf(container: CppType): CppType {
  const [first = UNKNOWN, second = UNKNOWN] = container.args;
  if (STRINGS.has(container.name)) return builtin("char");
  if (MAPS.has(container.name)) return held(container, library("pair", first, second));
  return container.args.length > 0 ? held(container, first) : OPAQUE;
}

/** What `*` and `->` give. */
export function dereferenced(type: CppType): CppType {
  const [first = UNKNOWN] = type.args;
  const isPointer = POINTER_LIKE.has(type.name) || /ptr|pointer/i.test(type.name);
  return isPointer ? typeWith(first, { reference: "&", referent: type.referent }) : resultAmong([type]);
}

/** `Sink*` for `unique_ptr<Sink>`. Any other type is left as it is. */
export function asRawPointer(type: CppType): CppType {
  const isSmart = type.kind === "library" && type.pointers === 0 && isOwningPointer(type);
  return isSmart ? pointerTo(dereferenced(type)) : type;
}

/** The type of a member, or of a call to it. */
export function libraryMember(object: CppType, name: string): CppType {
  const [first = UNKNOWN, second = UNKNOWN] = object.args;
  if (name === "first" || name === "second") return held(object, name === "first" ? first : second);
  if (/^(size|length|count|capacity|tellp|tellg)$/.test(name)) return builtin("unsigned long");
  if (/^(empty|has_value|contains|good|eof|fail)$/.test(name)) return BOOL;
  if (name === "c_str" || name === "what") return typeWith(pointerTo(builtin("char")), { isConst: true });
  if (name === "str" || name === "substr") return typeWith(library("string"), { isTemporary: true });
  if (/^c?r?(begin|end)$/.test(name)) return iteratorOver(object);
  if (name === "data") return pointerTo(elementOf(object));
  if (/^(at|operator\[\]|front|back|top|emplace_back)$/.test(name)) {
    return MAPS.has(object.name) ? held(object, second) : elementOf(object);
  }
  if (STRINGS.has(object.name)) return name.includes("find") ? builtin("unsigned long") : OPAQUE;
  if (/^(get|release)$/.test(name) && OWNING_POINTERS.has(object.name)) return pointerTo(dereferenced(object));
  if (/^(get|load|value|value_or)$/.test(name) && object.args.length > 0) return typeWith(first, { reference: "&" });
  if (name === "lock" && object.name === "weak_ptr") return library("shared_ptr", first);
  if (name === "shared_from_this") return library("shared_ptr", first);
  if (/^(insert|emplace|try_emplace|insert_or_assign)$/.test(name) && isKeyed(object)) {
    return library("pair", iteratorOver(object), BOOL);
  }
  if (/^(find|lower_bound|upper_bound|erase|insert|emplace)$/.test(name)) return iteratorOver(object);
  return resultAmong([object]);
}

/** The result of a library function. `explicit` are its template arguments. */
export function libraryResult(name: string, explicit: readonly CppType[], args: readonly CppType[]): CppType {
  const [first = UNKNOWN] = args;
  const [target = UNKNOWN] = explicit;
  if (name === "move") return typeWith(first, { reference: "&&" });
  if (/^(forward|min|max|clamp|ref|cref|as_const|exchange|next|prev)$/.test(name) && args.length > 0) return first;
  if (/^(find(_if(_not)?)?|(min|max)_element|(lower|upper)_bound|remove(_if)?)$/.test(name)) return first;
  if (name === "addressof") return pointerTo(first);
  if (/^(?:make_unique|(?:make|allocate)_shared)$/.test(name))
    return typeWith(library(`${name.slice(-6)}_ptr`, target), { isTemporary: true, referent: "exact" });
  if (name === "make_pair" || name === "make_tuple") return library(name.slice(5), ...args.map(decayed));
  if (name === "tie") return library("tuple", ...args.map((arg) => typeWith(arg, { reference: "&" })));
  if (name.endsWith("_pointer_cast")) return library("shared_ptr", target);
  if (/^(strerror|getenv|strr?chr|strstr|strdup)$/.test(name)) return pointerTo(builtin("char"));
  if (name === "to_string") return library("string");
  if (name === "strlen") return builtin("unsigned long");
  if (/^c?r?(begin|end)$/.test(name) && first.kind === "library") return iteratorOver(first);
  if (name === "get" && target.kind === "builtin" && /^\d+$/.test(target.name))
    return first.args[Number(target.name)] ?? UNKNOWN;
  if (/^(get|declval|any_cast|bit_cast)$/.test(name) && explicit.length > 0) return target;
  return name === "get_if" ? pointerTo(target) : resultAmong([...explicit, ...args]);
}

/** A library can give back one of the repository's objects only if it was told of their type. */
function resultAmong(inputs: readonly CppType[]): CppType {
  return inputs.some(involvesRepository) ? UNKNOWN : OPAQUE;
}

/** The types whose objects live and die with an object of this library type. */
export function ownedBy(type: CppType): readonly CppType[] {
  if (AGGREGATES.has(type.name)) return type.args;
  if (MAPS.has(type.name)) return type.args.slice(0, 2);
  if (OWNING_POINTERS.has(type.name)) return type.args.slice(0, 1).map((arg) => typeWith(arg, { reference: "" }));
  return (SEQUENCES.has(type.name) && type.name !== "span") || SETS.has(type.name) ? type.args.slice(0, 1) : [];
}

/** Those that are copied and compared along with it, which is not so for what a smart pointer owns. */
export function valuesIn(type: CppType): readonly CppType[] {
  return type.kind === "library" && type.pointers === 0 && !isOwningPointer(type) ? ownedBy(type) : [];
}

/** `std::vector all{first}`, `std::span view{all}` or `std::lock_guard lock(mutex)`. */
export function withDeducedArguments(type: CppType, given: readonly CppType[]): CppType {
  const [first] = given;
  if (type.kind !== "library" || type.args.length > 0 || !first) return type;
  if (isLock(type) || AGGREGATES.has(type.name)) return typeWith(type, { args: given.map(decayed) });
  if (!SEQUENCES.has(type.name) && !SETS.has(type.name)) return type;
  const isRange = first.kind === "library" && first.args.length > 0 && !isOwningPointer(first);
  return typeWith(type, { args: [decayed(isRange ? elementOf(first) : first)] });
}

export const isKeyed = ({ name }: CppType) => MAPS.has(name) || SETS.has(name);
export const isMap = ({ name }: CppType) => MAPS.has(name);
export const isOwningPointer = ({ name }: CppType) => OWNING_POINTERS.has(name);
export const isLock = ({ name }: CppType) => LOCKS.has(name);
export const isString = ({ name }: CppType) => STRINGS.has(name);
export const isStream = ({ name }: CppType) => STREAMS.test(name);

/** Whether a library's constructor could make a `to` of a `from`. */
export function libraryConverts(from: CppType, to: CppType): boolean {
  if (to.kind !== "library" || to.pointers > 0 || to.name === "va_list") return false;
  if (isString(to)) return isString(from) || (from.name === "char" && from.pointers === 1);
  return /optional|variant|span|_ptr|expected/.test(to.name) || !isWellKnown(to);
}

/** Whether constructing a container from these arguments fills it with default elements. */
export function constructsElements({ name }: CppType, args: readonly CppType[]): boolean {
  if (name === "vector") return args.length === 1 && args[0]?.kind === "builtin";
  return name === "array" || (name === "pair" && args.length === 0);
}

/** A variable that the repository does not define. */
export function libraryVariable(name: string, isStandard: boolean): CppType {
  if (/^c(out|err|log)$/.test(name)) return library("ostream");
  return isStandard || name === "endl" ? OPAQUE : UNKNOWN;
}

/** By convention a library's classes are in lower case, and its names for numbers and pointers are not. */
export function couldBeAlias({ kind, name }: CppType): boolean {
  return kind === "library" && name !== "FILE" && !/^[a-z](?!.*_(t|type)$)(?!int|char|long|short)/.test(name);
}

/** Whether the conversions of this library type are known, so that a mismatch rules an overload out. */
export function isWellKnown(type: CppType): boolean {
  return [SEQUENCES, SETS, MAPS, POINTER_LIKE, AGGREGATES, STRINGS].some((set) => set.has(type.name)) || isStream(type);
}

function iteratorOver(container: CppType): CppType {
  return library("iterator", elementOf(container));
}

function held(container: CppType, element: CppType): CppType {
  return typeWith(element, {
    isConst: element.isConst || (container.isConst && element.pointers === 0),
    isTemporary: false,
  });
}
