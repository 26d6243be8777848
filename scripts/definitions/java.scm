[(class_declaration name: (_) @type) (interface_declaration name: (_) @type) (enum_declaration name: (_) @type)
 (record_declaration name: (_) @type) (annotation_type_declaration name: (_) @type)]
(method_declaration name: (_) @function body: (_))
(method_declaration name: (_) @neither !body)
