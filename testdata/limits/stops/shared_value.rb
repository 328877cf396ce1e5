tree = [1]
60.times { tree = [tree, tree] }
raise tree.inspect
