[(struct_item name: (_) @type) (enum_item name: (_) @type) (union_item name: (_) @type) (trait_item name: (_) @type)
 (type_item name: (_) @type) (associated_type name: (_) @type)]
(function_item name: (_) @function)
; The grammar does not look inside macros.
[(macro_definition) (macro_invocation)] @unparsed
