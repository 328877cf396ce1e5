# Builds school timetables with a constraint solver that propagates and backtracks.

class Generator
  def initialize(seed)
    @state = seed
  end

  def below(limit)
    @state = (@state * 214_013 + 2_531_011) % 4_294_967_296
    (@state >> 16) % limit
  end

  def sample(items, count)
    pool = items.dup
    Array.new(count) { pool.delete_at(below(pool.size)) }
  end
end

module Solving
  class Error < StandardError; end
  class GaveUp < Error; end

  class Contradiction < Error
    attr_reader :culprit

    def initialize(culprit)
      super("#{culprit} cannot be satisfied")
      @culprit = culprit
    end
  end

  class Trail
    Change = Struct.new(:variable, :domain)

    def initialize
      @changes = []
    end

    def mark = @changes.size
    def record(variable) = @changes << Change.new(variable, variable.domain)

    def rewind(mark)
      @changes.pop.then { it.variable.restore(it.domain) } while @changes.size > mark
    end
  end

  class Variable
    include Enumerable

    attr_reader :subject, :domain, :constraints

    def initialize(subject, domain)
      @subject = subject
      @domain = domain
      @constraints = []
    end

    def each(&block) = domain.each(&block)
    def size = domain.size
    def fixed? = size == 1
    def value = domain.first
    def restore(domain) = @domain = domain
    def urgency = size * 1000 / constraints.sum(&:weight)
  end

  class Constraint
    attr_reader :variables, :weight

    def initialize(variables)
      @variables = variables
      @weight = 1
      variables.each { it.constraints << self }
    end

    def blame = @weight += 1
    def to_s = self.class.name.split("::").last
  end

  class AllDifferent < Constraint
    def propagate(solver)
      fixed, open = variables.partition(&:fixed?)
      taken = fixed.to_set(&:value)
      raise Contradiction, self if taken.size < fixed.size

      open.each { |variable| solver.narrow(variable, by: self) { !taken.include?(it) } } if taken.any?
    end

    def satisfied? = variables.map(&:value).uniq.size == variables.size
  end

  class AtMost < Constraint
    def initialize(variables, limit:, &key)
      super(variables)
      @limit = limit
      @key = key
    end

    def propagate(solver)
      fixed, open = variables.partition(&:fixed?)
      counts = usage(fixed)
      raise Contradiction, self if counts.any? { |_, count| count > @limit }

      full = counts.filter_map { |key, count| key if count == @limit }
      return if full.empty?

      open.each { |variable| solver.narrow(variable, by: self) { !full.include?(@key.call(it)) } }
    end

    def satisfied? = usage(variables).values.all? { it <= @limit }

    private

    def usage(fixed) = fixed.map(&:value).map(&@key).tally
  end

  class Relation < Constraint
    def propagate(solver)
      first, second = variables
      solver.narrow(first, by: self) { |a| second.any? { |b| allows?(a, b) } }
      solver.narrow(second, by: self) { |b| first.any? { |a| allows?(a, b) } }
    end

    def satisfied? = allows?(*variables.map(&:value))
  end

  class Solver
    attr_reader :statistics, :conflicts

    def initialize(variables, patience:, &preference)
      @variables = variables
      @patience = patience
      @preference = preference
      @trail = Trail.new
      @pending = variables.flat_map(&:constraints).to_set
      @statistics = Hash.new(0)
      @conflicts = Hash.new(0)
    end

    def solve
      return { status: :impossible } unless attempt { propagate } && search

      { status: :solved, assignment: @variables.to_h { [it.subject, it.value] } }
    rescue GaveUp
      { status: :abandoned, fixed: @variables.count(&:fixed?) }
    end

    def narrow(variable, by: nil, &keep)
      remaining = variable.select(&keep)
      return if remaining.size == variable.size
      raise Contradiction, by if remaining.empty?

      statistics[:pruned] += variable.size - remaining.size
      @trail.record(variable)
      variable.restore(remaining)
      @pending.merge(variable.constraints)
    end

    private

    def search
      variable = @variables.reject(&:fixed?).min_by(&:urgency)
      return true unless variable

      variable.sort_by { @preference.call(variable.subject, it) }.any? do |value|
        mark = @trail.mark
        next true if attempt { assign(variable, value) } && search

        @trail.rewind(mark)
        raise GaveUp if (statistics[:backtracks] += 1) >= @patience

        false
      end
    end

    def assign(variable, value)
      statistics[:decisions] += 1
      narrow(variable) { it == value }
      propagate
    end

    def attempt
      yield
      true
    rescue Contradiction => error
      error.culprit.blame
      conflicts[error.culprit.to_s] += 1
      @pending.clear
      false
    end

    def propagate
      while (constraint = @pending.first)
        @pending.delete(constraint)
        statistics[:revisions] += 1
        constraint.propagate(self)
      end
    end
  end
end

DAYS = 5
PERIODS = 4

Slot = Data.define(:day, :period) do
  include Comparable

  def index = day * PERIODS + period
  def <=>(other) = index <=> other.index
end

WEEK = [*0...DAYS].product([*0...PERIODS]).map { Slot.new(*it) }.freeze

Teacher = Struct.new(:name, :absences) do
  def available?(slot) = !absences.include?(slot)
end

class Lesson
  attr_reader :topic, :group, :teacher

  def initialize(topic:, group:, teacher:)
    @topic = topic
    @group = group
    @teacher = teacher
  end

  def room = :classroom
  def possible?(slot) = teacher.available?(slot)
  def discomfort(slot) = slot.period
end

class Practical < Lesson
  def room = :laboratory
  def possible?(slot) = super && slot.period.positive?
end

class Sport < Lesson
  def room = :gym
  def discomfort(slot) = 2 * (PERIODS - super)
end

class LaterDay < Solving::Relation
  def allows?(first, second) = first.day < second.day
end

class Following < Solving::Relation
  def allows?(first, second) = first.day == second.day && first.period + 1 == second.period
end

class School
  CURRICULUM = { maths: 4, language: 3, history: 2, science: 2, art: 2, sport: 2, music: 1 }.freeze
  ROOMS = { classroom: 4, laboratory: 1, gym: 1 }.freeze

  attr_reader :lessons

  def initialize(random, groups:)
    staff = CURRICULUM.to_h do |topic, hours|
      [topic, Array.new(hours > 2 ? 2 : 1) { Teacher.new("#{topic}-#{it}", random.sample(WEEK, 4).to_set) }]
    end
    @lessons = [*0...groups].product(CURRICULUM.to_a).flat_map do |group, (topic, hours)|
      teacher = staff[topic].rotate(group).first
      Array.new(hours) { lesson_class(topic).new(topic:, group:, teacher:) }
    end
  end

  private

  def lesson_class(topic)
    case topic
    when :science then Practical
    when :sport then Sport
    else Lesson
    end
  end
end

class Model
  RULES = %i[groups teachers rooms courses].freeze

  attr_reader :variables

  def initialize(school)
    @variables = school.lessons.map { |lesson| Solving::Variable.new(lesson, WEEK.select { lesson.possible?(it) }) }
    @constraints = RULES.flat_map { send(:"constrain_#{it}") }
  end

  def satisfied? = @constraints.all?(&:satisfied?)

  private

  def grouped(&key) = variables.group_by { key.call(it.subject) }
  def constrain_groups = grouped(&:group).values.map { Solving::AllDifferent.new(it) }

  def constrain_teachers
    grouped { it.teacher.name }.values.flat_map do |taught|
      [Solving::AllDifferent.new(taught), Solving::AtMost.new(taught, limit: 3, &:day)]
    end
  end

  def constrain_rooms
    grouped(&:room).map { |room, users| Solving::AtMost.new(users, limit: School::ROOMS.fetch(room), &:index) }
  end

  def constrain_courses
    grouped { [it.group, it.topic] }.flat_map do |(_, topic), course|
      case [topic, course]
      in [_, [_]] then []
      in [:art | :science, [first, second]] then [Following.new([first, second])]
      else course.each_cons(2).map { |pair| LaterDay.new(pair) }
      end
    end
  end
end

class Timetable
  include Enumerable
  include Comparable

  Entry = Data.define(:lesson, :slot)

  def initialize(assignment)
    @entries = assignment.map { |lesson, slot| Entry.new(lesson:, slot:) }
  end

  def each(&block) = @entries.each(&block)
  def <=>(other) = penalty <=> other.penalty
  def penalty = @penalty ||= sum { it.lesson.discomfort(it.slot) } + 3 * gaps
  def digest = reduce(0) { |sum, entry| (sum * 37 + entry.slot.index) % 1_000_003 }

  def gaps
    group_by { [it.lesson.group, it.slot.day] }.sum do |_, entries|
      first, last = entries.map(&:slot).minmax
      last.period - first.period + 1 - entries.size
    end
  end

  def week_of(group)
    days = select { it.lesson.group == group }.sort_by(&:slot).chunk { it.slot.day }
    days.map { |_, entries| entries.map { it.lesson.topic[0, 2] }.join("-") }.join(" | ")
  end
end

class Planner
  def initialize(random)
    @random = random
    @timetables = []
    @outcomes = Hash.new(0)
    @statistics = {}
    @conflicts = {}
  end

  def plan(groups:)
    model = Model.new(School.new(@random, groups:))
    solver = Solving::Solver.new(model.variables, patience: 60) do |lesson, slot|
      [lesson.discomfort(slot), slot.index]
    end
    case solver.solve
    in { status: :solved, assignment: }
      raise Solving::Error, "the timetable breaks a rule" unless model.satisfied?

      @timetables << Timetable.new(assignment)
      @outcomes[:solved] += 1
    in { status: }
      @outcomes[status] += 1
    end
    @statistics.merge!(solver.statistics) { |_, old, new| old + new }
    @conflicts.merge!(solver.conflicts) { |_, old, new| old + new }
  end

  def report
    counts = { outcomes: @outcomes, search: @statistics, conflicts: @conflicts }
    lines = counts.map { |title, table| "#{title}: #{table.sort.map { it.join("=") }.join(" ")}" }
    lines << "penalties: #{@timetables.map(&:penalty).join(" ")} digest=#{@timetables.sum(&:digest)}"
    lines << "best week: #{@timetables.min.week_of(0)}"
  end
end

planner = Planner.new(Generator.new(1848))
[3, 4, 5].cycle(3) { |groups| planner.plan(groups:) }
puts planner.report
