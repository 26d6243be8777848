[(class_definition name: (_) @type) (trait_definition name: (_) @type) (object_definition name: (_) @type)
 (package_object name: (_) @type) (enum_definition name: (_) @type) (type_definition name: (_) @type)]
[(function_definition name: (_) @function) (function_declaration name: (_) @function)]
(function_definition name: (_) @neither (#eq? @neither "this"))
