module Minitest
  # The parts of a failure's message that take some working out.
  module FailureText
    class << self
      def encoding_note(object)
        return unless String === object && (object.encoding != Encoding.default_external || !object.valid_encoding?)
        "# encoding: #{object.encoding}\n#    valid: #{object.valid_encoding?}\n"
      end

      # Long values, and those of several lines, are shown line by line.
      def difference(expected, actual, kind)
        old, new = spread(expected), spread(actual)
        if old == new
          "No visible difference in the #{kind}#inspect output.\nYou should look at the implementation of #== on #{kind} or its members.\n#{old}"
        elsif [old, new].any? { it.size > 30 || it.include?("\n") }
          "--- expected\n+++ actual\n#{LineDiff.unified(old, new)}"
        else
          "Expected: #{expected}\n  Actual: #{actual}"
        end
      end

      # Shows a backtrace without the frames that are outside the assertion.
      def frames(backtrace, outside) = ["---Backtrace---", *Minitest.filter_backtrace(backtrace.to_a[0...-outside]), "-" * 15].join("\n")

      # Line breaks become real ones, unless the text also spells some out. Addresses are hidden.
      private def spread(text)
        real, spelt = text.match?(/(?<!\\)\\n/), text.include?("\\\\n")
        text = real ? text.gsub("\\n", "\n") : text.gsub("\\\\n") { "\\n\n" } if real != spelt
        text.gsub(/:0x\h{4,}/, ":0xXXXXXX")
      end
    end
  end

  # Compares two texts, and writes what differs as diff -u does.
  module LineDiff
    CONTEXT = 3
    # Past this many pairs of lines, all that lies between the common start and end is shown as changed.
    MAX_PAIRS = 250_000

    class << self
      def unified(old, new)
        lines = marked(old.lines(chomp: true), new.lines(chomp: true))
        changed = lines.each_index.reject { lines[it].start_with?(" ") }
        changed.slice_when { |a, b| b - a > 2 * CONTEXT + 1 }.map do |near|
          first = [near.first - CONTEXT, 0].max
          before, shown = lines.first(first), lines[first..near.last + CONTEXT]
          "@@ -#{span(before, shown, "+")} +#{span(before, shown, "-")} @@\n#{shown.join("\n")}\n"
        end.join
      end

      private

      def span(before, shown, absent)
        skipped, size = [before, shown].map { |lines| lines.count { !it.start_with?(absent) } }
        size == 1 ? skipped + 1 : "#{skipped + 1},#{size}"
      end

      def marked(old, new)
        head = old.take_while.with_index { |line, i| line == new[i] }
        old, new, tail = old.drop(head.size), new.drop(head.size), []
        tail.unshift(old.pop.tap { new.pop }) while old.any? && old.last == new.last
        middle = old.size * new.size > MAX_PAIRS ? old.map { "-#{it}" } + new.map { "+#{it}" } : aligned(old, new)
        head.map { " #{it}" } + middle + tail.map { " #{it}" }
      end

      # shared[i][j] is how many lines old and new can have in common from those places on.
      def aligned(old, new)
        shared = Array.new(old.size + 1) { Array.new(new.size + 1, 0) }
        (old.size - 1).downto(0) do |i|
          (new.size - 1).downto(0) { |j| shared[i][j] = old[i] == new[j] ? shared[i + 1][j + 1] + 1 : [shared[i + 1][j], shared[i][j + 1]].max }
        end
        i, j, lines = 0, 0, []
        while old[i] || new[j]
          mark = old[i] == new[j] ? " " : old[i] && (!new[j] || shared[i + 1][j] >= shared[i][j + 1]) ? "-" : "+"
          lines << "#{mark}#{mark == "+" ? new[j] : old[i]}"
          i += 1 unless mark == "+"
          j += 1 unless mark == "-"
        end
        lines
      end
    end
  end
end
