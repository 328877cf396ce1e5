require "fileutils"

class String
  def ext(extension = "")
    return dup if self == "." || self == ".."
    chomp(File.extname(self)) + (extension.empty? || extension.start_with?(".") ? extension : ".#{extension}")
  end

  def pathmap(spec = nil, &block)
    return self unless spec
    spec.gsub(/%(?:\{([^}]*)\})?(-?\d+)?(.)/) do
      swaps, count, letter = $1, $2&.to_i, $3
      folders = File.dirname(self).split("/")
      part = case letter
             when "p" then self
             when "f" then File.basename(self)
             when "n" then File.basename(self).ext
             when "x" then File.extname(self)
             when "X" then ext
             when "d" then count ? (count < 0 ? folders.last(-count) : folders.first(count)).join("/").sub(/\A\z/, ".") : File.dirname(self)
             when "s" then "/"
             when "%" then "%"
             else raise ArgumentError, "Unknown pathmap specifier %#{letter} in '#{spec}'"
             end
      "#{swaps}".split(";").map { it.split(",") }.reduce(part) { |text, (old, new)| new == "*" && block ? text.sub(/#{old}/, &block) : text.sub(/#{old}/, new || "") }
    end
  end
end

module Rake
  VERSION = "13.3.1"

  # Its patterns are looked up when it is first read.
  class FileList
    include Enumerable

    def self.[](*patterns) = new(*patterns)

    def initialize(*patterns)
      @names, @pending, @excluded = [], [], [%r{(^|/)(CVS|\.svn)(/|$)}, /\.bak$/, /~$/]
      include(*patterns)
      yield self if block_given?
    end

    def include(*patterns) = tap { @pending.concat(patterns.flatten.map(&:to_s)) }
    alias add include

    def exclude(*patterns, &block)
      @excluded.concat(patterns.flatten, [*block])
      @names.reject! { excluded_from_list?(it) }
      self
    end

    def clear_exclude = tap { @excluded = [] }
    def clear = tap { to_a.clear }
    def resolve = tap { to_a }
    def excluded_from_list?(name) = @excluded.any? { String === it ? File.fnmatch?(it, name, File::FNM_PATHNAME | File::FNM_EXTGLOB) : it === name }

    def to_a
      found = @pending.slice!(0..).flat_map { it.match?(/[*?\[{]/) ? Dir.glob(it).sort : [it] }
      @names.concat(found.reject { excluded_from_list?(it) })
    end
    alias to_ary to_a

    def each(&) = to_a.each(&)
    def <<(name) = tap { to_a << name.to_s }
    def [](*place) = to_a[*place]
    def size = to_a.size
    alias length size
    def last(*count) = to_a.last(*count)
    def empty? = to_a.empty?
    def join(separator = nil) = to_a.join(separator)
    def ==(other) = to_a == other.to_a
    def +(other) = FileList.new.replace(to_a + other.to_a)
    def -(other) = FileList.new.replace(to_a - other.to_a)
    def replace(names) = tap { to_a.replace(names) }
    def ext(extension = "") = FileList.new.replace(map { it.ext(extension) })
    def sub(pattern, replacement) = FileList.new.replace(map { it.sub(pattern, replacement) })
    def gsub(pattern, replacement) = FileList.new.replace(map { it.gsub(pattern, replacement) })
    def pathmap(spec = nil, &block) = FileList.new.replace(map { it.pathmap(spec, &block) })
    def existing = FileList.new.replace(select { File.exist?(it) })
    def to_s = join(" ")
    def inspect = to_a.inspect
  end

  class TaskArguments
    include Enumerable

    attr_reader :names

    def initialize(names, values)
      @names, @values, @table = names, values, names.zip(values).to_h.reject { |_, value| value.nil? || value == "" }
    end

    def [](name) = @table[name.to_sym]
    def fetch(...) = @table.fetch(...)
    def key?(name) = @table.key?(name)
    def values_at(*names) = names.map { self[it] }
    def with_defaults(defaults) = @table = defaults.merge(@table)
    def extras = @values.drop(names.size)
    def each(&) = @table.each(&)
    def to_a = @values.dup
    def to_hash = @table.dup
    def method_missing(name) = self[name]
  end

  class Task
    attr_reader :name, :prerequisites, :actions, :already_invoked, :full_comment
    attr_accessor :arg_names
    alias prereqs prerequisites
    alias sources prerequisites
    alias to_s name

    class << self
      def [](name) = Rake.application[name]
      def tasks = Rake.application.tasks
      def task_defined?(name) = !Rake.application.lookup(name).nil?
      def define_task(*arguments, &) = Rake.application.define_task(self, *arguments, &)
      def clear = Rake.application.clear
    end

    def initialize(name, scope)
      @name, @scope, @prerequisites, @actions, @arg_names, @already_invoked = name, scope, [], [], [], false
    end

    def source = prerequisites.first
    def comment = @full_comment&.[](/.*?(?=\.[ \t]|\.?$)/)
    def add_description(text) = (@full_comment = text.strip if text)
    def prerequisite_tasks = prerequisites.map { Rake.application[it, @scope] }
    def all_prerequisite_tasks(seen = []) = seen.tap { (prerequisite_tasks - seen).each { |task| task.all_prerequisite_tasks(seen << task) unless seen.include?(task) } }
    def needed? = true
    def timestamp = Time.now
    def reenable = @already_invoked = false
    def clear = tap { [@prerequisites, @actions].each(&:clear) }
    def inspect = "<#{self.class} #{name} => [#{prerequisites.join(", ")}]>"
    def invoke(*values) = invoke_within([], TaskArguments.new(arg_names, values))
    def execute(arguments = nil) = actions.each { it.call(self, arguments || TaskArguments.new([], [])) }

    def enhance(prerequisites = nil, &action)
      @prerequisites |= [*prerequisites].map(&:to_s)
      @actions << action if action
      self
    end

    def invoke_within(chain, arguments)
      raise "Circular dependency detected: #{["TOP", *chain, self].join(" => ")}" if chain.include?(self)
      return if @already_invoked
      @already_invoked = true
      prerequisite_tasks.each { it.invoke_within(chain + [self], TaskArguments.new(it.arg_names, arguments.values_at(*it.arg_names))) }
      execute(arguments) if needed?
    end
  end

  class FileTask < Task
    def timestamp = File.exist?(name) ? File.mtime(name) : Time.now + 1
    def needed? = !File.exist?(name) || all_prerequisite_tasks.any? { it.timestamp > timestamp }
  end

  class FileCreationTask < FileTask
    def timestamp = Time.at(0)
    def needed? = !File.exist?(name)
  end

  class Application
    attr_accessor :last_description
    attr_reader :name, :top_level_tasks

    def initialize
      @name, @top_level_tasks = "rake", []
      clear
    end

    # Takes the tasks that top_level runs from a command line, and the variables that it sets.
    def init(name = "rake", arguments = ARGV)
      settings, tasks = arguments.grep_v(/\A-/).partition { it.match?(/\A\w+=/) }
      settings.each { ENV.store(*it.split("=", 2)) }
      @name, @top_level_tasks = name, tasks.empty? ? ["default"] : tasks
    end

    def top_level = top_level_tasks.each { invoke_task(it) }
    def clear = (@tasks, @rules, @scope = {}, [], [])
    def tasks = @tasks.values.sort_by(&:name)
    def lookup(name, scope = @scope) = scope.size.downto(0).filter_map { @tasks[[*scope.first(it), name].join(":")] }.first
    def create_rule(pattern, sources, action) = @rules << [Regexp === pattern ? pattern : /#{Regexp.escape(pattern)}\z/, sources, action]

    def [](name, scope = @scope)
      lookup(name, scope) || by_rule("#{name}") || (define_task(FileTask, "#{name}") if File.exist?("#{name}")) or
        raise "Don't know how to build task '#{name}' (See the list of available tasks with `rake --tasks`)"
    end

    def invoke_task(text)
      name, values = text.match(/\A([^\[]+)(?:\[(.*)\])?\z/).captures
      self[name].invoke(*values&.split(/\s*,\s*/))
    end

    def in_namespace(name)
      @scope += ["#{name}"]
      yield
    ensure
      @scope = @scope[0..-2]
    end

    # The arguments are a name, the names of parameters, and a hash from the last of them to prerequisites.
    def define_task(kind, *arguments, &action)
      last, prerequisites = arguments.pop.first if Hash === arguments.last
      name, *parameters = [*arguments, *last].flatten
      name = kind <= FileTask ? "#{name}" : [*@scope, name].join(":")
      task = @tasks[name] ||= kind.new(name, @scope)
      task.arg_names = parameters.map(&:to_sym) unless parameters.empty?
      task.add_description(@last_description)
      @last_description = nil
      task.enhance([*prerequisites].flatten, &action)
    end

    private def by_rule(name, depth = 0)
      @rules.each do |pattern, patterns, action|
        next unless depth < 16 && pattern.match?(name)
        sources = patterns.flat_map { Proc === it ? it.call(name) : it.include?("%") ? name.pathmap(it) : it.start_with?(".") ? name.ext(it) : it }
        return define_task(FileTask, { name => sources }, &action) if sources.all? { File.exist?(it) || lookup(it) || by_rule(it, depth + 1) }
      end
      nil
    end
  end

  class << self
    attr_writer :application

    def application = @application ||= Application.new
  end

  module TaskManager
    class << self
      attr_accessor :record_task_metadata
    end
  end

  module FileUtilsExt
    class << self
      attr_writer :verbose_flag

      def verbose_flag = @verbose_flag != false

      def verbose(on = nil)
        before = verbose_flag
        @verbose_flag = on unless on.nil?
        block_given? ? yield : verbose_flag
      ensure
        @verbose_flag = before if block_given?
      end
    end
  end

  def self.verbose(on = nil, &) = FileUtilsExt.verbose(on, &)

  module DSL
    private

    def task(*arguments, &) = Task.define_task(*arguments, &)
    alias multitask task
    def file(*arguments, &) = FileTask.define_task(*arguments, &)
    def directory(name) = FileCreationTask.define_task(name) { mkdir_p name }
    def namespace(name, &) = Rake.application.in_namespace(name, &)
    def desc(text) = (Rake.application.last_description = text if TaskManager.record_task_metadata)
    def rule(pattern, &action) = (Hash === pattern ? pattern : { pattern => [] }).each { |target, sources| Rake.application.create_rule(target, [*sources], action) }

    # These are FileUtils's, but say what they do unless verbose(false) stops them.
    def mkdir_p(list, **options) = FileUtils.mkdir_p(list, verbose:, **options)
    def mkdir(list, **options) = FileUtils.mkdir(list, verbose:, **options)
    def touch(list, **options) = FileUtils.touch(list, verbose:, **options)
    def cp(from, to, **options) = FileUtils.cp(from, to, verbose:, **options)
    def cp_r(from, to, **options) = FileUtils.cp_r(from, to, verbose:, **options)
    def mv(from, to, **options) = FileUtils.mv(from, to, verbose:, **options)
    def rm(list, **options) = FileUtils.rm(list, verbose:, **options)
    def rm_f(list, **options) = FileUtils.rm_f(list, verbose:, **options)
    def rm_r(list, **options) = FileUtils.rm_r(list, verbose:, **options)
    def rm_rf(list, **options) = FileUtils.rm_rf(list, verbose:, **options)

    def verbose(on = nil, &) = FileUtilsExt.verbose(on, &)

    def sh(*command, verbose: verbose(), **options)
      $stderr.puts command.join(" ") if verbose
      succeeded = system(*command, **options)
      return yield(succeeded, $?) if block_given?
      succeeded or raise "Command failed with status (#{$?.exitstatus}): [#{command.join(" ")}]"
    end
  end

  # What a class that defines tasks inherits from.
  class TaskLib
    include DSL
  end
end

FileList = Rake::FileList
extend Rake::DSL
