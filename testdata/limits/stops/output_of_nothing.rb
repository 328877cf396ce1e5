tree = []
60.times { tree = [tree, tree] }
puts tree
