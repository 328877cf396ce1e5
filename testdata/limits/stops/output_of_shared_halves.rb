tree = [1]
60.times { tree = [tree, tree] }
puts tree
