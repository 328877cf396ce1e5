def try
  p yield
rescue StandardError, NotImplementedError => e
  puts "#{e.class}: #{e.message}"
end

require "tsort"
class Graph
  include TSort
  def initialize(edges) = @edges = edges
  def tsort_each_node(&) = @edges.each_key(&)
  def tsort_each_child(node, &) = @edges.fetch(node, []).each(&)
end
[{ 1 => [2, 3], 2 => [3], 4 => [] }, { 1 => [2], 2 => [3, 4], 3 => [2], 4 => [4] }, { 1 => [2, 5], 2 => [3], 3 => [1, 4], 5 => [3], 6 => [5] }].each do |edges|
  try { Graph.new(edges).tsort }
  p Graph.new(edges).strongly_connected_components
end
p TSort.tsort(->(&b) { [1, 2].each(&b) }, ->(n, &b) { b.call(2) if n == 1 })
