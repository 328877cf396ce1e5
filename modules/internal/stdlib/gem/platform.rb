module Gem
  # The processor and system that a gem was built for, as in "arm64-darwin-23".
  class Platform
    RUBY = "ruby"
    attr_accessor :cpu, :os, :version

    def self.local = new(RUBY_PLATFORM)
    def self.new(name) = [nil, "", RUBY].include?(name) ? RUBY : super

    def initialize(name)
      return @cpu, @os, @version = name.to_a unless String === name
      cpu, system = name.include?("-") ? name.split("-", 2) : [nil, name]
      @cpu = cpu&.sub(/\Ai\d86\z/, "x86")
      @os, @version = system.sub(/\A(?:pc|unknown|apple|w64)-/, "").match(/\A(mswin\d+|mingw32|[a-z]*)[-_]?(.+)?/).captures
      @version = @version[/\d+/] if @version&.match?(/\A\d/) && @os != "java"
    end

    def to_a = [cpu, os, version]
    alias deconstruct to_a
    def deconstruct_keys(_keys) = { cpu:, os:, version: }
    def to_s = to_a.compact.join("-")
    def hash = to_a.hash
    def ==(other) = Platform === other && to_a == other.to_a
    alias eql? ==

    def ===(other)
      return false unless Platform === other && os == other.os
      same_cpu = cpu == other.cpu || [cpu, other.cpu].intersect?([nil, "universal"])
      same_cpu && (os == "linux" ? [version, other.version].map { it || "gnu" }.uniq.one? || version.nil? : version == other.version || !version || !other.version)
    end
  end
end
