require "delegate"

Pair = Struct.new(:left)
table = { "a" => [+"b", Pair.new(+"c")], set: Set[[1]] }
table[:self] = table
p Ractor.shareable?(table), Ractor.make_shareable(table).equal?(table), Ractor.shareable?(table)
p table["a"][1].left.frozen?, table[:set].first.frozen?
list = [+"a"]
p Ractor.make_shareable(list, copy: true)[0].frozen?, list.frozen?
Ractor.current[:cache] ||= [1]
p Ractor[:cache], Ractor.store_if_absent(:cache) { 2 }, Ractor.store_if_absent(:other) { 3 }, Ractor.main?

class Plugin
  def self.run = File.exist?("none")
end
class First < Plugin; end
class Second < First; end
p ObjectSpace.each_object(Class).select { it < Plugin }.sort_by(&:name).map { [it, it.run] }
p ObjectSpace.each_object(Plugin.singleton_class).map(&:name).sort

weak, key = ObjectSpace::WeakMap.new, +"k"
weak[key] = list
p weak[key], weak["k"], weak.key?(key), weak.size, weak.keys, weak.map { |k, v| [k, v] }, weak.delete(key), weak.size

LIMIT = 3
class Wrapper < SimpleDelegator
  class << self
    p LIMIT
  end
end

kept, dropped = Object.new, Object.new
ObjectSpace.define_finalizer(kept, proc { puts "finalized" })
ObjectSpace.define_finalizer(dropped) { puts "never" }
ObjectSpace.undefine_finalizer(dropped)
