class OptionParser
  class ParseError < RuntimeError
    attr_reader :args
    attr_writer :reason, :suggestions

    def initialize(*args)
      super()
      @args = args
    end

    def reason = @reason || self.class::Reason
    def set_option(word, attached) = tap { attached ? args[0] = word : args.unshift(word) }
    def recover(argv) = argv.unshift(*args)
    def to_s = "#{reason}: #{args.join(" ")}#{"\nDid you mean?  #{@suggestions.join("\n               ")}" if @suggestions&.any?}"
    def inspect = "#<#{self.class}: #{args.join(" ")}>"

    Reason = "parse error"
  end

  class InvalidOption < ParseError; Reason = "invalid option"; end
  class AmbiguousOption < ParseError; Reason = "ambiguous option"; end
  class MissingArgument < ParseError; Reason = "missing argument"; end
  class NeedlessArgument < ParseError; Reason = "needless argument"; end
  class InvalidArgument < ParseError; Reason = "invalid argument"; end
  class AmbiguousArgument < InvalidArgument; Reason = "ambiguous argument"; end

  DecimalInteger = /\A[-+]?\d+(?:_\d+)*\z/
  OctalInteger = /\A[-+]?(?:[0-7]+(?:_[0-7]+)*|0b[01]+|0x\h+)\z/i
  DecimalNumeric = /\A[-+]?(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?\z/i
  TRUTHS = { "yes" => true, "true" => true, "+" => true, "no" => false, "false" => false, "nil" => false, "-" => false }.freeze
  CONVERTERS = {}
  private_constant :TRUTHS, :CONVERTERS

  def self.accept(type, pattern = nil, &block)
    CONVERTERS[type] = [pattern, block]
  end

  # One declared option. Its style is :none, :required, :optional for an argument
  # that must be attached, or :placed for one that may also be the next word.
  class Switch
    attr_reader :short, :long, :arg, :desc, :style, :block, :type

    def initialize(specs, block, converters)
      @short, @long, @desc, @block, @style = [], [], [], block, :none
      specs.each do |spec|
        case spec
        when Proc, Method then @block = spec
        when :NONE, :REQUIRED, :OPTIONAL then @style = spec.downcase
        when String then declare(spec)
        when Array, Set then @type = spec.to_h { |choice| Array === choice ? [choice[0].to_s, choice[1]] : [choice.to_s, choice] }
        when Hash then @type = spec.transform_keys(&:to_s)
        when Range then @range = spec
        when Regexp then @type = spec
        else
          known = converters.key?(spec) || [Object, String, Integer, Float, Numeric, Array, Regexp, TrueClass, FalseClass].include?(spec)
          raise ArgumentError, "unsupported argument type: #{spec}" unless known
          @type = spec
        end
      end
    end

    def switch_name = (long.first || short.first).sub(/\A-+(?:\[no-\])?/, "")
    def covers?(value) = @range.nil? || @range.cover?(value)

    def summarize(width, indent)
      room = width - 1
      left = [short.join(", ")]
      long.each do |name|
        size = left.last.size + name.size + (left.size == 1 ? arg.to_s.size : 0)
        left << "" if size >= room && !short.empty?
        left[-1] += (left.last.empty? ? "    " : ", ") + name
      end
      left[0] += left.size > 1 ? "#{arg.sub(/\A(\[?)=/, '\1')}," : arg if arg
      lines, right = [], desc.dup
      while left.any? { it.size > width }
        name = left.shift
        lines << (name.size < width && right.any? ? "#{name.ljust(width)} #{right.shift}" : name)
      end
      [left.size, right.size].max.times { |i| lines << (right[i] ? "#{left[i].to_s.ljust(width)} #{right[i]}" : left[i]) }
      lines.map { |line| "#{indent}#{line}\n" }
    end

    private def declare(spec)
      case spec
      when /\A(--(?:\[no-\])?[^\[\]=\s]*)(.+)?/ then @long << $1
      when /\A(-.)(.+)?/ then @short << $1
      when /\A()(=.*)/ then nil
      else return spec.empty? || @desc << spec
      end
      return unless $2
      @arg = $2
      @style = @arg.match?(/\A=?\[/) ? :optional : @arg.match?(/\A\s+\[/) ? :placed : :required
    end
  end

  attr_writer :banner, :program_name, :version, :release
  attr_accessor :summary_width, :summary_indent, :default_argv, :require_exact, :raise_unknown
  alias set_banner banner=
  alias set_program_name program_name=
  alias set_summary_width summary_width=
  alias set_summary_indent summary_indent=

  def initialize(banner = nil, width = 32, indent = "    ")
    @banner, @summary_width, @summary_indent = banner, width, indent
    @listed, @tail, @short, @long, @converters = [], [], {}, {}, CONVERTERS.dup
    @default_argv = ARGV
    @raise_unknown = true
    yield self if block_given?
  end

  def program_name = @program_name || File.basename($0, ".*")
  def banner = @banner ||= +"Usage: #{program_name} [options]"
  def version = @version || (::Version if defined?(::Version))
  def release = @release
  def ver = version && "#{program_name} #{[version].join(".")}#{" (#{release})" if release}"
  def warn(message = $!) = super("#{program_name}: #{message}")
  def abort(message = $!) = super("#{program_name}: #{message}")

  def accept(type, pattern = nil, &block)
    @converters[type] = [pattern, block]
  end

  def define(*specs, &block) = declare(specs, block).tap { |switch| @listed << switch }
  def define_head(*specs, &block) = declare(specs, block).tap { |switch| @listed.unshift(switch) }
  def define_tail(*specs, &block) = declare(specs, block).tap { |switch| @tail << switch }
  def on(*specs, &block) = tap { define(*specs, &block) }
  def on_head(*specs, &block) = tap { define_head(*specs, &block) }
  def on_tail(*specs, &block) = tap { define_tail(*specs, &block) }
  def separator(text) = @listed << text

  def summarize(lines = [], width = summary_width, _max = width - 1, indent = summary_indent)
    (@listed + @tail).each do |item|
      texts = Switch === item ? item.summarize(width, indent) : ["#{item.chomp}\n"]
      texts.each { |text| block_given? ? yield(text.chomp) : lines << text }
    end
    lines
  end

  def help = summarize("#{banner.chomp}\n")
  alias to_s help
  def to_a = help.lines

  def order(*argv, into: nil, &block) = order!(argv.flatten, into:, &block)
  def permute(*argv, into: nil) = permute!(argv.flatten, into:)
  def parse(*argv, into: nil) = permute!(argv.flatten, into:)
  def parse!(argv = default_argv, into: nil) = permute!(argv, into:)
  def environment(name = program_name, into: nil)
    require "shellwords"
    (ENV[name] || ENV[name.upcase])&.then { parse(Shellwords.split(it), into:) }
  end

  def candidate(word) = (@long.keys.map { "--#{it}" } + @short.keys.map { "-#{it}" }).select { it.start_with?(word) }

  def load(path, into: nil)
    parse(File.readlines(path, chomp: true), into:)
    true
  rescue Errno::ENOENT, Errno::ENOTDIR
    false
  end

  def terminate(word = nil) = throw(:terminate, word)

  def self.getopts(...) = new.getopts(...)

  def getopts(*specs, symbolize_names: false)
    argv = Array === specs.first ? specs.shift : default_argv
    found = {}
    specs.shift&.scan(/(.)(:)?/) do |letter, valued|
      found[letter] = valued ? nil : false
      define("-#{letter}#{" VAL" if valued}") { |value| found[letter] = value }
    end
    specs.each do |spec|
      name, valued, default = spec.split(";", 2).first.partition(":")
      found[name] = valued.empty? ? false : default.empty? ? nil : default
      define("--#{name}#{" VAL" unless valued.empty?}") { |value| found[name] = value }
    end
    order!(argv)
    symbolize_names ? found.transform_keys(&:to_sym) : found
  end

  def permute!(argv = default_argv, into: nil)
    operands = []
    order!(argv, into:) { |word| operands << word }
    argv.unshift(*operands)
  end

  def order!(argv = default_argv, into: nil)
    stopped_at = catch(:terminate) do
      while (word = argv.shift) && word != "--"
        if word.start_with?("--")
          parse_long(word, argv, into)
        elsif word.start_with?("-") && word != "-"
          parse_short(word, argv, into)
        else
          block_given? ? yield(word) : terminate(word)
        end
      end
    end
    stopped_at ? argv.unshift(stopped_at) : argv
  end

  private

  # The tables give a name's switch, and the value that the name stands for.
  def declare(specs, block)
    switch = Switch.new(specs, block, @converters)
    return switch.desc.join("\n") if switch.short.empty? && switch.long.empty?
    switch.short.each { |name| @short[name[1]] = [switch, !switch.long.first&.start_with?("--no-")] }
    switch.long.each do |name|
      name = name[2..].downcase.tr("_", "-")
      if name.start_with?("[no-]")
        @long[name[5..]] = [switch, true]
        @long["no-#{name[5..]}"] = [switch, false]
      else
        @long[name] = [switch, !name.start_with?("no-")]
      end
    end
    switch
  end

  # Every word of a name may be cut short, while only one entry fits.
  def complete(table, name, ambiguous, shown)
    return name if table.key?(name)
    pattern = /\A#{Regexp.escape(name).gsub(/\w+\b/) { |word| "#{word}\\w*" }}/
    fitting = table.keys.grep(pattern).sort_by(&:size)
    return fitting[0] if fitting.all? { |key| key.start_with?(fitting[0]) || table[key] == table[fitting[0]] }
    raise ambiguous == AmbiguousOption ? suggesting(ambiguous.new(shown), name) : ambiguous.new(shown)
  end

  def suggesting(error, name)
    names = @long.keys | %w[help version]
    error.suggestions = names & DidYouMean::SpellChecker.new(dictionary: names).correct(name)
    error
  end

  def find_long(name, word)
    found = @long[require_exact ? name : complete(@long, name, AmbiguousOption, word)]
    return found if found
    if "help".start_with?(name)
      puts help
      exit
    elsif "version".start_with?(name)
      abort "version unknown" unless ver
      puts ver
      exit
    end
    terminate(word) unless raise_unknown
    raise suggesting(InvalidOption.new(word), name)
  end

  def parse_long(word, argv, into)
    name, attached = word[2..].split("=", 2)
    raise InvalidOption.new(word) if name.empty?
    switch, truth = find_long(name.tr("_", "-").downcase, word)
    raise NeedlessArgument.new(word) if attached && (switch.style == :none || !truth)
    apply(switch, truth, word, attached, argv, into)
  end

  def parse_short(word, argv, into)
    switch, truth = @short[word[1]] || find_long(word[1], word)
    rest = word.size > 2 ? word[2..] : nil
    return apply(switch, truth, word, rest, argv, into) unless switch.style == :none
    raise NeedlessArgument.new(word) if rest&.start_with?("=")
    argv.unshift("-#{rest}") if rest
    apply(switch, truth, word, nil, argv, into)
  end

  def apply(switch, value, word, text, argv, into)
    attached = !text.nil?
    if value && switch.style != :none
      words = [word]
      if text.nil? && (switch.style == :required || switch.style == :placed && !argv.first&.match?(/\A-./))
        raise MissingArgument.new(word) if argv.empty? && switch.style == :required
        words << (text = argv.shift)
      end
      value = text && convert(switch.type, text, words)
      raise InvalidArgument.new(*words) unless text.nil? || switch.covers?(value)
    elsif value && [String, Integer, Float, Numeric, Array].include?(switch.type)
      value = nil # a type alone does not make an option take an argument
    end
    value = naming(word, attached) { switch.block.arity.zero? ? switch.block.call : switch.block.call(value) } if switch.block
    into[switch.switch_name.to_sym] = value if into
  end

  def convert(type, text, words)
    pattern, converter = @converters[type]
    groups = pattern ? convert(pattern, text, words) : text
    return converter ? naming(words.first, words.size == 1) { converter.call(*groups) } : groups if @converters.key?(type)
    type = TRUTHS if type == TrueClass || type == FalseClass
    value = Hash === type ? type.fetch(complete(type, text, AmbiguousArgument, words.join(" ")), nil) : parse_value(type, text)
    value.nil? ? raise(InvalidArgument.new(*words)) : value
  end

  # An error from a script's block says which option it is about.
  def naming(word, attached)
    yield
  rescue ParseError => error
    raise error.set_option(word, attached)
  end

  def parse_value(type, text)
    if type == Integer then Integer(text, exception: false)
    elsif type == Float then text.to_f if text.match?(DecimalNumeric)
    elsif type == Numeric && text.include?("/") then Rational(text, exception: false)
    elsif type == Numeric || type == DecimalNumeric then parse_value(Integer, text) || parse_value(Float, text)
    elsif type == DecimalInteger then text.to_i if text.match?(type)
    elsif type == OctalInteger then text.oct if text.match?(type)
    elsif type == Array then text.split(",").map { |item| item.empty? ? nil : item }
    elsif type == Regexp then text =~ %r{\A/(.*)/([imx]*)\z} ? Regexp.new($1, $2) : Regexp.new(text)
    elsif Regexp === type then (match = type.match(text)) && match[0] == text ? (match.size > 1 ? match.to_a : text) : nil
    elsif type == String then text unless text.empty?
    else text
    end
  end
end

OptParse = OptionParser

module OptionParser::Arguable
  attr_writer :options

  def options
    @options ||= OptionParser.new.tap { it.default_argv = self }
    block_given? ? yield(@options) : @options
  end

  def order!(**settings, &) = options.order!(self, **settings, &)
  def permute!(**settings) = options.permute!(self, **settings)
  def parse!(**settings) = options.parse!(self, **settings)
  def getopts(*specs, **settings) = options.getopts(self, *specs, **settings)
end
ARGV.extend(OptionParser::Arguable)
