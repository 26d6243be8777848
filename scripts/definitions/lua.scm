(function_declaration name: [(identifier) @function (dot_index_expression field: (_) @function) (method_index_expression method: (_) @function)])
(assignment_statement
  (variable_list . name: [(identifier) @function (dot_index_expression field: (_) @function) (bracket_index_expression field: (string) @function)])
  (expression_list . value: (function_definition)))
(field name: [(identifier) (string)] @function value: (function_definition))
