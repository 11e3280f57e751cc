; Statements and guards. src/languages/outline.ts and guards.ts explain the captures.

(comment) @comment
; Formatters add and drop these: semicolons, trailing commas, and the brackets in `(x) =>`.
";" @comment
[
  (arguments "," @comment . ")") (formal_parameters "," @comment . ")") (array "," @comment . "]")
  (object "," @comment . "}") (object_pattern "," @comment . "}") (named_imports "," @comment . "}")
]
(arrow_function parameters: (formal_parameters ["(" ")"] @comment))
[(string) (regex) (string_fragment)] @literal

[(return_statement) (throw_statement) (break_statement) (continue_statement) (import_statement)] @statement
[(expression_statement) (lexical_declaration) (variable_declaration) (type_alias_declaration)] @statement
[(public_field_definition) (method_signature) (abstract_method_signature) (function_signature) (decorator)] @statement
(export_statement !declaration) @statement
[(array (_) @statement) (object (_) @statement) (object_type (_) @statement) (interface_body (_) @statement)]
[(enum_body (_) @statement) (named_imports (_) @statement) (export_clause (_) @statement) (object_pattern (_) @statement)]
[(jsx_opening_element) (jsx_self_closing_element) (jsx_closing_element) (jsx_attribute)] @statement
(jsx_element [(jsx_expression) (jsx_text)] @statement)

[(arrow_function body: (statement_block) @block) (function_expression body: (_) @block) (generator_function body: (_) @block)]
[(method_definition body: (_) @block) (class body: (_) @block)]
([
  (variable_declarator value: (arrow_function body: (_) @block @statement))
  (public_field_definition value: (arrow_function body: (_) @block @statement))
] (#not-match? @block "^[{]"))
(type_alias_declaration
  value: [(object_type) @block (intersection_type (object_type) @block) (generic_type (type_arguments (object_type) @block))])

[
  (function_declaration body: (_) @body) (generator_function_declaration body: (_) @body)
  (method_definition body: (_) @body) (class_declaration body: (_) @body) (abstract_class_declaration body: (_) @body)
  (interface_declaration body: (_) @body) (catch_clause body: (_) @body)
] @head

(variable_declarator name: (identifier) @binding)
[(required_parameter pattern: (identifier) @binding) (optional_parameter pattern: (identifier) @binding)]
[(shorthand_property_identifier_pattern) @binding (pair_pattern value: (identifier) @binding) (array_pattern (identifier) @binding)]
[(import_clause (identifier) @binding) (namespace_import (identifier) @binding)]
[(import_specifier alias: (_) @binding) (import_specifier !alias name: (_) @binding)]
(variable_declarator name: (identifier) @declarator type: (_) @form)
[(required_parameter pattern: (identifier) @declarator type: (_) @form) (optional_parameter pattern: (identifier) @declarator type: (_) @form)]
(required_parameter pattern: (identifier) @declarator value: (_) @form)
(import_statement
  (import_clause [(identifier) @declarator (namespace_import) @declarator (named_imports (_) @declarator)])
  source: (string (_) @origin))

[(property_signature name: (_) @member) (public_field_definition name: (_) @member) (enum_assignment name: (_) @member)]

(if_statement condition: (_) @condition consequence: (_) @when-true) @choice
(if_statement condition: (_) @condition alternative: (_) @when-false) @choice
[(while_statement body: (_) @body) (for_statement body: (_) @body) (for_in_statement body: (_) @body)] @head @loop
(do_statement body: (_) @when-true condition: (_) @condition) @loop
(switch_statement value: (_) @condition body: (_) @when-true) @switch
(switch_body (switch_case value: (_) @condition) @when-true @case) @choice
(switch_body (switch_default "default" @condition) @when-true @case @default) @choice
(switch_body
  (_
    [
      (break_statement) (continue_statement) (return_statement) (throw_statement)
      (statement_block [(break_statement) (continue_statement) (return_statement) (throw_statement)])
    ]) @closed)
(ternary_expression condition: (_) @operand consequence: (_) @when-true)
(ternary_expression condition: (_) @operand alternative: (_) @when-false)
(binary_expression left: (_) @operand operator: "&&" right: (_) @when-true)
(binary_expression left: (_) @operand operator: ["||" "??"] right: (_) @when-false)

(try_statement "try" @context body: (_) @within)
(try_statement body: (_) @within (catch_clause "catch" @handler))
[(catch_clause "catch" @context body: (_) @within) (finally_clause "finally" @context body: (_) @within)]

[
  (function_declaration) (generator_function_declaration) (method_definition)
  (function_expression) (generator_function) (arrow_function)
] @function
[(return_statement) (throw_statement)] @exit
[(break_statement) (continue_statement)] @loop-exit
(expression_statement (call_expression function: (_) @name) @exit (#eq? @name "process.exit"))
(expression_statement
  (call_expression function: (_) @name arguments: (arguments . (_) @assertion))
  (#match? @name "^(assert([.]ok)?|invariant)$"))
