require "ripper"

source = <<~'RUBY'
  # note
  class Shop < Base
    def self.total(items, rate: 1.5, &block)
      count = items.size / 2
      items.map { |item| item&.price ? :paid : 'no' }
           .grep /\A#{count}x/i
      puts <<~TEXT, %w[a b], { "k": @a, $1 => ?x }, ->(n) { n % 2r }
        one #{count}
          two
      TEXT
    end
    alias + total
  end
  =begin
  old
  =end
  __END__
  rest
RUBY
Ripper.lex(source).group_by { it[0][0] }.each_value { |tokens| puts tokens.map { |(_, column), kind, text| "#{column}#{kind[2..]}#{text.inspect}" }.join(" ") }
p Ripper.tokenize("a = [1,\n2]"), Ripper.sexp("def a("), Ripper.sexp(source).nil?, Ripper.lex("\"open").map { it[1] }
begin
  Ripper.sexp("1 +", raise_errors: true)
rescue SyntaxError => e
  p e.class
end
