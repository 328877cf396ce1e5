class PStore
  class Error < StandardError; end
end

module Psych
  class Store < PStore
    attr_reader :path
    attr_accessor :ultra_safe

    def initialize(path, _thread_safe = false, _options = nil)
      @path = "#{path}"
    end

    def transaction(read_only = false)
      raise PStore::Error, "nested transaction" if @table
      begin
        before = File.exist?(@path) ? File.read(@path) : ""
        @table, @read_only, @aborted = Psych.unsafe_load(before) || {}, read_only, false
        result = catch(self) { yield self }
        unless read_only || @aborted
          after = Psych.dump(@table)
          File.write(@path, after) if after != before
        end
        result
      ensure
        @table = nil
      end
    end

    def [](key) = table[key]
    def keys = table.keys
    alias roots keys
    def key?(key) = table.key?(key)
    alias root? key?
    def delete(key) = changing.delete(key)

    def []=(key, value)
      changing[key] = value
    end

    def fetch(key, default = PStore::Error)
      table.fetch(key) { PStore::Error.equal?(default) ? raise(PStore::Error, "undefined key '#{key}'") : default }
    end

    def commit = table && throw(self)

    def abort
      @aborted = true
      commit
    end

    private

    def table = @table || raise(PStore::Error, "not in transaction")
    def changing = table.tap { raise PStore::Error, "in read-only transaction" if @read_only }
  end
end
