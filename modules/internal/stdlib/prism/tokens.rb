module Prism
  # Body is the tokens of a heredoc, which are kept with its opener.
  Token = Struct.new(:kind, :text, :start_offset, :spaced, :body) do
    def end_offset = start_offset + text.bytesize
  end

  # Ripper's tokens, less the space and the comments. Any line break is :nl.
  class Tokens
    attr_reader :list, :comments

    def initialize(source)
      @source, @comments, @pending = source, [], Ripper.lex(source.source)
      @list = read_until(:on___end__) << Token.new(:eof, "", source.source.bytesize)
    end

    private

    def read_until(last)
      list, waiting, spaced = [], [], false
      while (place, event, text = @pending.shift) && event
        offset = @source.offset(*place)
        note_comment(event, text, offset)
        next spaced = true if event == :on_sp || event.start_with?("on_embdoc")
        kind = %i[on_comment on_ignored_nl].include?(event) ? :nl : event[3..].to_sym
        list << Token.new(kind, text, offset, spaced) unless event == :on___end__
        break if event == last
        spaced = kind == :nl
        waiting << list.last if kind == :heredoc_beg
        waiting.shift(waiting.size).each { it.body = read_until(:on_heredoc_end) } if kind == :nl
      end
      list
    end

    def note_comment(event, text, offset)
      @comments << InlineComment.new(Location.new(@source, offset, text.chomp.bytesize)) if event == :on_comment
      @document = offset if event == :on_embdoc_beg
      @comments << EmbDocComment.new(Location.new(@source, @document, offset + text.bytesize - @document)) if event == :on_embdoc_end
    end
  end
  private_constant :Token, :Tokens
end
