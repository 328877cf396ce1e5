class PStore
  class Error < StandardError; end

  attr_reader :path
  attr_accessor :ultra_safe

  def initialize(path, thread_safe = false)
    @path, @thread_safe, @lock, @ultra_safe = "#{path}", thread_safe, Mutex.new, false
    raise Error, "directory #{File.dirname(@path)} does not exist" unless File.directory?(File.dirname(@path))
  end

  def transaction(read_only = false)
    raise Error, "nested transaction" if @thread_safe ? @lock.owned? : @lock.locked?
    @lock.synchronize do
      file = File.open(@path, read_only ? "rb" : File::RDWR | File::CREAT | File::BINARY) unless read_only && !File.exist?(@path)
      file&.flock(read_only ? File::LOCK_SH : File::LOCK_EX)
      before = file ? file.read : ""
      @table, @read_only, @aborted = before.empty? ? {} : load(before), read_only, false
      raise Error, "PStore file seems to be corrupted." unless Hash === @table
      result = catch(self) { yield self }
      save(file, before) unless read_only || @aborted
      result
    ensure
      @table = nil
      file&.close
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

  def fetch(key, default = Error)
    table.fetch(key) { Error.equal?(default) ? raise(Error, "undefined key '#{key}'") : default }
  end

  def commit = table && throw(self)

  def abort
    @aborted = true
    commit
  end

  private

  def table = @table || raise(Error, "not in transaction")
  def changing = table.tap { raise Error, "in read-only transaction" if @read_only }
  def dump(table) = Marshal.dump(table)
  def load(bytes) = Marshal.load(bytes)

  def save(file, before)
    after = dump(@table).b
    return if after == before.b
    return replace(after) if @ultra_safe
    file.rewind
    file.write(after)
    file.truncate(after.bytesize)
  end

  def replace(bytes)
    File.binwrite("#{@path}.new", bytes)
    File.rename("#{@path}.new", @path)
  end
end
