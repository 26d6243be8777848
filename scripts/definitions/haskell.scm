[(data_type name: (name) @type) (newtype name: (name) @type) (type_synonym name: (name) @type) (class name: (name) @type)
 (type_family name: (name) @type) (data_family name: (name) @type)]
(declarations [(signature name: (variable) @clause) (signature name: (prefix_id (_) @clause))
  (signature names: (binding_list (variable) @clause))
  (function name: (variable) @clause) (bind name: (variable) @clause)])
(instance_declarations [(signature name: (variable) @clause) (function name: (variable) @clause) (bind name: (variable) @clause)
  (function name: (prefix_id (_) @clause)) (bind name: (prefix_id (_) @clause))
  (function (infix operator: [(operator) @clause (infix_id (_) @clause)]))])
