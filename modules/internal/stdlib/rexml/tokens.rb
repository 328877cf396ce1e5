# The productions of XML 1.0 for names and references, as pieces of regexps. Other
# libraries build their own patterns from them.
module REXML
  module XMLTokens
    starts = ':A-Z_a-z\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u02FF\u0370-\u037D\u037F-\u1FFF\u200C-\u200D\u2070-\u218F' \
      '\u2C00-\u2FEF\u3001-\uD7FF\uF900-\uFDCF\uFDF0-\uFFFD\u{10000}-\u{EFFFF}'
    NAME_START_CHAR = "[#{starts}]"
    NAME_CHAR = "[#{starts}\\-\\.0-9\\u00B7\\u0300-\\u036F\\u203F-\\u2040]"
    NAME = "(#{NAME_START_CHAR}#{NAME_CHAR}*)"
  end

  module Parsers
    class BaseParser
      NCNAME_STR = "[[:alpha:]_][-[:alnum:]._]*"
      UNAME_STR = "(?:#{NCNAME_STR}:)?#{NCNAME_STR}"
      REFERENCE_RE = /&(?:([\w:][-\w.:]*);|#\d+;|#x[0-9a-fA-F]+;)/
    end
  end
end
