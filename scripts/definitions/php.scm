[(class_declaration name: (_) @type) (interface_declaration name: (_) @type) (trait_declaration name: (_) @type) (enum_declaration name: (_) @type)]
(function_definition name: (_) @function)
(method_declaration name: (_) @function body: (_))
(method_declaration name: (_) @neither !body)
