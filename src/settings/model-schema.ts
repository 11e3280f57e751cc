// The shape of a library model in the settings. `languages/models.ts` says what each part means.
import { z } from "zod";
import { ENTRY_POINT_KINDS } from "../languages/facts.ts";
import {
  AUTHENTICATIONS,
  CONSTRAINT_KINDS,
  INPUT_KINDS,
  isOperand,
  type LibraryModel,
  SINK_KINDS,
} from "../languages/models.ts";
import { LANGUAGES } from "../languages/registry.ts";

const name = z.string().regex(/\S/, "Give a name");
const byName = <Value extends z.ZodType>(value: Value) => z.record(name, value).optional();
const operand = z
  .string()
  .refine(isOperand, "Write a parameter, self, held, decorated or 'text', then .name, [], () or @registry");
const maybe = operand.optional();
const registry = z.string().regex(/^[\w-]+$/, "Use letters, digits and hyphens");
const kind = z.enum(ENTRY_POINT_KINDS);
const authenticates = z.enum(AUTHENTICATIONS).optional().describe("It admits anyone who is known, or only some.");
const prevents = z.literal("forgery").optional().describe("It refuses forged requests, whoever sends them.");

const functionModel = z
  .strictObject({
    parameters: z.array(name).readonly().optional().describe("The leading parameters, without the receiver."),
    returns: maybe.describe("The value of the program's that it returns."),
    makes: name.optional().describe("The library class of which it returns an object."),
    holds: maybe.describe("What that object keeps."),
    calls: maybe.describe("The callbacks and overrides that it runs."),
    forwards: maybe.describe("Those that get its own arguments as they stand."),
    passes: z.array(operand).readonly().optional().describe("What it passes to its callbacks, by position."),
    registers: z
      .strictObject({ registry, key: operand, callback: operand, sender: maybe })
      .optional()
      .describe("It stores a callback under a key."),
    fires: z
      .array(
        z.strictObject({
          registry,
          key: maybe,
          sender: maybe,
          method: name.optional(),
          forwards: z.literal(true).optional(),
        }),
      )
      .readonly()
      .optional()
      .describe("It runs the callbacks that were stored under a key."),
    serves: z
      .strictObject({
        kind,
        callback: maybe,
        name: maybe,
        renames: z.literal(true).optional(),
        methods: maybe,
        guards: maybe,
        isHoisted: z.literal(true).optional(),
        alias: maybe,
        bound: maybe,
      })
      .optional()
      .describe("It makes an entry point, mounts a router, or without a callback makes one."),
    converts: z.literal(true).optional().describe("What it serves gets only the arguments that fit their annotations."),
    requests: z.strictObject({ url: operand, method: operand }).optional().describe("It is a test client's request."),
    authenticates,
    waivedBy: maybe.describe("The argument that turns that check off, unless it is false."),
    prevents,
    exempts: z
      .literal([true, "forgery"])
      .optional()
      .describe("As a decorator, it lifts the default checks, or that for forged requests."),
    guards: maybe.describe("As a decorator, it applies these checks in place of the default ones."),
    attaches: maybe.describe("What it has called later; as a decorator, whenever the function runs."),
    injects: maybe.describe("As a parameter's default or annotation, it has this called for the argument."),
    marks: name.optional().describe("As a decorator, it makes a method a member of this name too."),
    relates: z
      .strictObject({ name: operand, suffix: z.string().optional(), makes: name.optional() })
      .optional()
      .describe("As a field, it gives the class that it holds a property that leads back."),
  })
  .meta({ id: "functionModel" });

const classModel = z.strictObject({
  extends: z.array(name).readonly().optional().describe("The library classes from which it inherits."),
  methods: byName(functionModel),
  properties: byName(functionModel),
  hooks: z.string().optional().describe("The overrides that the library may run at any time."),
  isFound: z.literal(true).optional().describe("The library makes each subclass in the modules that it imports."),
  isRecord: z.literal(true).optional().describe("Handing the class on does not construct it."),
  handlers: byName(z.string()).describe("The methods that are entry points, each with its HTTP method and path."),
  serves: kind.optional().describe("Being defined makes a subclass an entry point of this kind."),
  authenticates,
  prevents,
  enforcedBy: name.optional().describe("The keyword of its constructor that turns that check off when false."),
  decides: z.string().optional().describe("The overrides whose result says whether a caller may pass."),
  guards: maybe.describe("The checks that run before a handler."),
  defaultGuards: registry.optional().describe("The registry of the checks for a class that names none."),
  admits: z.string().optional().describe("The HTTP methods that it lets through unchecked, as a guard."),
  validates: z
    .strictObject({ into: name, by: name, from: name.optional(), takes: name.optional(), skips: name.optional() })
    .optional()
    .describe(
      "It checks input against its fields: what holds the result, the overrides that check too, whose fields it takes, and the lists of those taken and left out.",
    ),
});

export const MODEL_SCHEMA: z.ZodType<LibraryModel> = z.strictObject({
  library: name,
  language: z.enum(LANGUAGES.map((language) => language.name)),
  functions: byName(functionModel).describe("By qualified names, with spaces between; `*` stands for any text."),
  classes: byName(classModel),
  objects: byName(name).describe("The library's own objects, each with its class."),
  proxies: byName(name).describe("Objects that stand for modules of the program, each with the ends of their names."),
  settings: byName(registry).describe("Globals that hold dotted paths, each with the registry that those enter."),
  tables: byName(registry).describe(
    "Dictionaries of callbacks, as `Class.attribute`, each with the registry that its entries enter.",
  ),
  imports: byName(z.string()).describe("Globals that list modules to import, each with the submodules imported too."),
  inputs: byName(z.enum(INPUT_KINDS)).describe(
    "What is outside input: a name, `Class.field`, `Class.method(parameter)` or `@registry(parameter)`.",
  ),
  sinks: byName(z.enum(SINK_KINDS)).describe("The functions to which outside input must not come unchecked."),
  constraints: byName(z.enum(CONSTRAINT_KINDS)).describe(
    "What a type, a validator, a `keyword=`, a `keyword=True` or a path's `<converter>` demands of input.",
  ),
});
