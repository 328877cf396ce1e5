module Shout
  refine String do
    def shout = "#{upcase}!"
    def twice = [1, 2].map { shout }.join
    def length = super + 100
    def exist = File.exist?(self)
  end

  refine Integer do
    def /(other) = quo(other)
    def word = "n".shout
  end

  refine Enumerable do
    def mean = sum.fdiv(count)
  end

  refine File.singleton_class do
    def shouted(name) = basename(name).shout
  end
end

module Helpers
  def blank? = strip.empty?
end

module Blank
  refine(String) { import_methods Helpers }
end

def early = ("a".shout rescue "not yet")

class Scoped
  using Blank
  def check(text) = text.blank?
end
p Scoped.new.check(" "), (" ".blank? rescue "outside")

using Shout
def late = "b".shout

p early, late, "a".twice, "abc".length, "abc".size, 1 / 2, 3.word, [1, 2].mean, (1..4).mean, File.shouted("a/b"), "none".exist
p %w[a b].map(&:shout), "c".send(:shout), "d"&.shout, "a".respond_to?(:shout), String.method_defined?(:shout)
p Shout.refinements.size, Shout.refinements[0], Shout.refinements[0].target, Module.used_modules
p((using String rescue $!))
def inside = using(Blank)
p((inside rescue $!))
