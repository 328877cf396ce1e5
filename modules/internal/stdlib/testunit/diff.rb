module Test
  module Unit
    # A value as a failure shows it: as pp does, but with a hash's keys in order and followed by arrows.
    class Shown
      def self.text(value) = new(value).pretty_inspect.chomp

      def initialize(value, outer = [])
        @value, @outer = value, outer
      end

      def pretty_print(q)
        return q.pp(@value) unless Hash === @value || Array === @value
        return q.text(Hash === @value ? "{...}" : "[...]") if @outer.any? { it.equal?(@value) }
        return q.group(1, "[", "]") { q.seplist(@value) { q.pp(inner(it)) } } if Array === @value
        q.group(1, "{", "}") { q.seplist(keys) { |key| q.group { entry(q, key) } } }
      end

      private

      def inner(value) = Shown.new(value, @outer + [@value])

      def keys
        @value.keys.sort
      rescue ArgumentError
        @value.keys
      end

      def entry(q, key)
        q.pp(inner(key))
        q.text("=>")
        q.group(1) do
          q.breakable("")
          q.pp(inner(@value[key]))
        end
      end
    end

    # Compares texts line by line, and points at the characters that differ in lines that are alike.
    module Diff
      ALIKE = 0.75
      WIDTH = 78
      # Longer texts take too long to compare.
      MAX_BYTES = 8000

      class << self
        def readable(old, new) = lines(old.lines(chomp: true), new.lines(chomp: true)).join("\n")
        def folded_readable(old, new) = readable(*[old, new].map { it.gsub(/.{#{WIDTH}}(?=.)/o) { |part| "#{part}\n" } })

        # What follows a failure's message, which is nothing if the diff would only repeat it.
        def report(old, new)
          text = [old, new].all? { it.bytesize < MAX_BYTES } ? readable(old, new) : ""
          long = text.match?(/^[-+].{79}/)
          return "" unless text.match?(/^[-+]/) && (long || text.match?(/^[ ?]/) || text.count("\n") > 1)
          "\n\ndiff:\n#{text}#{"\n\nfolded diff:\n#{folded_readable(old, new)}" if long}"
        end

        private

        # Cuts two lists into pairs of stretches, around the longest that they share and so on at each side.
        def stretches(old, new)
          places, ending, size, old_end, new_end = new.each_index.group_by { new[it] }, {}, 0, 0, 0
          old.each_with_index do |item, i|
            ending = places.fetch(item, []).to_h { [it, ending.fetch(it - 1, 0) + 1] }
            ending.each { |j, length| size, old_end, new_end = length, i + 1, j + 1 if length > size }
          end
          return old.empty? && new.empty? ? [] : [[old, new]] if size == 0
          same = old[old_end - size, size]
          stretches(old.first(old_end - size), new.first(new_end - size)) + [[same, same]] + stretches(old.drop(old_end), new.drop(new_end))
        end

        def lines(old, new) = stretches(old, new).flat_map { |from, to| from == to ? from.map { "  #{it}" } : replaced(from, to) }

        def likeness(old, new)
          total = old.size + new.size
          return 0 if 2.0 * old.chars.tally.sum { |char, count| [count, new.each_char.count(char)].min } < ALIKE * total
          2.0 * stretches(old.chars, new.chars).sum { |from, to| from == to ? from.size : 0 } / total
        end

        def replaced(old, new)
          j, i, score = new.each_index.to_a.product(old.each_index.to_a).map { |b, a| [b, a, likeness(old[a], new[b])] }.max_by(&:last)
          return replaced(old.first(i), new.first(j)) + pointed(old[i], new[j]) + replaced(old.drop(i + 1), new.drop(j + 1)) if score && score >= ALIKE
          removed, added = old.map { "- #{it}" }, new.map { "+ #{it}" }
          added.size < removed.size ? added + removed : removed + added
        end

        def pointed(old, new)
          parts = stretches(old.chars, new.chars)
          [["-", old, parts], ["+", new, parts.map(&:reverse)]].flat_map do |sign, line, pairs|
            marks = pairs.map { |own, other| (own == other ? " " : other.empty? ? sign : "^") * own.size }.join.rstrip
            ["#{sign} #{line}", *("? #{marks}" unless marks.empty?)]
          end
        end
      end
    end
  end
end
