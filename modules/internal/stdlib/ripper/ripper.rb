class Ripper
  # Stands for a node of a syntax tree, which is left out. Any use of it raises.
  class Absent < BasicObject
    def method_missing(*) = ::Kernel.raise(::NotImplementedError, "Ripper's tree is not available here: Ripper.sexp only tells valid source from invalid, so use Ripper.lex")
    def ==(_other) = method_missing
  end
  private_constant :Absent

  class << self
    def lex(source, _filename = "-", line = 1, raise_errors: false)
      source = source.read unless String === source
      __check__(source) if raise_errors
      Lexer.new(source, line).tokens
    end

    def tokenize(...) = lex(...).map(&:last)

    def sexp(source, _filename = "-", _line = 1, raise_errors: false)
      __check__(String === source ? source : source.read)
      [Absent.new, Absent.new]
    rescue SyntaxError
      raise if raise_errors
    end
  end
end
