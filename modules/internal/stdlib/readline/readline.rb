module Reline
  HISTORY = []

  class << self
    # With no terminal there is nothing to complete, so these are only kept.
    attr_accessor :completion_proc, :completion_append_character, :completer_word_break_characters
    attr_writer :input, :output

    def get_screen_size = [24, 80]

    def readline(prompt = "", remember = false)
      (@output || $stdout).print(prompt)
      line = (@input || $stdin).gets&.chomp
      HISTORY << line if remember && line && !line.empty?
      line
    end
  end
end
Readline = Reline
