# Stresses classes: a finite-domain constraint solver with propagation, a trail and backtracking.
class Variable
  attr_reader :name, :domain, :watchers

  def initialize(name, values)
    @name = name
    @domain = values.to_a
    @watchers = []
  end

  def fixed? = @domain.size == 1
  def value = @domain.first

  def restrict(solver)
    kept = @domain.select { |v| yield v }
    return true if kept.size == @domain.size
    solver.remember(self, @domain)
    @domain = kept
    watchers.each { |constraint| solver.schedule(constraint) }
    !kept.empty?
  end

  def restore(domain) = @domain = domain
end

class Constraint
  attr_accessor :queued

  def initialize(*variables)
    @queued = false
    variables.each { |variable| variable.watchers << self }
  end
end

class Differ < Constraint
  def initialize(left, right, offset = 0)
    super(left, right)
    @left, @right, @offset = left, right, offset
  end

  def propagate(solver)
    if @left.fixed?
      banned = @left.value + @offset
      @right.restrict(solver) { |v| v != banned }
    elsif @right.fixed?
      banned = @right.value - @offset
      @left.restrict(solver) { |v| v != banned }
    else
      true
    end
  end
end

class Solver
  Change = Struct.new(:variable, :domain)
  attr_reader :solutions, :nodes

  def initialize(variables)
    @variables = variables
    @trail = []
    @queue = []
    @solutions = @nodes = 0
  end

  def remember(variable, domain) = @trail.push(Change.new(variable, domain))

  def schedule(constraint)
    return if constraint.queued
    constraint.queued = true
    @queue << constraint
  end

  def search
    @nodes += 1
    variable = @variables.reject(&:fixed?).min_by { |v| v.domain.size }
    return @solutions += 1 unless variable
    variable.domain.each do |choice|
      attempt { search if variable.restrict(self) { |v| v == choice } && propagate }
    end
  end

  private

  def attempt
    mark = @trail.size
    yield
  ensure
    while @trail.size > mark
      change = @trail.pop
      change.variable.restore(change.domain)
    end
  end

  def propagate
    consistent = true
    until @queue.empty?
      constraint = @queue.shift
      constraint.queued = false
      consistent &&= constraint.propagate(self)
    end
    consistent
  end
end

queens = Array.new(9) { |row| Variable.new("q#{row}", 0...9) }
queens.each_with_index do |a, i|
  queens.drop(i + 1).each.with_index(1) { |b, gap| [0, gap, -gap].each { |offset| Differ.new(a, b, offset) } }
end
solver = Solver.new(queens)
solver.search
puts solver.solutions, solver.nodes
