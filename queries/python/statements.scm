; Statements and guards. src/languages/outline.ts and guards.ts explain the captures.

(comment) @comment
(string) @literal

[
  (expression_statement) (return_statement) (raise_statement) (assert_statement) (delete_statement)
  (import_statement) (import_from_statement) (future_import_statement) (type_alias_statement)
  (global_statement) (nonlocal_statement) (pass_statement) (break_statement) (continue_statement)
] @statement
(list (_) @statement)
(set (_) @statement)
(tuple (_) @statement)
(dictionary (_) @statement)
(import_from_statement name: (_) @statement)

(function_definition body: (_) @body) @head
(class_definition body: (_) @body) @head
(with_statement body: (_) @body) @head
(except_clause (block) @body) @head

(assignment left: (identifier) @binding)
(as_pattern_target (identifier) @binding)
(aliased_import alias: (identifier) @binding)
(import_statement name: (dotted_name . (identifier) @binding))
(import_from_statement name: (dotted_name (identifier) @binding))
(parameters (identifier) @binding)
(typed_parameter . (identifier) @binding)
(default_parameter name: (identifier) @binding)
(typed_default_parameter name: (identifier) @binding)
; A default such as `Query(…)` is left to be compared as a value.
(default_parameter name: (_) @declarator value: (_) @form (#not-match? @form "^[A-Z][A-Za-z]*[(]"))
(typed_default_parameter name: (_) @declarator value: (_) @form (#not-match? @form "^[A-Z][A-Za-z]*[(]"))
(import_from_statement module_name: (_) @origin name: (_) @declarator)
(import_statement name: (_) @origin @declarator)

(if_statement condition: (_) @condition consequence: (_) @when-true) @choice
(if_statement condition: (_) @condition consequence: (_) @unless) @choice
(if_statement (elif_clause condition: (_) @condition consequence: (_) @when-true)) @choice
(if_statement (elif_clause condition: (_) @condition) @unless) @choice
(while_statement body: (_) @body) @head @loop
(for_statement body: (_) @body) @head @loop
(match_statement subject: (_) @condition body: (_) @when-true)
(block (case_clause (case_pattern) @condition consequence: (_) @when-true @case @closed)) @choice
(case_clause (case_pattern) @pattern consequence: (_) @default (#eq? @pattern "_"))
(case_clause guard: (_) @condition consequence: (_) @when-true)
(decorated_definition (decorator) @condition definition: (function_definition) @when-true)
(decorated_definition
  (decorator) @condition definition: (class_definition) @when-true
  (#not-match? @condition "^@([a-z_]+[.])?(dataclass|define|frozen|s|final|unique|total_ordering|runtime_checkable)([(]|$)"))
(except_clause value: (_) @condition (block) @when-true)
(conditional_expression (_) @when-true "if" . (_) @operand)
(conditional_expression (_) @operand . "else" (_) @when-false)
(list_comprehension body: (_) @when-true [(for_in_clause) (if_clause)] @operand)
(set_comprehension body: (_) @when-true [(for_in_clause) (if_clause)] @operand)
(dictionary_comprehension body: (_) @when-true [(for_in_clause) (if_clause)] @operand)
(generator_expression body: (_) @when-true [(for_in_clause) (if_clause)] @operand)
(boolean_operator left: (_) @operand operator: "and" right: (_) @when-true)
(boolean_operator left: (_) @operand operator: "or" right: (_) @when-false)

(try_statement "try" @context body: (_) @within)
(try_statement body: (_) @within (except_clause value: (_) @handler))
(try_statement body: (_) @within (except_clause "except" @handler . ":"))
(finally_clause "finally" @context (block) @within)
(with_statement (with_clause) @context body: (_) @within)
((with_statement (with_clause (with_item value: (call function: (_) @name arguments: (argument_list (_) @handler)))) body: (_) @within)
  (#match? @name "(^|[.])suppress$"))

(function_definition) @function
[(return_statement) (raise_statement)] @exit
[(break_statement) (continue_statement)] @loop-exit
(expression_statement
  (call function: (_) @name) @exit
  (#match? @name "^((sys|os)[.])?(_?exit|abort|quit)$"))
(assert_statement . (_) @assertion)
