# Stresses classes: a round-robin scheduler whose tasks pass packets through linked queues.
class Packet
  attr_accessor :link, :target, :kind, :hops, :payload

  def initialize(target, kind)
    @link = nil
    @target = target
    @kind = kind
    @hops = 0
    @payload = Array.new(4, 0)
  end
end

class Mailbox
  def initialize
    @head = nil
    @tail = nil
  end

  def empty? = @head.nil?

  def push(packet)
    packet.link = nil
    if @tail
      @tail.link = packet
    else
      @head = packet
    end
    @tail = packet
    self
  end

  def shift
    packet = @head
    @head = packet.link
    @tail = nil unless @head
    packet
  end
end

module Counted
  def handled = @handled ||= 0

  def count!(by = 1)
    @handled = handled + by
  end
end

class Task
  include Counted
  include Comparable
  attr_reader :id, :priority, :inbox

  def initialize(id, priority:, scheduler:)
    @id = id
    @priority = priority
    @scheduler = scheduler
    @inbox = Mailbox.new
    @state = :waiting
  end

  def <=>(other) = priority <=> other.priority
  def ready? = @state != :held && !inbox.empty?
  def release = @state = :waiting

  def step
    packet = inbox.shift
    packet.hops += 1
    count!
    handle(packet)
  end

  private

  def forward(packet, to:)
    packet.target = to
    @scheduler.deliver(packet)
  end
end

class Producer < Task
  def handle(packet)
    4.times { |i| packet.payload[i] = (packet.hops * 7 + i) % 26 }
    packet.kind = packet.hops.even? ? :work : :device
    forward(packet, to: 1 + packet.hops % 2)
  end
end

class Worker < Task
  def handle(packet)
    case packet.kind
    when :work then @scheduler.record(packet.payload.sum)
    when :device then @scheduler.record(packet.payload.first ^ packet.payload.last)
    end
    forward(packet, to: 3)
  end
end

class Throttled < Worker
  def handle(packet)
    @state = :held if handled % 5 == 0
    super
  end
end

class Device < Task
  def handle(packet)
    @scheduler.each_task(&:release) if handled % 3 == 0
    forward(packet, to: 0)
  end
end

class Scheduler
  attr_reader :checksum

  def initialize
    @tasks = [Producer, Worker, Throttled, Device].each_with_index.map { |kind, id| kind.new(id, priority: 10 - id, scheduler: self) }
    @checksum = 0
  end

  def deliver(packet) = @tasks[packet.target].inbox.push(packet)
  def record(value) = @checksum = (@checksum * 31 + value) % 1_000_003
  def each_task(&block) = @tasks.each(&block)

  def run(rounds)
    rounds.times do
      ran = false
      @tasks.each do |task|
        next unless task.ready?
        task.step
        ran = true
      end
      each_task(&:release) unless ran
    end
    @tasks.map(&:handled)
  end
end

scheduler = Scheduler.new
6.times { scheduler.deliver(Packet.new(0, :work)) }
p scheduler.run(180_000)
puts scheduler.checksum
