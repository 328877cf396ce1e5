module REXML
  # The limits that each new document and parser starts with.
  module Security
    @entity_expansion_limit, @entity_expansion_text_limit = 10_000, 10_240

    class << self
      attr_accessor :entity_expansion_limit, :entity_expansion_text_limit
    end
  end

  # Replaces references for one document. It bounds how many declared entities are expanded in
  # all, and how many bytes the references of one text give.
  class Expansion
    # An entity that refers to itself is stopped long before the stack is full.
    NESTING_LIMIT = 100
    attr_accessor :limit, :text_limit
    attr_reader :count

    def initialize
      @count, @limit, @text_limit = 0, Security.entity_expansion_limit, Security.entity_expansion_text_limit
    end

    def expand(text, entities, depth = 0)
      bytes = 0
      text.gsub(/\r\n?/, "\n").gsub(/&(?:#(\d+)|#x(\h+)|([\w.:-]+));/) do |reference|
        next [$1&.to_i || $2.hex].pack("U") unless $3
        if (declared = entities&.[]($3))
          raise "number of entity expansions exceeded, processing aborted." if (@count += 1) > limit || depth > NESTING_LIMIT
          replacement = expand(declared, entities, depth + 1)
        else
          replacement = Text::UNESCAPES.fetch(reference, reference)
        end
        raise "entity expansion has grown too large" if entities&.any? && (bytes += replacement.bytesize) > text_limit
        replacement
      end
    end
  end

  # For a document or a parser, which has an expansion.
  module ExpansionLimits
    def entity_expansion_count = expansion.count
    def entity_expansion_text_limit = expansion.text_limit

    def entity_expansion_limit=(count)
      expansion.limit = count
    end

    def entity_expansion_text_limit=(bytes)
      expansion.text_limit = bytes
    end
  end

  # For a text or an attribute. Reading it again does not count against the limit again.
  module Expandable
    private def expanded
      return @escaped.gsub(/\r\n?/, "\n") unless @escaped.include?("&")
      @expanded, @expanded_from = Text.unnormalize(@escaped, yield()&.doctype), @escaped unless @expanded_from.equal?(@escaped)
      @expanded.dup
    end
  end
end
