module Rake
  # There is no ruby program to start, so the task loads its files into the script and runs their tests.
  class TestTask < TaskLib
    attr_accessor :name, :libs, :pattern, :options, :verbose, :warning, :loader, :ruby_opts, :description, :deps
    attr_writer :test_files

    def initialize(name = :test)
      @name, @deps = Hash === name ? name.first : [name, []]
      @libs, @ruby_opts, @verbose, @warning, @loader = ["lib"], [], false, true, :rake
      @description = @name == :test ? "Run tests" : "Run tests for #{@name}"
      yield self if block_given?
      @pattern ||= "test/test*.rb" unless @test_files
      define
    end

    def file_list = ENV["TEST"] ? FileList[ENV["TEST"]] : FileList[*@test_files&.to_a, *pattern]

    def define
      desc description
      task(name => Array(deps)) { run_tests or raise "Command failed with status (1)" }
      self
    end

    private def run_tests
      $LOAD_PATH.unshift(*libs.map { File.expand_path(it) })
      file_list.each { require File.expand_path(it) }
      results = []
      results << Minitest.run_pending(options.to_s.split) if defined?(Minitest.run_pending)
      results << Test::Unit::AutoRunner.run if defined?(Test::Unit::AutoRunner)
      results.all?
    end
  end
end
