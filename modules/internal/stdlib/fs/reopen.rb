class IO
  # What a standard stream becomes once it is reopened: each call goes to the other stream's own method.
  module Reopened
    attr_accessor :__target__

    def pos = @__target__.pos
    def seek(offset, whence = SEEK_SET) = @__target__.seek(offset, whence)
    def rewind = @__target__.rewind
    def path = @__target__.path
    def stat = @__target__.stat
    def dup = @__target__.dup
    def clone = @__target__.dup
  end

  module ReopenedOutput
    include Reopened

    def write(*values) = @__target__.write(*values)
    def syswrite(value) = @__target__.write(value)
    def print(*values) = @__target__.print(*values)
    def printf(*values) = @__target__.printf(*values)
    def puts(*values) = @__target__.puts(*values)
    def putc(character) = @__target__.putc(character)
    def <<(value) = tap { write(value) }
    def flush = tap { @__target__.flush }
  end

  module ReopenedInput
    include Reopened

    def read(...) = @__target__.read(...)
    def readpartial(...) = @__target__.readpartial(...)
    def gets(...) = @__target__.gets(...)
    def readline(...) = @__target__.readline(...)
    def readlines(...) = @__target__.readlines(...)
    def each_line(...) = @__target__.each_line(...)
    def each(...) = @__target__.each(...)
    def each_char(&) = @__target__.each_char(&)
    def each_byte(&) = @__target__.each_byte(&)
    def getc = @__target__.getc
    def getbyte = @__target__.getbyte
    def readchar = @__target__.readchar
    def readbyte = @__target__.readbyte
    def ungetc(character) = @__target__.ungetc(character)
    def eof? = @__target__.eof?
    def lineno = @__target__.lineno
  end
  private_constant :Reopened, :ReopenedOutput, :ReopenedInput

  class << self
    def __reopen__(other, mode = nil, **options)
      descriptor = options.delete(:descriptor)
      target = if Reopened === other then other.__target__
               elsif File === other then other
               elsif IO === other then other.dup
               else File.open(other, mode || (descriptor == 0 ? "r" : "w"), **options)
               end
      stream = descriptor == 0 ? STDIN.extend(ReopenedInput) : (descriptor == 1 ? STDOUT : STDERR).extend(ReopenedOutput)
      stream.__target__ = target
    end

    # Writes a program's output where its stream now leads.
    def __divert__(descriptor, text) = (descriptor == 1 ? STDOUT : STDERR).__target__.write(text)
  end
end
