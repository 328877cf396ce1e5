module Abbrev
  module_function def abbrev(words, pattern = nil)
    pattern = /\A#{Regexp.escape(pattern)}/ if String === pattern
    pairs = words.flat_map { |word| word.size.downto(1).map { [word[0, it], word] } }
    counts = pairs.map(&:first).tally
    unique = pairs.select { |short, _| counts[short] == 1 }
    (unique + words.map { [it, it] }).select { |short, _| pattern.nil? || pattern.match?(short) }.to_h
  end
end

class Array
  def abbrev(pattern = nil) = Abbrev.abbrev(self, pattern)
end
