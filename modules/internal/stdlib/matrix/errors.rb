module ExceptionForMatrix
  class ErrDimensionMismatch < StandardError
    def initialize(detail = nil) = super(detail || "Dimension mismatch")
  end

  class ErrNotRegular < StandardError
    def initialize(detail = nil) = super(detail || "Not Regular Matrix")
  end

  class ErrOperationNotDefined < StandardError
    def initialize(operator, left, right) = super("Operation(#{operator}) can't be defined: #{left} op #{right}")
  end

  private def number(element) = element.__send__(:__number__)
end
