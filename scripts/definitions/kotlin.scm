[(class_declaration name: (_) @type) (object_declaration name: (_) @type) (companion_object name: (_) @type)
 (type_alias type: (identifier) @type)]
(function_declaration name: (_) @function)
