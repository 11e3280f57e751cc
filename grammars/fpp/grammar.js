// The tree-sitter grammar of FPP, F Prime's modelling language: the union of all its versions since 2021.
//
// Keywords are contextual, because old models use today's keywords as bare names.
// A newline separates members wherever a member can end, and is white space everywhere else.

const SEVERITIES = ["activity high", "activity low", "command", "diagnostic", "fatal", "warning high", "warning low"];
const PATTERN_KINDS = ["command", "event", "health", "param", "telemetry", "text event", "time"];
const SPECIAL_PORT_KINDS = [
  ...["command recv", "command reg", "command resp", "event", "text event", "telemetry", "time get"],
  ...["param get", "param set", "product get", "product recv", "product request", "product send"],
];
const LOCATION_KINDS = [
  ...["component", "constant", "instance", "interface", "port", "state machine", "system", "topology", "type"],
  ...["component instance", "template", "dictionary constant", "dictionary type"],
];
const PRIMITIVE_TYPES = ["bool", "F32", "F64", "I8", "I16", "I32", "I64", "U8", "U16", "U32", "U64"];

const words = (phrase) => (phrase.includes(" ") ? seq(...phrase.split(" ")) : phrase);
const oneOf = (phrases) => choice(...phrases.map(words));
const name = ($) => field("name", $.identifier);

/** An optional `keyword value`, whose value is a field named after the keyword. */
const clause = (phrase, value) => optional(seq(words(phrase), field(phrase.replace(" ", "_"), value)));

function sequence(element, punctuation) {
  const separator = choice(punctuation, "\n");
  return optional(seq(element, repeat(seq(separator, element)), optional(separator)));
}

const queueing = ($) => [clause("priority", $._expression), optional(field("queue_full", $.queue_full))];
const block = (member) => seq("{", sequence(member, ";"), "}");
const list = (element) => seq("{", sequence(element, ","), "}");
const inParentheses = (element) => seq("(", sequence(element, ","), ")");

export default grammar({
  name: "fpp",

  word: ($) => $.identifier,

  extras: ($) => [/\s/, $.comment, $.annotation, $._line_continuation],

  inline: ($) => [
    $._data_definition,
    $._module_member,
    $._component_member,
    $._topology_member,
    $._machine_member,
    $._state_member,
  ],

  rules: {
    // An included file holds the members of whatever includes it, so the top level admits them all.
    source_file: ($) =>
      sequence(
        choice(
          $._module_member,
          $._component_member,
          $._topology_member,
          $._machine_member,
          $._state_member,
          $.packet,
          $.channel_name,
        ),
        choice(";", ","),
      ),

    // Modules

    _module_member: ($) =>
      choice(
        $._data_definition,
        $.component_definition,
        $.expansion,
        $.include,
        $.init_specifier,
        $.instance_definition,
        $.interface_definition,
        $.location,
        $.machine_definition,
        $.module_definition,
        $.port_definition,
        $.system_definition,
        $.template_definition,
        $.topology_definition,
      ),

    module_definition: ($) =>
      seq("module", field("name", choice($.identifier, alias("template", $.identifier))), block($._module_member)),

    template_definition: ($) =>
      seq("module", "template", name($), optional(inParentheses($.template_parameter)), block($._module_member)),

    template_parameter: ($) =>
      choice(
        seq("constant", name($), ":", field("type", $._type)),
        seq("instance", name($), ":", field("interface", $.qualified_name)),
        seq("type", name($)),
      ),

    expansion: ($) => seq("expand", field("template", $.qualified_name), optional(inParentheses($.template_argument))),

    template_argument: ($) =>
      choice(
        seq("constant", field("value", $._expression)),
        seq("instance", field("value", $.qualified_name)),
        seq("type", field("value", $._type)),
      ),

    include: ($) => seq("include", field("file", $.string)),

    import: ($) => seq("import", field("name", $.qualified_name)),

    location: ($) => seq("locate", oneOf(LOCATION_KINDS), $.qualified_name, "at", field("file", $.string)),

    port_definition: ($) =>
      seq("port", name($), optional($.parameters), optional(seq("->", field("returns", $._type)))),

    parameters: ($) => inParentheses($.formal_parameter),

    formal_parameter: ($) => seq(optional("ref"), name($), ":", field("type", $._type)),

    system_definition: ($) => seq("system", name($), ":", field("topology", $.qualified_name)),

    // Types and constants

    _data_definition: ($) =>
      choice($.array_definition, $.constant_definition, $.enum_definition, $.struct_definition, $.type_definition),

    array_definition: ($) =>
      seq(
        optional("dictionary"),
        seq("array", name($), "=", $.index, field("type", $._type)),
        clause("default", $._expression),
        clause("format", $.string),
      ),

    constant_definition: ($) => seq(optional("dictionary"), "constant", name($), "=", field("value", $._expression)),

    enum_definition: ($) =>
      seq(
        optional("dictionary"),
        seq("enum", name($), optional(seq(":", field("type", $._type))), list($.enum_constant)),
        clause("default", $._expression),
      ),

    enum_constant: ($) => seq(name($), optional(seq("=", field("value", $._expression)))),

    struct_definition: ($) =>
      seq(optional("dictionary"), "struct", name($), list($.struct_member), clause("default", $._expression)),

    struct_member: ($) => seq(name($), ":", optional($.index), field("type", $._type), clause("format", $.string)),

    type_definition: ($) => seq(optional("dictionary"), "type", name($), optional(seq("=", field("type", $._type)))),

    _type: ($) => choice($.primitive_type, $.string_type, $.qualified_name),

    primitive_type: () => choice(...PRIMITIVE_TYPES),

    string_type: ($) => seq("string", clause("size", $._expression)),

    // Components

    component_definition: ($) =>
      seq(field("kind", choice("active", "passive", "queued")), "component", name($), block($._component_member)),

    interface_definition: ($) => seq("interface", name($), block(choice($.general_port, $.special_port, $.import))),

    _component_member: ($) =>
      choice(
        $._data_definition,
        $.channel,
        $.command,
        $.container,
        $.event,
        $.general_port,
        $.import,
        $.include,
        $.internal_port,
        $.machine_definition,
        $.machine_instance,
        $.parameter,
        $.port_matching,
        $.record,
        $.special_port,
      ),

    general_port: ($) =>
      seq(
        choice("output", seq(field("input", $.input_kind), "input")),
        seq("port", name($), ":", optional($.index), choice("serial", field("type", $.qualified_name))),
        ...queueing($),
      ),

    special_port: ($) =>
      seq(optional(field("input", $.input_kind)), field("kind", $.special_port_kind), "port", name($), ...queueing($)),

    special_port_kind: () => oneOf(SPECIAL_PORT_KINDS),

    input_kind: () => choice("async", "guarded", "sync"),

    queue_full: () => choice("assert", "block", "drop", "hook"),

    internal_port: ($) => seq("internal", "port", name($), optional($.parameters), ...queueing($)),

    port_matching: ($) => seq("match", $.identifier, "with", $.identifier),

    command: ($) =>
      seq(
        seq(field("input", $.input_kind), "command", name($), optional($.parameters)),
        clause("opcode", $._expression),
        ...queueing($),
      ),

    event: ($) =>
      seq(
        seq("event", name($), optional($.parameters), "severity", field("severity", $.severity)),
        clause("id", $._expression),
        clause("format", $.string),
        clause("throttle", $._expression),
        clause("every", $._expression),
      ),

    severity: () => oneOf(SEVERITIES),

    channel: ($) =>
      seq(
        seq("telemetry", field("name", choice($.identifier, alias("packets", $.identifier)))),
        seq(":", field("type", $._type)),
        clause("id", $._expression),
        optional(seq("update", oneOf(["always", "on change"]))),
        clause("format", $.string),
        optional(seq("low", list($.limit))),
        optional(seq("high", list($.limit))),
      ),

    limit: ($) => seq(choice("red", "orange", "yellow"), $._expression),

    parameter: ($) =>
      seq(
        seq(optional(field("external", "external")), "param", name($), ":", field("type", $._type)),
        ...["default", "id", "set opcode", "save opcode"].map((phrase) => clause(phrase, $._expression)),
      ),

    container: ($) =>
      seq("product", "container", name($), clause("id", $._expression), clause("default priority", $._expression)),

    record: ($) =>
      seq("product", "record", name($), ":", field("type", $._type), optional("array"), clause("id", $._expression)),

    machine_instance: ($) =>
      seq("state", "machine", "instance", name($), ":", field("machine", $.qualified_name), ...queueing($)),

    // State machines

    machine_definition: ($) => seq("state", "machine", name($), optional(field("body", $.machine_body))),

    machine_body: ($) => block($._machine_member),

    _machine_member: ($) =>
      choice($._data_definition, $.action, $.choice, $.guard, $.include, $.initial, $.signal, $.state),

    action: ($) => seq("action", name($), optional(seq(":", field("type", $._type)))),

    guard: ($) => seq("guard", name($), optional(seq(":", field("type", $._type)))),

    signal: ($) => seq("signal", name($), optional(seq(":", field("type", $._type)))),

    state: ($) => seq("state", name($), optional(block($._state_member))),

    _state_member: ($) => choice($.choice, $.entry, $.exit, $.include, $.initial, $.reaction, $.state),

    choice: ($) =>
      seq("choice", name($), "{", "if", field("guard", $.identifier), $.transition, "else", $.transition, "}"),

    initial: ($) => seq("initial", $.transition),

    entry: ($) => seq("entry", $.actions),

    exit: ($) => seq("exit", $.actions),

    reaction: ($) =>
      seq(
        seq("on", field("signal", $.identifier), optional(seq("if", field("guard", $.identifier)))),
        choice($.transition, $.actions),
      ),

    transition: ($) => seq(optional($.actions), "enter", field("target", $.qualified_name)),

    actions: ($) => seq("do", list($.identifier)),

    // Instances

    instance_definition: ($) =>
      seq(
        seq("instance", name($), ":", field("component", $.qualified_name)),
        clause("base id", $._expression),
        clause("type", $.string),
        clause("at", $.string),
        ...["queue size", "stack size", "priority", "cpu"].map((phrase) => clause(phrase, $._expression)),
        optional(block($.phase)),
      ),

    phase: ($) => seq("phase", field("phase", $._expression), field("code", $.string)),

    // Before FPP 1.0, phases stood outside their instance.
    init_specifier: ($) => seq("init", field("instance", $.qualified_name), $.phase),

    // Topologies

    topology_definition: ($) =>
      seq(
        seq(optional("deployment"), "topology", name($)),
        optional(seq("implements", sequence($.qualified_name, ","))),
        block($._topology_member),
      ),

    _topology_member: ($) =>
      choice(
        $.direct_graph,
        $.import,
        $.include,
        $.instance,
        $.packet_set,
        $.pattern_graph,
        $.topology_port,
        $.unused_ports,
      ),

    instance: ($) => seq(optional(field("private", "private")), "instance", field("name", $.qualified_name)),

    direct_graph: ($) => seq("connections", name($), list($.connection)),

    connection: ($) =>
      seq(
        optional("unmatched"),
        seq(field("from", $.qualified_name), optional($.index)),
        seq("->", field("to", $.qualified_name), optional($.index)),
      ),

    pattern_graph: ($) => {
      const ends = seq(
        seq("connections", "instance", field("source", $.qualified_name)),
        optional(list(field("target", $.qualified_name))),
      );
      // Before FPP 1.0, the kind came last.
      return choice(seq(field("kind", $.pattern_kind), ends), seq(ends, "pattern", field("kind", $.qualified_name)));
    },

    unused_ports: ($) => seq("unused", list($.qualified_name)),

    pattern_kind: () => oneOf(PATTERN_KINDS),

    topology_port: ($) => seq("port", name($), "=", field("port", $.qualified_name)),

    packet_set: ($) =>
      seq(
        seq("telemetry", "packets", name($), list(choice($.packet, $.include))),
        optional(seq("omit", list($.channel_name))),
      ),

    packet: ($) =>
      seq(
        seq("packet", name($), clause("id", $._expression), "group", field("group", $._expression)),
        list(choice($.channel_name, $.include)),
      ),

    channel_name: ($) => seq(optional("."), $.identifier, repeat1(seq(".", $.identifier))),

    // Expressions

    _expression: ($) =>
      choice(
        $.array_expression,
        $.binary_expression,
        $.boolean,
        $.member_expression,
        $.negation,
        $.number,
        $.parenthesized_expression,
        alias($.identifier, $.reference),
        alias($.absolute_reference, $.reference),
        $.sizeof_expression,
        $.string,
        $.struct_expression,
        $.subscript_expression,
      ),

    binary_expression: ($) =>
      choice(
        prec.left(1, seq($._expression, choice("<<", ">>"), $._expression)),
        prec.left(2, seq($._expression, choice("+", "-"), $._expression)),
        prec.left(3, seq($._expression, choice("*", "/"), $._expression)),
      ),

    absolute_reference: ($) => seq(".", $.identifier),

    negation: ($) => prec(4, seq("-", $._expression)),

    member_expression: ($) => prec(5, seq($._expression, ".", $.identifier)),

    subscript_expression: ($) => prec(5, seq($._expression, $.index)),

    index: ($) => seq("[", $._expression, "]"),

    array_expression: ($) => seq("[", sequence($._expression, ","), "]"),

    struct_expression: ($) => list($.member_value),

    member_value: ($) => seq(name($), "=", field("value", $._expression)),

    parenthesized_expression: ($) => seq("(", $._expression, ")"),

    sizeof_expression: ($) => seq("sizeof", "(", field("type", $._type), ")"),

    // Tokens

    // A leading dot makes a name absolute.
    qualified_name: ($) => seq(optional("."), $.identifier, repeat(seq(".", $.identifier))),

    identifier: () => /\$?[A-Za-z_][A-Za-z0-9_]*/,

    boolean: () => choice("true", "false"),

    number: () => token(choice(/0[xX][0-9a-fA-F]+/, /(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?/)),

    string: () => token(choice(/"([^"\\\n]|\\.)*"/, /"""("{0,2}([^"\\]|\\(.|\n)))*"""/)),

    comment: () => /#[^\n]*/,

    annotation: () => /@[^\n]*/,

    _line_continuation: () => /\\[ \t\r]*(#[^\n]*)?\n/,
  },
});
