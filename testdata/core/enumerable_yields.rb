# What each method gives its block, and keeps, when each yields several values or none.
class Mixed
  include Enumerable

  def each
    yield 1
    yield 2, 3
    yield
    yield [4, 5]
    yield 6, 7, 8
    :done
  end
end

class Pairs
  include Enumerable

  def each
    yield 1, 2
    yield 3, 4
  end
end

def attempt
  yield.inspect
rescue ArgumentError, TypeError => e
  e.class
end

METHODS = %i[
  map flat_map select reject filter_map find find_index count all? any? none? one? partition group_by sort_by min_by
  max_by minmax_by sum uniq take_while drop_while each_entry each_with_index reverse_each to_h chunk slice_before slice_after
].freeze
LAZY = %i[map flat_map select reject filter_map take_while drop_while uniq with_index].freeze

def probe(label, source, name, *args)
  seen = []
  blocks = [
    proc { |*all| seen << all; 1 }, proc { |a| seen << a; 1 }, proc { |a, b| seen << [a, b]; 1 },
    ->(a) { seen << a; 1 }, ->(a, b) { seen << [a, b]; 1 }
  ]
  blocks.each_with_index do |block, i|
    seen.clear
    result = attempt do
      value = source.public_send(name, *args, &block)
      value.is_a?(Enumerable) && !value.is_a?(Hash) ? value.to_a : value
    end
    puts "#{label} #{name} #{i}: #{result} #{seen}"
  end
end

{ mixed: Mixed.new, pairs: Pairs.new, hash: { a: 1, b: 2 }, nested: [[1, 2], [3, 4]].each }.each do |label, source|
  METHODS.each { probe(label, source, it) }
  probe(label, source, :grep, Object)
  probe(label, source, :cycle, 2)
  probe(label, source, :each_cons, 2)
  probe(label, source, :each_slice, 2)
  probe(label, source, :zip, [0])
  LAZY.each { probe("lazy #{label}", source.lazy, it) }
  p source.to_a, source.first(3), source.tally, source.drop(1), source.include?([2, 3]), source.each_entry.to_a
  %i[select reject take_while drop_while uniq].each { |name| p source.lazy.send(name) { name != :reject && name != :drop_while }.map { |*all| all }.to_a }
  p source.lazy.take(5).drop(0).map { |*all| all }.to_a, source.lazy.compact.map { |*all| all }.to_a, source.lazy.grep(Object).map { |*all| all }.to_a
end
