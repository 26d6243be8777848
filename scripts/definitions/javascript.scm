(class_declaration name: (_) @type)
(class name: (_) @type)
[(function_declaration name: (_) @function) (generator_function_declaration name: (_) @function)]
(method_definition name: [(property_identifier) (private_property_identifier)] @function)
(variable_declarator name: (identifier) @function value: [(arrow_function) (function_expression) (generator_function)])
(pair key: [(property_identifier) (string)] @function value: [(arrow_function) (function_expression) (generator_function)]
  (#not-eq? @function "value"))
; Babel writes each method so.
(pair key: (_) @_key value: (function_expression name: (_) @function) (#eq? @_key "value"))
(assignment_expression left: [(identifier) @function (member_expression property: (_) @function)]
  right: [(arrow_function) (function_expression) (generator_function)] (#not-eq? @function "exports"))
(class_body (_ (property_identifier) @function (arrow_function)))
(class_body (_ (private_property_identifier) @function (arrow_function)))
(return_statement (function_expression name: (_) @function))
(assignment_expression left: (_) @_target right: (function_expression name: (_) @function) (#eq? @_target "module.exports"))
