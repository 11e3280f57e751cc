; Statements. src/languages/outline.ts explains the captures. A model has no guards.

[(comment) (annotation)] @comment
; The string of a phase is C++, whose lines stand for themselves.
(_ (string) @literal !code)

[
  (include) (expansion) (template_parameter) (import) (location) (port_definition) (array_definition) (constant_definition) (type_definition)
  (enum_constant) (struct_member)
  (general_port) (special_port) (internal_port) (port_matching)
  (command) (event) (channel) (parameter) (container) (record) (machine_instance)
  (action) (guard) (signal) (choice) (initial) (entry) (exit) (reaction)
  (instance) (connection) (pattern_graph) (topology_port)
] @statement
(pattern_graph target: (_) @statement)

(instance_definition "{" @body) @head
((instance_definition) @statement (#not-match? @statement "[{]"))
