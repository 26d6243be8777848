(class_declaration declaration_kind: ["class" "struct" "enum" "actor"] name: (type_identifier) @type)
[(protocol_declaration name: (type_identifier) @type) (typealias_declaration "typealias" . (type_identifier) @type)
 (associatedtype_declaration "associatedtype" . (type_identifier) @type)]
(function_declaration "func" . _ @function)
(_ [(init_declaration "init" @function body: (_)) (deinit_declaration "deinit" @function)])
(class_body (subscript_declaration "subscript" @function))
