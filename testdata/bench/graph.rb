# Finds shortest paths, components, a spanning tree and a maximum flow in generated transport networks.

class Generator
  def initialize(seed)
    @state = seed
  end

  def below(limit)
    @state = @state * 48_271 % 2_147_483_647
    @state % limit
  end

  def within(range) = range.begin + below(range.size)
  def pick(items) = items[below(items.size)]
end

class NoRoute < StandardError
  def initialize(from, to) = super("no route from #{from} to #{to}")
end

Point = Data.define(:x, :y) do
  def distance_to(other) = (x - other.x).abs + (y - other.y).abs
end

class Node
  attr_reader :id, :position, :edges

  def initialize(id, position)
    @id = id
    @position = position
    @edges = []
  end

  def successors = edges.map(&:to)
  def distance_to(other) = position.distance_to(other.position)
  def to_s = "N#{id}"
end

class Edge
  include Comparable

  attr_reader :from, :to, :lanes

  def initialize(from, to, lanes: 1)
    @from = from
    @to = to
    @lanes = lanes
  end

  def length = @length ||= from.distance_to(to)
  def cost = length
  def capacity = lanes * 10
  def rank = [cost, from.id, to.id]
  def <=>(other) = rank <=> other.rank
end

class Road < Edge
  def cost = super * 2 + 6 / lanes
end

class Railway < Edge
  def cost = super + 4
  def capacity = super * 3
end

class Ferry < Road
  def cost = super + 25
  def capacity = super / 2
end

class Graph
  include Enumerable

  def initialize
    @nodes = {}
  end

  def each(&block) = @nodes.each_value(&block)
  def size = @nodes.size
  def edges = flat_map(&:edges)
  def at(cell) = @nodes[cell]
  def add(cell, position) = @nodes[cell] = Node.new(size, position)

  def connect(from, to, kind:, one_way: false, **options)
    from.edges << kind.new(from, to, **options)
    to.edges << kind.new(to, from, **options) unless one_way
  end
end

Route = Data.define(:edges) do
  include Enumerable

  def each(&block) = edges.each(&block)
  def cost = sum(&:cost)
  def transfers = each_cons(2).count { |a, b| a.class != b.class }
end

class PairingHeap
  Tree = Struct.new(:priority, :item, :children)

  def empty? = @root.nil?
  def push(item, priority:) = @root = meld(@root, Tree.new(priority, item, []))

  def pop
    top = @root
    pairs = top.children.each_slice(2).map { |a, b| meld(a, b) }
    @root = pairs.reverse.reduce { |merged, tree| meld(merged, tree) }
    top.item
  end

  private

  def meld(a, b)
    return a || b unless a && b

    a, b = b, a if b.priority < a.priority
    a.children << b
    a
  end
end

module Backtracking
  private

  def trace(arrivals, node)
    steps = []
    while (step = arrivals[node])
      steps.unshift(step)
      node = step.from
    end
    steps
  end
end

class Dijkstra
  include Backtracking

  attr_reader :expanded

  def initialize
    @expanded = 0
  end

  def route(from:, to:)
    costs = { from => 0 }
    arrivals = {}
    settled = Set.new
    frontier = PairingHeap.new.tap { it.push(from, priority: 0) }
    until frontier.empty?
      node = frontier.pop
      return Route.new(trace(arrivals, to)) if node == to
      next unless settled.add?(node)

      @expanded += 1
      node.edges.each do |edge|
        cost = costs[node] + edge.cost
        next if costs.key?(edge.to) && costs[edge.to] <= cost

        costs[edge.to] = cost
        arrivals[edge.to] = edge
        frontier.push(edge.to, priority: priority(cost, edge.to, to))
      end
    end
    raise NoRoute.new(from, to)
  end

  private

  def priority(cost, _node, _goal) = cost
end

class AStar < Dijkstra
  private def priority(cost, node, goal) = super + node.distance_to(goal)
end

class DisjointSets
  def initialize(items)
    @parents = items.to_h { [it, it] }
    @sizes = Hash.new(1)
  end

  def root(item)
    parent = @parents.fetch(item)
    parent == item ? item : @parents[item] = root(parent)
  end

  def merge?(a, b)
    small, large = [root(a), root(b)].then { |x, y| @sizes[x] < @sizes[y] ? [x, y] : [y, x] }
    return false if small == large

    @parents[small] = large
    @sizes[large] += @sizes[small]
    true
  end
end

class Analysis
  attr_reader :graph

  def initialize(graph)
    @graph = graph
  end

  def to_s = "#{self.class.name}: #{results.map { |key, value| "#{key}=#{value}" }.join(" ")}"
  def results = raise(NotImplementedError)
end

class Journeys < Analysis
  def initialize(graph, trips:)
    super(graph)
    @trips = trips
    @planners = [Dijkstra.new, AStar.new]
  end

  def results
    totals = @trips.each_with_object(Hash.new(0)) do |(from, to), sums|
      case @planners.map { it.route(from:, to:) }
      in [plain, guided] if plain.cost == guided.cost
        sums[:cost] += plain.cost
        sums[:transfers] += guided.transfers
        sums[:rail] += guided.grep(Railway).sum(&:length)
      end
    rescue NoRoute
      sums[:unreachable] += 1
    end
    totals.merge(expanded: @planners.map(&:expanded).join("/"))
  end
end

class Components < Analysis
  def results
    sizes = strong_components.map(&:size)
    { count: sizes.size, largest: sizes.max(3).join("/"), single: sizes.count(1) }
  end

  private

  def strong_components
    incoming = graph.edges.group_by(&:to)
    seen = Set.new
    finished = graph.flat_map { |node| postorder(node, seen, &:successors) }
    seen.clear
    finished.reverse.map { |node| postorder(node, seen) { incoming.fetch(it, []).map(&:from) } }.reject(&:empty?)
  end

  def postorder(start, seen)
    return [] unless seen.add?(start)

    order = []
    stack = [[start, yield(start)]]
    until stack.empty?
      node, pending = stack.last
      if pending.empty?
        order << node
        stack.pop
      elsif seen.add?(neighbour = pending.pop)
        stack << [neighbour, yield(neighbour)]
      end
    end
    order
  end
end

class SpanningTree < Analysis
  def results
    sets = DisjointSets.new(graph)
    chosen = graph.edges.sort.select { |edge| sets.merge?(edge.from, edge.to) }
    kinds = chosen.map { it.class.name.downcase }.tally.sort.to_h
    { cost: chosen.sum(&:cost), trees: graph.size - chosen.size, **kinds }
  end
end

class MaximumFlow < Analysis
  include Backtracking

  class Arc
    attr_reader :from, :to, :reverse
    attr_accessor :spare

    def initialize(from, to, spare, reverse: nil)
      @from = from
      @to = to
      @spare = spare
      @reverse = reverse || Arc.new(to, from, 0, reverse: self)
    end

    def open? = spare.positive?

    def carry(amount)
      @spare -= amount
      reverse.spare += amount
    end
  end

  def results
    @arcs = Hash.new { |hash, node| hash[node] = [] }
    graph.edges.each { |edge| link(edge.from, edge.to, edge.capacity) }
    by_longitude = graph.sort_by { [it.position.x, it.id] }
    by_longitude.first(20).each { link(:source, it, 1000) }
    by_longitude.last(20).each { link(it, :sink, 1000) }
    amounts = []
    while (arrivals = explore).key?(:sink)
      path = trace(arrivals, :sink)
      amounts << path.map(&:spare).min
      path.each { it.carry(amounts.last) }
    end
    { flow: amounts.sum, paths: amounts.size, source_side: arrivals.size }
  end

  private

  def link(from, to, capacity)
    arc = Arc.new(from, to, capacity)
    @arcs[from] << arc
    @arcs[to] << arc.reverse
  end

  def explore
    arrivals = { source: nil }
    queue = [:source]
    until queue.empty? || arrivals.key?(:sink)
      @arcs[queue.shift].select(&:open?).each do |arc|
        next if arrivals.key?(arc.to)

        arrivals[arc.to] = arc
        queue << arc.to
      end
    end
    arrivals
  end
end

class Surveyor
  def initialize(random, side:)
    @random = random
    @cells = [*0...side].repeated_permutation(2).map { |x, y| Point.new(x:, y:) }
    @graph = Graph.new
  end

  def build
    @cells.each { |cell| @graph.add(cell, Point.new(cell.x * 10 + @random.below(8), cell.y * 10 + @random.below(8))) }
    @cells.each do |cell|
      [cell.with(x: cell.x + 1), cell.with(y: cell.y + 1)].filter_map { @graph.at(it) }.each do |neighbour|
        send(pick_link, @graph.at(cell), neighbour)
      end
    end
    @graph
  end

  private

  def pick_link
    case @random.below(100)
    when 0...38 then :road
    when 38...60 then :lane
    when 60...72 then :railway
    when 72...79 then :ferry
    else :gap
    end
  end

  def road(a, b) = @graph.connect(a, b, kind: Road, lanes: @random.within(1..3))
  def lane(a, b) = @graph.connect(*[a, b].rotate(@random.below(2)), kind: Road, one_way: true)
  def railway(a, b) = @graph.connect(a, b, kind: Railway)
  def ferry(a, b) = @graph.connect(a, b, kind: Ferry)
  def gap(_a, _b) = nil
end

TRIPS = 18

random = Generator.new(90_210)
[22, 32].each do |side|
  graph = Surveyor.new(random, side:).build
  nodes = graph.to_a
  trips = Array.new(TRIPS) { [random.pick(nodes), random.pick(nodes)] }
  puts "network of #{graph.size} nodes and #{graph.edges.size} edges"
  puts Journeys.new(graph, trips:), [Components, SpanningTree, MaximumFlow].map { it.new(graph) }
end
