[(class name: [(constant) @type (scope_resolution name: (_) @type)]) (module name: [(constant) @type (scope_resolution name: (_) @type)])]
(assignment left: (constant) @type right: (call receiver: (constant) @_maker) (#any-of? @_maker "Struct" "Class" "Data"))
[(method name: (_) @function) (singleton_method name: (_) @function) (alias name: (_) @function)]
(call method: (identifier) @_maker arguments: (argument_list . [(simple_symbol) (string)] @function)
  (#any-of? @_maker "alias_method" "define_method" "define_singleton_method"))
