(variable_declaration (identifier) @type "=" . [(struct_declaration) (enum_declaration) (union_declaration) (opaque_declaration) (error_set_declaration)])
(function_declaration name: (_) @function body: (_))
