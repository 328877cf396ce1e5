class GetoptLong
  NO_ARGUMENT, REQUIRED_ARGUMENT, OPTIONAL_ARGUMENT = 0, 1, 2
  REQUIRE_ORDER, PERMUTE, RETURN_IN_ORDER = 0, 1, 2

  class Error < StandardError; end
  class AmbiguousOption < Error; end
  class NeedlessArgument < Error; end
  class MissingArgument < Error; end
  class InvalidOption < Error; end

  attr_accessor :quiet, :ordering
  attr_reader :error, :error_message
  alias quiet? quiet
  alias error? error

  def initialize(*options)
    @ordering, @quiet, @operands, @cluster, @terminated = PERMUTE, false, [], "", false
    set_options(*options)
  end

  def set_options(*options)
    @options = options.flat_map do |option|
      names, (kind, *) = option.partition { String === it }
      raise ArgumentError, "no argument-flag" unless kind
      names.map { [it, [names.first, kind]] }
    end.to_h
    self
  end

  def terminated? = @terminated

  def terminate
    return if @terminated
    @terminated = true
    ARGV.unshift(*@operands)
    self
  end

  def get
    return if @terminated || @error
    return short(@cluster) unless @cluster.empty?
    @operands << ARGV.shift while @ordering == PERMUTE && ARGV.first && !option?(ARGV.first)
    return ["", ARGV.shift] if @ordering == RETURN_IN_ORDER && ARGV.first && !option?(ARGV.first)
    word = ARGV.shift if option?(ARGV.first)
    return terminate && nil if word.nil? || word == "--"
    word.start_with?("--") ? long(*word.split("=", 2)) : short(word[1..])
  end
  alias get_option get

  def each
    while (found = get)
      yield(*found)
    end
  end
  alias each_option each

  private

  def option?(word) = word&.match?(/\A-./)
  def optional_argument = ARGV.first && !option?(ARGV.first) ? ARGV.shift : ""

  def long(written, value = nil)
    names = @options.key?(written) ? [written] : @options.keys.select { it.start_with?(written) }
    refuse InvalidOption, "unrecognized option `#{[written, *value].join("=")}'" if names.empty?
    refuse AmbiguousOption, "option `#{written}' is ambiguous between #{names.join(", ")}" if names.size > 1
    name, kind = @options[names[0]]
    refuse NeedlessArgument, "option `#{names[0]}' doesn't allow an argument" if value && kind == NO_ARGUMENT
    value ||= kind == REQUIRED_ARGUMENT ? ARGV.shift : kind == OPTIONAL_ARGUMENT ? optional_argument : ""
    [name, value || refuse(MissingArgument, "option `#{written}' requires an argument")]
  end

  def short(letters)
    name, kind = @options["-#{letters[0]}"] || refuse(InvalidOption, "invalid option -- #{letters[0]}")
    @cluster = kind == NO_ARGUMENT ? letters[1..] : ""
    return [name, kind == NO_ARGUMENT ? "" : letters[1..]] if kind == NO_ARGUMENT || letters.size > 1
    [name, kind == OPTIONAL_ARGUMENT ? optional_argument : ARGV.shift || refuse(MissingArgument, "option requires an argument -- #{letters}")]
  end

  def refuse(kind, message)
    $stderr.print "#{$0}: #{message}\n" unless @quiet
    @error, @error_message = kind, message
    raise kind, message
  end
end
