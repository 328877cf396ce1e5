module Gem
  class Dependency
    attr_accessor :name
    attr_reader :requirement, :type

    def initialize(name, *requirements)
      @type = Symbol === requirements.last ? requirements.pop : :runtime
      @name, @requirement = name, Requirement.new(requirements)
    end

    def runtime? = type == :runtime
    def prerelease? = requirement.prerelease?
    def requirements_list = requirement.as_list
    def to_s = "#{name} (#{requirement}#{", #{type}" unless runtime?})"
    def inspect = "<Gem::Dependency type=#{type.inspect} name=#{name.inspect} requirements=#{requirement.to_s.inspect}>"
    def ==(other) = Dependency === other && [name, type, requirement] == [other.name, other.type, other.requirement]
    def <=>(other) = name <=> other.name
    def merge(other) = Dependency.new(name, *[requirement, other.requirement].reject(&:none?))

    def match?(wanted, version, allow_prerelease = false)
      return false unless name === wanted
      version = Version.new(version)
      (allow_prerelease || prerelease? || !version.prerelease?) && requirement.satisfied_by?(version)
    end
  end
end
