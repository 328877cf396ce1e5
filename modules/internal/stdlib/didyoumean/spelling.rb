module DidYouMean
  module Levenshtein
    def self.distance(from, to)
      row = (0..to.size).to_a
      from.each_char.with_index(1) do |a, i|
        above, row = row, [i]
        to.each_char.with_index { |b, j| row << [row[j] + 1, above[j + 1] + 1, above[j] + (a == b ? 0 : 1)].min }
      end
      row.last
    end
  end

  module Jaro
    def self.distance(one, other)
      short, long = one.size > other.size ? [other.chars, one.chars] : [one.chars, other.chars]
      reach, taken = [long.size / 2 - 1, 0].max, []
      shared = short.select.with_index do |char, i|
        at = ([i - reach, 0].max..i + reach).find { long[it] == char && !taken[it] }
        at && taken[at] = char
      end
      return 0 if shared.empty?
      count, swaps = shared.size.to_f, shared.zip(taken.compact).count { |a, b| a != b } / 2
      (count / short.size + count / long.size + (count - swaps) / count) / 3
    end
  end

  module JaroWinkler
    def self.distance(one, other)
      jaro = Jaro.distance(one, other)
      prefix = one.chars.first(4).zip(other.chars).take_while { |a, b| a == b }.size
      jaro > 0.7 ? jaro + prefix * 0.1 * (1 - jaro) : jaro
    end
  end

  class SpellChecker
    def initialize(dictionary:)
      @dictionary = dictionary
    end

    def correct(input)
      typed = plain(input)
      alike = @dictionary.select { it.to_s != input.to_s && JaroWinkler.distance(plain(it), typed) >= (typed.size > 3 ? 0.834 : 0.77) }
      alike = alike.sort_by { JaroWinkler.distance(it.to_s, typed) }.reverse
      mistyped = alike.select { Levenshtein.distance(plain(it), typed) <= (typed.size / 4.0).ceil }
      return mistyped unless mistyped.empty?
      alike.select { Levenshtein.distance(plain(it), typed) < [typed.size, plain(it).size].min }.first(1)
    end

    private

    def plain(word) = word.to_s.downcase.delete("@")
  end
end
