class << ARGF
  # Moves aside the file that has just been opened, and points $stdout at a new one of its name.
  def __edit__(path, suffix)
    mode = File.stat(path).mode & 0o777
    @output&.close
    suffix.empty? ? File.delete(path) : File.rename(path, path + suffix)
    $stdout = @output = File.open(path, "w")
    @output.chmod(mode)
  end

  def to_write_io = @output || raise(IOError, "not opened for writing")
  def write(*values) = to_write_io.write(*values)
  def print(*values) = to_write_io.print(*values)
  def printf(*values) = to_write_io.printf(*values)
  def puts(*values) = to_write_io.puts(*values)
  def putc(character) = to_write_io.putc(character)
  def <<(value) = tap { write(value) }
end
