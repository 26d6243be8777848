(call target: (identifier) @_keyword (arguments . (alias) @type) (#any-of? @_keyword "defmodule" "defprotocol"))
(call target: (identifier) @_keyword
  (arguments . [(identifier) @function (call target: (identifier) @function)
                (binary_operator left: [(identifier) @function (call target: (identifier) @function)] operator: "when")])
  (#any-of? @_keyword "def" "defp" "defdelegate" "defguard" "defguardp") (#not-eq? @function "unquote"))
(unary_operator operand: (call target: (identifier) @_keyword
  (arguments (binary_operator left: [(identifier) @type (call target: (identifier) @type)])))
  (#any-of? @_keyword "type" "typep" "opaque"))
