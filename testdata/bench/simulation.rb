# Simulates a container port with discrete events and compares three berth policies.

class Generator
  def initialize(seed)
    @state = seed
  end

  def below(limit)
    @state = (@state * 1_103_515_245 + 12_345) % 2_147_483_648
    (@state >> 8) % limit
  end

  def within(range) = range.begin + below(range.size)
  def chance?(percent) = below(100) < percent
  def pick(items) = items[below(items.size)]
end

class PriorityQueue
  def initialize
    @heap = []
  end

  def empty? = @heap.empty?

  def <<(item)
    @heap << item
    index = @heap.size - 1
    while index.positive?
      parent = (index - 1) / 2
      break if @heap[parent] <= @heap[index]

      swap(parent, index)
      index = parent
    end
    self
  end

  def pop
    swap(0, -1)
    @heap.pop.tap { sink(0) }
  end

  private

  def sink(index)
    while (child = index * 2 + 1) < @heap.size
      child += 1 if child + 1 < @heap.size && @heap[child + 1] < @heap[child]
      break if @heap[index] <= @heap[child]

      swap(index, child)
      index = child
    end
  end

  def swap(a, b)
    @heap[a], @heap[b] = @heap[b], @heap[a]
  end
end

Event = Data.define(:time, :sequence, :action) do
  include Comparable

  def <=>(other) = (time <=> other.time).nonzero? || sequence <=> other.sequence
end

class Clock
  attr_reader :now, :scheduled

  def initialize
    @now = 0
    @scheduled = 0
    @agenda = PriorityQueue.new
  end

  def after(delay, &action)
    @agenda << Event.new(time: now + delay, sequence: @scheduled += 1, action:)
  end

  def run
    until @agenda.empty?
      event = @agenda.pop
      @now = event.time
      event.action.call
    end
  end
end

module Publisher
  def subscribe(listener) = listeners << listener

  private

  def listeners = @listeners ||= []

  def publish(topic, **details)
    listeners.each { |listener| listener.send(:"on_#{topic}", **details) }
  end
end

class Container
  attr_reader :id, :tonnes, :destination

  def initialize(id:, tonnes:, destination:)
    @id = id
    @tonnes = tonnes
    @destination = destination
  end

  def zone = :dry
  def lift_time = 2 + tonnes / 12
  def fee(dwell) = 40 + tonnes + dwell / 60
end

class Reefer < Container
  def zone = :cold
  def fee(dwell) = super + dwell / 10
end

class Tank < Container
  def zone = :hazard
  def lift_time = super * 2
  def fee(dwell) = super * 3 / 2
end

class Ship
  include Enumerable

  attr_reader :name, :arrived_at, :due_at

  def initialize(name, cargo, arrived_at:, due_at:)
    @name = name
    @cargo = cargo
    @arrived_at = arrived_at
    @due_at = due_at
  end

  def each(&block) = @cargo.each(&block)
  def workload = @workload ||= sum(&:lift_time)
end

class Pool
  Request = Struct.new(:subject, :since, :callback)

  attr_reader :name, :waited

  def initialize(name, clock, capacity:)
    @name = name
    @clock = clock
    @free = capacity
    @waiting = []
    @waited = 0
  end

  def acquire(subject, &callback)
    @waiting << Request.new(subject, @clock.now, callback)
    dispatch
  end

  def release
    @free += 1
    dispatch
  end

  def use(subject, duration:, &done)
    acquire(subject) do
      @clock.after(duration) do
        release
        done.call
      end
    end
  end

  private

  def next_request = @waiting.shift

  def dispatch
    while @free.positive? && @waiting.any?
      request = next_request
      @free -= 1
      @waited += @clock.now - request.since
      request.callback.call
    end
  end
end

class RankedPool < Pool
  def initialize(name, clock, capacity:, &ranking)
    super(name, clock, capacity:, &nil)
    @ranking = ranking
  end

  private

  def next_request
    best = @waiting.each_index.min_by { |index| @ranking.call(@waiting[index].subject) }
    @waiting.delete_at(best)
  end
end

class Yard
  class Full < StandardError; end

  def initialize(**capacities)
    @capacities = capacities
    @zones = capacities.transform_values { Set.new }
  end

  def store(container)
    zone = @zones.fetch(container.zone)
    raise Full, "no #{container.zone} slot for #{container.id}" if zone.size >= @capacities[container.zone]

    zone << container
  end

  def remove(container) = @zones.fetch(container.zone).delete(container)
end

class Ledger
  def initialize
    @revenue = Hash.new(0)
    @incidents = Hash.new(0)
    @turnarounds = []
    @digest = 0
  end

  def on_incident(kind:) = @incidents[kind] += 1

  def on_delivery(container:, dwell:)
    @revenue[container.destination] += container.fee(dwell)
    @digest = (@digest * 31 + container.id + dwell) % 1_000_000_007
  end

  def on_departure(ship:, time:)
    @turnarounds << time - ship.arrived_at
    on_incident(kind: :late) if time > ship.due_at
  end

  def to_s
    best, = @revenue.max_by(&:last)
    incidents = @incidents.sort.map { |kind, count| "#{kind}=#{count}" }.join(" ")
    median = @turnarounds.sort[@turnarounds.size / 2]
    "revenue=#{@revenue.values.sum} best=#{best} median=#{median} #{incidents} digest=#{@digest}"
  end
end

class Port
  include Publisher

  def initialize(clock, random, policy:)
    @clock = clock
    @random = random
    @berths = RankedPool.new(:berths, clock, capacity: 3, &policy)
    @cranes = Pool.new(:cranes, clock, capacity: 5)
    @customs = Pool.new(:customs, clock, capacity: 6)
    @trucks = Pool.new(:trucks, clock, capacity: 32)
    @yard = Yard.new(dry: 95, cold: 22, hazard: 24)
  end

  def waits = [@berths, @cranes, @customs, @trucks].map { "#{it.name}=#{it.waited}" }

  def receive(ship)
    @berths.acquire(ship) do
      remaining = ship.count
      ship.each do |container|
        unload(container) { depart(ship) if (remaining -= 1).zero? }
      end
    end
  end

  private

  def depart(ship)
    @clock.after(15) do
      publish(:departure, ship:, time: @clock.now)
      @berths.release
    end
  end

  def unload(container, &done)
    duration = container.lift_time
    if @random.chance?(2)
      publish(:incident, kind: :jam)
      duration += @random.within(5..25)
    end
    @cranes.use(container, duration:) { stack(container, &done) }
  end

  def stack(container, &done)
    @yard.store(container)
  rescue Yard::Full
    publish(:incident, kind: :overflow)
    @clock.after(45) { stack(container, &done) }
  else
    landed_at = @clock.now
    clear(container) { haul(container, landed_at) }
    done.call
  end

  def clear(container, &cleared)
    case { zone: container.zone, tonnes: container.tonnes }
    in { zone: :hazard } then @customs.use(container, duration: 18, &cleared)
    in { zone: :dry, tonnes: 29.. => tonnes } then @customs.use(container, duration: tonnes / 2, &cleared)
    in { zone: :cold } then @clock.after(10, &cleared)
    else @clock.after(@random.within(20..120), &cleared)
    end
  end

  def haul(container, landed_at)
    @trucks.use(container, duration: trip_time(container.destination)) do
      @yard.remove(container)
      publish(:delivery, container:, dwell: @clock.now - landed_at)
    end
  end

  def trip_time(destination)
    case destination
    when :city, :depot then @random.within(10..20)
    when :rail then 12
    else @random.within(25..50)
    end
  end
end

class ShippingLine
  KINDS = [*[Container] * 6, Reefer, Reefer, Tank].freeze
  DESTINATIONS = %i[city depot rail coast inland].freeze

  def initialize(clock, random)
    @clock = clock
    @random = random
    @serial = 0
  end

  def sail(voyages, &arrival)
    return if voyages.zero?

    @clock.after(@random.within(5..50)) do
      cargo = Array.new(@random.within(15..70)) { container }
      due_at = @clock.now + @random.within(120..500)
      arrival.call(Ship.new("MV-#{voyages}", cargo, arrived_at: @clock.now, due_at:))
      sail(voyages - 1, &arrival)
    end
  end

  private

  def container
    @random.pick(KINDS).new(id: @serial += 1, tonnes: @random.within(4..32), destination: @random.pick(DESTINATIONS))
  end
end

VOYAGES = 62

%i[arrived_at workload due_at].each do |policy|
  clock = Clock.new
  ledger = Ledger.new
  port = Port.new(clock, Generator.new(77), policy:)
  port.subscribe(ledger)
  ShippingLine.new(clock, Generator.new(2024)).sail(VOYAGES) { |ship| port.receive(ship) }
  clock.run
  puts "by #{policy}: events=#{clock.scheduled} end=#{clock.now} waits: #{port.waits.join(" ")}"
  puts "  #{ledger}"
end
