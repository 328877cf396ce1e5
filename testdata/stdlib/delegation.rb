def try
  p yield
rescue StandardError, NotImplementedError => e
  puts "#{e.class}: #{e.message}"
end

require "forwardable"
require "delegate"
require "singleton"
require "observer"
LIMITS = [1, 2]
class Stack
  extend Forwardable
  include Enumerable
  def_delegators :@items, :size, :<<, :each, :[], :[]=
  def_delegator :items, :last, :top
  def_delegator "self.class", :name, :kind
  def_delegator :LIMITS, :max, :limit
  delegate %i[empty? first] => :@items
  def_delegator "@items.first", :succ, :following
  attr_reader :items
  def initialize = @items = []
end
s = Stack.new
s << 1 << 2
s[0] = 5
p s.size, s.top, s.map { _1 * 2 }, s.kind, s.limit, s.empty?, s.first(1), s.following
module Settings
  extend SingleForwardable
  @table = { a: 1 }
  def_delegators :@table, :fetch
end
p Settings.fetch(:b) { 2 }

class Loud < SimpleDelegator
  def upcase = "#{super}!"
  def pair = [String, format("%d", size)]
end
l = Loud.new("hi")
p l, l.upcase, l.pair, l == "hi", l != "hi", "#{l}", l.class, l.respond_to?(:size), l.is_a?(String), l.dup.__getobj__.equal?(l.__getobj__)
try { l.nope }
class Listing < DelegateClass(Array)
  def initialize = super([3, 1])
end
p Listing.new.sort, Listing.new.select(&:odd?), [*Listing.new]

class Config
  include Singleton
end
p Config.instance.equal?(Config.instance)
try { Config.new }
try { Config.instance.dup }

class Ticker
  include Observable
  def update(n) = p([:seen, n])
end
ticker = Ticker.new
ticker.add_observer(Ticker.new)
ticker.notify_observers(1)
ticker.changed
ticker.notify_observers(2)
p ticker.changed?, ticker.count_observers
