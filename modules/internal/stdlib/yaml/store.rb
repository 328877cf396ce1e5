module Psych
  class Store < PStore
    def initialize(path, *settings)
      @options = Hash === settings.last ? settings.pop : {}
      super(path, settings.first)
    end

    private

    def dump(table) = Psych.dump(table, @options)
    def load(bytes) = Psych.load(bytes.dup.force_encoding("UTF-8"), permitted_classes: [Symbol, Date, Time], aliases: true) || {}
  end
end
