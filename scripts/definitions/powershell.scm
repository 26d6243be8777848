[(class_statement . (simple_name) @type) (enum_statement . (simple_name) @type)]
[(function_statement (function_name) @function) (class_method_definition (type_literal) (simple_name) @function)]
