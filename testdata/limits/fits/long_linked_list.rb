# prints: Node
Node = Struct.new(:rest)
list = nil
300_000.times { list = Node.new(list) }
1_000.times { "y" * 100_000 }
p list.rest.class
