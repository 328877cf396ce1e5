def show
  yield
rescue NameError, KeyError, NoMatchingPatternKeyError => e
  p e.corrections
  puts e.detailed_message(highlight: false, error_highlight: false)
end

module Billing
  class Invoice
    RATE = 1
    def initialize = @total = 1
    def customer_name = "a"
    def inspect = "invoice"
    def sum = totl
    def rate = RAET
    def own = secrte(1)
    private def secret(_) = 1
  end
end

invoice = Billing::Invoice.new
first_name = "a"
show { "a".upcse }
show { [1].frist }
show { invoice.customer_nme }
show { invoice.secrte }
show { invoice.own }
show { invoice.sum }
show { invoice.rate }
show { nil.to_z }
show { frist_name }
show { Billing::Invoce }
show { Strng }
show { File.exists?("a") }
show { Struct.new(:colour).new[:color] }
show { { name: 1, names: 2 }.fetch(:nmae) }
show { { name: 1 }.fetch("name") }
show { { "host" => 1 }.fetch("hots") }
show { { a: 1 }.fetch(:zzz) }
show { { name: 1 } => { nmae: } }
p KeyError.new("plain").detailed_message
show { raise NameError, "plain" }
begin
  1.tmies
rescue NoMethodError => e
  p e.message, e.original_message, e.detailed_message(did_you_mean: false, error_highlight: false), e.detailed_message(highlight: true, error_highlight: false)
  puts e.full_message(highlight: false, error_highlight: false)
end
