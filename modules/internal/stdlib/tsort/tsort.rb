module TSort
  class Cyclic < StandardError; end

  class << self
    def tsort(each_node, each_child)
      sorted = []
      tsort_each(each_node, each_child) { |node| sorted << node }
      sorted
    end

    def tsort_each(each_node, each_child)
      return to_enum(:tsort_each, each_node, each_child) unless block_given?
      each_strongly_connected_component(each_node, each_child) do |component|
        raise Cyclic, "topological sort failed: #{component.inspect}" if component.size > 1
        yield component.first
      end
    end

    def strongly_connected_components(each_node, each_child)
      components = []
      each_strongly_connected_component(each_node, each_child) { |component| components << component }
      components
    end

    def each_strongly_connected_component(each_node, each_child, &block)
      return to_enum(:each_strongly_connected_component, each_node, each_child) unless block
      ranks = {}
      each_node.call { |node| each_strongly_connected_component_from(node, each_child, ranks, &block) unless ranks.key?(node) }
      nil
    end

    # Tarjan's algorithm, with a path of its own so that a long chain needs no
    # deep calls. A node's rank is its place in pending, and nil once it is done.
    def each_strongly_connected_component_from(start, each_child, ranks = {}, pending = [])
      return to_enum(:each_strongly_connected_component_from, start, each_child, ranks, pending) unless block_given?
      path = []
      lows = []
      enter = lambda do |node|
        lows << (ranks[node] = pending.size)
        pending << node
        children = []
        each_child.call(node) { |child| children << child }
        path << [node, children]
      end
      enter.call(start)
      until path.empty?
        node, children = path.last
        if children.empty?
          path.pop
          reached = lows.pop
          next lows[-1] = [lows.last, reached].min if reached < ranks[node]
          yield pending.slice!(reached..).each { |member| ranks[member] = nil }
        elsif !ranks.key?(child = children.shift)
          enter.call(child)
        elsif ranks[child]
          lows[-1] = [lows.last, ranks[child]].min
        end
      end
      0
    end
  end

  def tsort = TSort.tsort(method(:tsort_each_node), method(:tsort_each_child))
  def tsort_each(&block) = TSort.tsort_each(method(:tsort_each_node), method(:tsort_each_child), &block)
  def strongly_connected_components = TSort.strongly_connected_components(method(:tsort_each_node), method(:tsort_each_child))
  def each_strongly_connected_component(&block) = TSort.each_strongly_connected_component(method(:tsort_each_node), method(:tsort_each_child), &block)

  def each_strongly_connected_component_from(node, ranks = {}, pending = [], &block)
    TSort.each_strongly_connected_component_from(node, method(:tsort_each_child), ranks, pending, &block)
  end

  def tsort_each_node = raise(NotImplementedError)
  def tsort_each_child(_node) = raise(NotImplementedError)
end
