[(class_interface "@interface" . (identifier) @type !category) (class_implementation "@implementation" . (identifier) @type)
 (protocol_declaration "@protocol" . (identifier) @type) (struct_specifier name: (_) @type body: (_))
 (type_definition declarator: (type_identifier) @type)]
(type_definition declarator: (function_declarator (parenthesized_declarator (_ declarator: (_) @type))))
(method_definition (method_type) . (identifier) @function)
(function_definition declarator: [(function_declarator declarator: (identifier) @function)
  (pointer_declarator declarator: (function_declarator declarator: (identifier) @function))])
; A category or an extension adds to a class.
(class_interface "@interface" . (identifier) @neither . "(")
