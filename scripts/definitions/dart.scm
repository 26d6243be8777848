[(class_definition name: (_) @type) (mixin_declaration (identifier) @type) (enum_declaration name: (_) @type)
 (type_alias . (type_identifier) @type) (extension_declaration name: (_) @type) (extension_type_declaration name: (_) @type)]
[(function_signature name: (_) @function) (getter_signature name: (_) @function) (setter_signature name: (_) @function)]
[(constructor_signature "." . (identifier) @function) (factory_constructor_signature "." . (identifier) @function)
 (constant_constructor_signature "." . (identifier) @function) (redirecting_factory_constructor_signature "." . (identifier) @function . (formal_parameter_list))]
(declaration [(function_signature name: (_) @neither) (getter_signature name: (_) @neither) (setter_signature name: (_) @neither)])
((function_signature name: (_) @neither) . ";")
((getter_signature name: (_) @neither) . ";")
