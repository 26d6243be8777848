(function_definition name: (_) @function)
