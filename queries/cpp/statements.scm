; Statements and guards. src/languages/outline.ts and guards.ts explain the captures.
; The grammar sees no comments or directives: src/languages/cpp/mask/preprocess.ts reads those.

[
  (expression_statement) (return_statement) (throw_statement) (co_return_statement) (co_yield_statement)
  (break_statement) (continue_statement) (goto_statement)
  (declaration) (field_declaration) (type_definition) (alias_declaration) (using_declaration)
  (static_assert_declaration) (field_initializer) (enumerator) (template_parameter_list)
] @statement
(initializer_list (_) @statement)

(function_definition [(field_initializer_list) (compound_statement) (try_statement)] @body) @head
(class_specifier body: (_) @body) @head
(struct_specifier body: (_) @body) @head

(declaration declarator: (identifier) @binding)
(init_declarator declarator: (identifier) @binding)
(pointer_declarator declarator: (identifier) @binding)
(reference_declarator (identifier) @binding)
(array_declarator declarator: (identifier) @binding)
(parameter_declaration declarator: (identifier) @binding)
(parameter_declaration type: (_) @form declarator: (_) @declarator)
; A constant reference holds what a copy would. With `auto`, only the value says what a variable is.
(parameter_declaration (type_qualifier) type: (_) @form declarator: (reference_declarator (identifier) @declarator))
(declaration
  type: (_) @form
  declarator: [
    (identifier) @declarator (pointer_declarator) @declarator (array_declarator) @declarator
    (init_declarator declarator: (_) @declarator)
  ]
  (#not-match? @form "^auto$"))
; The value of a local constant is part of its declaration.
(declaration (type_qualifier) declarator: (init_declarator declarator: (identifier) @declarator value: (number_literal) @form))

(init_declarator declarator: (identifier) @holder value: (lambda_expression) @closure)

(enumerator name: (_) @member)
(field_declaration declarator: (field_identifier) @member)
(pointer_declarator declarator: (field_identifier) @member)
(array_declarator declarator: (field_identifier) @member)
(function_declarator declarator: [(identifier) (field_identifier)] @member)

(if_statement condition: (_) @condition consequence: (_) @when-true) @choice
(if_statement condition: (_) @condition alternative: (_) @when-false) @choice
(while_statement body: (_) @body) @head @loop
(for_statement body: (_) @body) @head @loop
(for_range_loop body: (_) @body) @head @loop
(do_statement body: (_) @when-true condition: (_) @condition) @loop
(switch_statement condition: (_) @condition body: (_) @when-true) @switch
(compound_statement (case_statement value: (_) @condition) @when-true @case) @choice
(compound_statement (case_statement "default" @condition) @when-true @case @default) @choice
(case_statement
  [
    (break_statement) (continue_statement) (return_statement) (goto_statement) (throw_statement)
    (compound_statement
      [(break_statement) (continue_statement) (return_statement) (goto_statement) (throw_statement)])
  ]) @closed
(conditional_expression condition: (_) @operand consequence: (_) @when-true)
(conditional_expression condition: (_) @operand alternative: (_) @when-false)
(binary_expression left: (_) @operand operator: "&&" right: (_) @when-true)
(binary_expression left: (_) @operand operator: "||" right: (_) @when-false)

(try_statement "try" @context body: (_) @within)
(try_statement body: (_) @within (catch_clause (parameter_list (parameter_declaration type: (_) @handler))))
(try_statement body: (_) @within (catch_clause (parameter_list "..." @handler)))
(catch_clause parameters: (_) @context body: (_) @within)

[(function_definition) (lambda_expression)] @function
[(return_statement) (co_return_statement) (throw_statement)] @exit
(goto_statement label: (_) @to) @exit
(labeled_statement label: (_) @label)
[(break_statement) (continue_statement)] @loop-exit
(expression_statement
  (call_expression function: [(identifier) (qualified_identifier)] @name) @exit
  (#match? @name "^(std::)?(abort|_?exit|_Exit|quick_exit|terminate|longjmp)$|([Ff]atal|FATAL|[Pp]anic|PANIC|^die)$"))

; What follows the first argument of `assert` only describes the failure, unless that is the description.
(expression_statement
  (call_expression function: (identifier) @name arguments: (argument_list . (_) @assertion))
  (#match? @name "([Aa]ssert|ASSERT)$") (#not-match? @assertion "^\".*\"$"))
(expression_statement
  (call_expression function: (identifier) @name
    arguments: (argument_list . [(string_literal) (concatenated_string)] . (_) @assertion))
  (#match? @name "([Aa]ssert|ASSERT)$"))
(expression_statement
  (call_expression function: (identifier) @name) @assertion
  (#match? @name "(^|_)(ASSERT_|D?CHECK($|_)|VERIFY|REQUIRE|ENSURE|RETURN_(IF|ON|NOT)|BUG_ON)"))
